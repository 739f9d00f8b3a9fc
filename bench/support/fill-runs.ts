// `fill-runs.ts COUNT` writes made-up runs straight into the index of the SQLite site that the environment names.
// It goes on from where an earlier call stopped.
import { database, transaction, type Tx } from "../../lib/db/client";
import { query, sql } from "../../lib/db/sql";
import { logTime } from "../../lib/outline/log-time";
import { emptySummary } from "../../lib/outline/summary";
import { emptyHead } from "../../lib/store/log/head";
import { TotalChanges } from "../../lib/index/totals/changes";
import { contributionOf, type Contribution } from "../../lib/index/totals/contribution";
import type { CountedStep } from "../../lib/index/totals/run-steps";
import { emptyTotals } from "../../lib/outline/totals";
import { documentId, documentTexts } from "../../lib/index/words/documents";
import { PROJECTS, runAt, type MadeUpRun } from "./many-runs";

const RUNS_A_COMMIT = 25_000;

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

/** One statement a table, since binding each value by itself would take most of the time. */
async function store(tx: Tx, from: number, to: number, count: number): Promise<void> {
  const totals = new TotalChanges();
  const made = Array.from({ length: to - from }, (_, at) => {
    const run = runAt(from + at, count);
    const { project, id, startedAt, status, agent, model, tools, tag, input, output, cost } = run;
    const ms = status === "running" ? null : run.durationMs;
    const counted = contributionFor(run, ms);
    totals.add(project, counted, 1);
    const [words] = documentTexts(project, new Set([agent, model, ...tools]), new Set(run.bodyWords), [run.stepId]);
    return [
      from + at + 1,
      project,
      id,
      status,
      logTime(startedAt),
      ms,
      agent,
      model,
      tools[0],
      tools[1],
      tag,
      input,
      output,
      cost,
      run.stepId,
      words,
      JSON.stringify(counted),
    ];
  });
  await totals.store(tx);
  for (const statement of [
    sql`CREATE TEMP TABLE made AS SELECT value->>0 AS key, value->>1 AS project, value->>2 AS id, value->>3 AS status, value->>4 AS at,
      value->>5 AS ms, value->>6 AS agent, value->>7 AS model, value->>8 AS tool, value->>9 AS rareTool, value->>10 AS tag, value->>11 AS input,
      value->>12 AS output, value->>13 AS cost, value->>14 AS step, value->>15 AS words, value->>16 AS counted FROM json_each(${JSON.stringify(made)})`,
    sql`INSERT INTO Run (key, project, id, source, sample, hidden, head, heardAt, summary, status, evidence, listedAt, startedAt, durationMs,
        parts, steps, agent, wholeAgent, inputTokens, outputTokens, tokens, costUsd, costIsPartial, title, isCounted, counted)
      SELECT key, project, id, 'runglass', 0, 0, ${JSON.stringify(emptyHead(null))}, 0, format(${SUMMARY}, model, tool), status, 'sealed', at, at, ms,
        1, 1, agent, agent, input, output, input + output, cost / 1e9, 0, words, 1, counted FROM made`,
    sql`INSERT INTO Step (runKey, id, usageBelow) SELECT key, step, 0 FROM made`,
    sql`INSERT INTO Label (runKey, project, kind, value) SELECT key, project, 'model', model FROM made
      UNION ALL SELECT key, project, 'tag', tag FROM made UNION ALL SELECT key, project, 'tool', tool FROM made
      UNION ALL SELECT key, project, 'tool', rareTool FROM made WHERE rareTool IS NOT NULL`,
    sql`INSERT INTO Search (rowid, words) SELECT key * ${documentId(1, 0)}, words FROM made`,
    sql`DROP TABLE made`,
  ])
    await query(tx, statement);
}

const count = Number(process.argv[2]);
const db = await database();
for (const pragma of [sql`cache_size = -1000000`, sql`synchronous = OFF`, sql`temp_store = MEMORY`])
  await query(db, sql`PRAGMA ${pragma}`);
for (const name of PROJECTS) await db.project.upsert({ where: { name }, create: { name }, update: {} });
for (let from = await db.run.count(); from < count; from += RUNS_A_COMMIT)
  await transaction((tx) => store(tx, from, Math.min(count, from + RUNS_A_COMMIT), count));
await db.$disconnect();
