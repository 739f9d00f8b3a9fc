// `fill-runs.ts COUNT` writes made-up runs straight into the index of the site that the environment names.
// It goes on from where an earlier call stopped.
import { database, dialect, transaction, type Tx } from "../../lib/db/client";
import { inBatches, insertRows, query, sql } from "../../lib/db/sql";
import { logTime } from "../../lib/outline/log-time";
import { emptySummary } from "../../lib/outline/summary";
import { emptyHead } from "../../lib/store/log/head";
import { TotalChanges } from "../../lib/index/totals/changes";
import { contributionOf, type Contribution } from "../../lib/index/totals/contribution";
import type { CountedStep } from "../../lib/index/totals/run-steps";
import { emptyTotals } from "../../lib/outline/totals";
import { sha256 } from "../../lib/evidence/hash";
import { countProblems } from "../../lib/index/problems/occurrences";
import { groupsOf, regroup } from "../../lib/index/totals/groups";
import { documentTexts, insertDocuments } from "../../lib/index/words/documents";
import { durationOf, PROJECTS, runAt, type MadeUpRun } from "./many-runs";

const RUNS_A_COMMIT = 10_000;

const HEAD = JSON.stringify(emptyHead(null));
const CALLED = { shown: ["%s"], hidden: [] };
// Padded to the size that a real run's row has.
const SUMMARY = JSON.stringify({ ...emptySummary(), called: { model: CALLED, tool: CALLED } }).padEnd(700);

/** As if a graph had called the model in one node, and the tools in the next. */
function contributionFor(run: MadeUpRun, durationMs: number | null): Contribution | null {
  const { agent, model, tools, status, release, input, output, cost } = run;
  const step = (kind: CountedStep["kind"], name: string, parentId: string | null, half: number): CountedStep => ({
    ...{ id: name, parentId, position: half, kind, name, called: kind === "chain" ? null : name, failed: false },
    ...{ start: (half * run.durationMs) / 2, end: ((half + 1) * run.durationMs) / 2 },
    ...{ cost: kind === "model" ? cost : undefined, isDuplicate: false },
  });
  const steps = [
    step("chain", "plan", null, 0),
    step("model", model, "plan", 0),
    step("chain", "act", null, 1),
    ...tools.map((tool) => step("tool", tool, "act", 1)),
  ];
  const summary = JSON.stringify({
    ...emptySummary(),
    called: { model: { shown: [model], hidden: [] }, tool: { shown: tools, hidden: [] } },
    totals: [{ ...emptyTotals(model), calls: 1, input: [input, 1], output: [output, 1], cost: [cost, 1] }],
  });
  const row = { hidden: false, sample: false, isOther: false, listedAt: logTime(run.startedAt), environment: null };
  return contributionOf(
    { ...row, status, durationMs, agent, wholeAgent: agent, release, summary },
    steps.map((each) => ({ cut: each, whole: each })),
  );
}

function rowOf(run: MadeUpRun, key: number, counted: Contribution | null, words: string): object {
  const { project, id, status, agent, model, tools, thread, input, output, cost } = run;
  const failure =
    status === "failed"
      ? { failedStep: tools[0], errorClass: "TimeoutError", error: `TimeoutError: order ${key}` }
      : null;
  return {
    ...{
      key,
      project,
      id,
      source: "runglass",
      sample: false,
      hidden: false,
      head: HEAD,
      heardAt: 0,
      status,
      evidence: "sealed",
    },
    summary: SUMMARY.replace("%s", model).replace("%s", tools[0] ?? ""),
    ...{ listedAt: logTime(run.startedAt), startedAt: logTime(run.startedAt), durationMs: durationOf(run) },
    ...{
      parts: 1,
      steps: 1,
      agent,
      wholeAgent: agent,
      thread,
      title: words,
      isCounted: true,
      counted: JSON.stringify(counted),
    },
    ...{ inputTokens: input, outputTokens: output, tokens: input + output, costUsd: cost / 1e9, costIsPartial: false },
    ...(failure ?? { failedStep: null, errorClass: null, error: null }),
    problem: failure && sha256(agent + tools[0]).slice(0, 16),
  };
}

async function store(tx: Tx, from: number, to: number, count: number): Promise<void> {
  const totals = new TotalChanges();
  const made = Array.from({ length: to - from }, (_, at) => {
    const [run, runKey] = [runAt(from + at, count), from + at + 1];
    const { project, agent, model, tools, tag, user, release } = run;
    const counted = contributionFor(run, durationOf(run));
    totals.add(project, counted, 1);
    const [words = ""] = documentTexts(project, new Set([agent, model, ...tools]), new Set(run.bodyWords), [
      run.stepId,
    ]);
    const labels = [...Object.entries({ model, tag, user, release }), ...tools.map((tool) => ["tool", tool])];
    return {
      run,
      runKey,
      row: rowOf(run, runKey, counted, words),
      labels: labels.map(([kind, value]) => ({ runKey, project, kind, value })),
      document: { runKey, number: 0, words },
      groups: groupsOf({ ...run, key: runKey, listedAt: logTime(run.startedAt), isOther: false }, counted),
    };
  });
  await totals.store(tx);
  await insertRows(
    tx,
    "Run",
    made.map(({ row }) => row),
  );
  await insertRows(
    tx,
    "Step",
    made.map(({ run, runKey }) => ({ runKey, id: run.stepId, usageBelow: false })),
  );
  await insertRows(
    tx,
    "Label",
    made.flatMap(({ labels }) => labels),
  );
  await insertDocuments(
    tx,
    made.map(({ document }) => document),
  );
  await countProblems(
    tx,
    made.flatMap(({ run, runKey }) => (run.status === "failed" ? runKey : [])),
  );
  for (const some of inBatches(made, 5000))
    await regroup(
      tx,
      some.map(({ runKey }) => runKey),
      some.flatMap(({ groups }) => groups),
    );
}

const count = Number(process.argv[2]);
const db = await database();
const isSqlite = dialect() === "sqlite";
for (const pragma of isSqlite ? [sql`cache_size = -1000000`, sql`synchronous = OFF`, sql`temp_store = MEMORY`] : [])
  await query(db, sql`PRAGMA ${pragma}`);
for (const name of PROJECTS) await db.project.upsert({ where: { name }, create: { name }, update: {} });
for (let from = await db.run.count(); from < count; from += RUNS_A_COMMIT) {
  await transaction((tx) => store(tx, from, Math.min(count, from + RUNS_A_COMMIT), count));
  if (!isSqlite && from === 0) await db.$executeRaw`ANALYZE`;
}
// As autovacuum would have, over a month.
if (!isSqlite) await db.$executeRaw`VACUUM ANALYZE`;
await db.$disconnect();
