// `fill-runs.ts COUNT` writes made-up runs straight into the index of the database that the environment names.
import { database, transaction, type Tx } from "../../lib/db/client";
import { insertRows } from "../../lib/db/sql";
import { logTime } from "../../lib/outline/log-time";
import { emptySummary, type Summary } from "../../lib/outline/summary";
import { countUsage } from "../../lib/outline/totals";
import { columnsOf } from "../../lib/runs/index/columns";
import { emptyHead } from "../../lib/runs/log/head";
import { TotalChanges } from "../../lib/runs/overview/counting";
import { shareOf } from "../../lib/runs/overview/share";
import { documentTexts, insertDocuments } from "../../lib/runs/search/documents";
import { settings } from "../../lib/site/settings";
import { PROJECTS, runAt, type MadeUpRun } from "./many-runs";

const RUNS_A_COMMIT = 50_000;

function summaryOf({ model, tools, agent, status, input, output, cost, ...run }: MadeUpRun): Summary {
  const summary: Summary = {
    ...emptySummary(),
    steps: 1,
    models: [model],
    tools,
    createdAt: logTime(run.startedAt),
    facts: { agent: [agent, ""], title: [run.bodyWords.join(" "), ""] },
    ending: status === "running" ? null : { outcome: status, at: logTime(run.startedAt + run.durationMs), error: null },
  };
  countUsage(
    summary.totals,
    { model, provider: null, input, output, cost, cacheRead: null, cacheWrite: null, reasoning: null },
    1,
  );
  return summary;
}

async function store(tx: Tx, runs: readonly (MadeUpRun & { key: number })[]): Promise<void> {
  const totals = new TotalChanges();
  const rows = runs.map((run) => {
    const { key, project, id, status } = run;
    const state = {
      source: "runglass",
      head: { ...emptyHead(null), parts: 1 },
      summary: summaryOf(run),
      heardAt: 0,
      listedAt: null,
    } as const;
    const row = {
      ...columnsOf(state, 0, settings()),
      key,
      project,
      id,
      status,
      source: state.source,
      sample: false,
      hidden: false,
    };
    const share = shareOf(row);
    totals.add(project, share, 1);
    return { ...row, counted: JSON.stringify(share), isCounted: true };
  });
  await insertRows(tx, "Run", rows);
  await totals.store(tx);
  await insertRows(
    tx,
    "Step",
    runs.map(({ key, stepId }) => ({ runKey: key, id: stepId, usageBelow: false })),
  );
  await insertRows(
    tx,
    "Label",
    runs.flatMap(({ key: runKey, model, tag, tools }) => [
      { runKey, kind: "model", value: model },
      { runKey, kind: "tag", value: tag },
      ...tools.map((value) => ({ runKey, kind: "tool", value })),
    ]),
  );
  await insertDocuments(
    tx,
    runs.flatMap(({ key: runKey, agent, model, tools, bodyWords, stepId }) =>
      documentTexts(new Set([agent, model, ...tools]), new Set(bodyWords), [stepId]).map((words, number) => ({
        runKey,
        number,
        words,
      })),
    ),
  );
}

const count = Number(process.argv[2]);
const db = await database();
await db.$queryRaw`PRAGMA cache_size = -1000000`;
await db.project.createMany({ data: PROJECTS.map((name) => ({ name })) });
for (let from = 0; from < count; from += RUNS_A_COMMIT) {
  const runs = Array.from({ length: Math.min(RUNS_A_COMMIT, count - from) }, (_, at) => ({
    ...runAt(from + at, count),
    key: from + at + 1,
  }));
  await transaction((tx) => store(tx, runs));
}
await db.$disconnect();
