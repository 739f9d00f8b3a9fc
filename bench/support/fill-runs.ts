// `fill-runs.ts COUNT` writes made-up runs straight into the index of the site that the environment names, unless
// they are there already.
import { database, dialect, transaction, type Rows, type Tx } from "../../lib/db/client";
import { identifier, inBatches, query, sql } from "../../lib/db/sql";
import { quarterOf } from "../../lib/index/problems/days";
import { VALUE_KINDS } from "../../lib/index/problems/problem-change";
import { contributionOf, countIn, withScores, type Contribution } from "../../lib/index/totals/contribution";
import { Figures } from "../../lib/index/totals/figures";
import { groupsOf } from "../../lib/index/totals/groups";
import { groupOfKind, lengthsOf } from "../../lib/index/totals/kinds";
import type { CountedStep } from "../../lib/index/totals/run-steps";
import { documentTexts, insertDocuments } from "../../lib/index/words/documents";
import { groupBy } from "../../lib/json/group-by";
import { logTime } from "../../lib/outline/log-time";
import { packJson, type Bytes } from "../../lib/db/pack";
import { emptySummary } from "../../lib/outline/summary";
import { emptyTotals } from "../../lib/outline/totals";
import { FLAG_LEVELS } from "../../lib/outline/triage/flags";
import { variantOf } from "../../lib/outline/triage/variant";
import { emptyHead } from "../../lib/store/log/head";
import { load, withoutIndexes } from "./bulk-load";
import { DAYS, durationOf, MONTH_MS, MONTH_START, problemOf, PROJECTS, runAt, type MadeUpRun } from "./many-runs";

const RUNS_A_COMMIT = 2000;

/** A project that is made last, and so tells that the fill came to its end. */
const FILLED = "filled";

const HEAD = JSON.stringify(emptyHead(null));

function summaryOf({ model, tools, input, output, cost, flag, stepId, startedAt }: MadeUpRun): Bytes {
  return packJson({
    ...emptySummary(),
    called: { model: { shown: [model], hidden: [] }, tool: { shown: tools, hidden: [] } },
    totals: [{ ...emptyTotals(model), calls: 1, input: [input, 1], output: [output, 1], cost: [cost, 1] }],
    triage: flag === null ? {} : { marks: { [flag]: { shown: stepId, whole: stepId, at: logTime(startedAt) } } },
  });
}

/** As if a graph had called the model in one node, and the tools in the next. */
function contributionFor(run: MadeUpRun, summary: Bytes): Contribution | null {
  const { agent, model, tools, status, release, cost } = run;
  const step = (kind: CountedStep["kind"], name: string, parentId: string | null, half: number): CountedStep => ({
    id: name,
    parentId,
    position: half,
    kind,
    name,
    called: kind === "chain" ? null : name,
    failed: false,
    start: (half * run.durationMs) / 2,
    end: ((half + 1) * run.durationMs) / 2,
    cost: kind === "model" ? cost : undefined,
    isFloor: false,
    isDuplicate: false,
  });
  const steps = [
    step("chain", "plan", null, 0),
    step("model", model, "plan", 0),
    step("chain", "act", null, 1),
    ...tools.map((tool) => step("tool", tool, "act", 1)),
  ];
  return contributionOf(
    {
      hidden: false,
      sample: false,
      isOther: false,
      listedAt: logTime(run.startedAt),
      environment: null,
      status,
      durationMs: durationOf(run),
      agent,
      wholeAgent: agent,
      release,
      summary,
    },
    steps.map((each) => ({ cut: each, whole: each })),
  );
}

function errorOf(key: number): string {
  return `TimeoutError: order ${key}`;
}

function rowOf(run: MadeUpRun, key: number, summary: Bytes, counted: Contribution | null, words: string): object {
  const { project, id, status, agent, tools, thread, input, output, cost } = run;
  const [hasFailed, listedAt] = [status === "failed", logTime(run.startedAt)];
  return {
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
    summary,
    listedAt,
    startedAt: listedAt,
    durationMs: durationOf(run),
    parts: 1,
    steps: 1,
    agent,
    wholeAgent: agent,
    thread,
    title: words,
    isCounted: true,
    counted: counted && packJson(counted),
    inputTokens: input,
    outputTokens: output,
    tokens: input + output,
    costUsd: cost / 1e9,
    costIsPartial: false,
    failedStep: hasFailed ? tools[0] : null,
    errorClass: hasFailed ? "TimeoutError" : null,
    error: hasFailed ? errorOf(key) : null,
    problem: hasFailed ? problemOf(run) : null,
  };
}

function labelsOf({ model, tools, tag, user, release, customer, flag }: MadeUpRun): string[][] {
  return [
    ...Object.entries({ model, tag, user, release, metadata: `customer=${customer}` }),
    ...["plan", "act"].map((node) => ["node", node]),
    ...tools.map((tool) => ["tool", tool]),
    ...(flag === null ? [] : [[FLAG_LEVELS[flag] === "names" ? "flag" : "hidden flag", flag]]),
  ];
}

/** The totals of one day, in which no row is stored yet, by project, kind, name and period. */
class DayTotals {
  private readonly rows = new Map<string, Map<number, Omit<Rows.Total, "figures"> & { figures: Figures }>>();

  add(project: string, contribution: Contribution): void {
    for (const row of contribution[4]) {
      const [kind, value] = row;
      const name = `${project} ${kind} ${value}`;
      const periods = this.rows.get(name) ?? new Map();
      if (periods.size === 0) this.rows.set(name, periods);
      for (const quarters of lengthsOf(groupOfKind(kind))) {
        const start = contribution[0] - (contribution[0] % quarters);
        const period = start * 100 + quarters;
        if (!periods.has(period))
          periods.set(period, { project, quarters, kind, start, value, figures: new Figures() });
        countIn(periods.get(period).figures, contribution, row, {});
      }
    }
  }

  store(tx: Tx): Promise<void> {
    const rows = [...this.rows.values()].flatMap((periods) => [...periods.values()]);
    return load(
      tx,
      "Total",
      rows.sort((left, right) => left.start - right.start).map((row) => ({ ...row, figures: row.figures.toStored() })),
    );
  }
}

async function storeRuns(tx: Tx, runs: readonly [key: number, run: MadeUpRun][], totals: DayTotals): Promise<void> {
  const tables = { Run: [], Step: [], Label: [], GroupedRun: [], Occurrence: [], Score: [] } as Record<
    string,
    object[]
  >;
  const add = (table: string, ...rows: object[]): unknown => tables[table]?.push(...rows);
  const documents = runs.map(([runKey, run]) => {
    const { project, agent, model, tools, release, user, accuracy, stepId, startedAt } = run;
    const [listedAt, summary] = [logTime(startedAt), summaryOf(run)];
    const scores = accuracy === null ? [] : [{ name: "accuracy", type: "number", number: accuracy }];
    const counted = withScores(
      { sample: false, isOther: false },
      contributionFor(run, summary),
      scores,
    ) as Contribution;
    const [words = ""] = documentTexts(project, new Set([agent, model, ...tools]), new Set(run.bodyWords), [stepId]);
    totals.add(project, counted);
    add("Run", rowOf(run, runKey, summary, counted, words));
    add("Step", { runKey, id: stepId, usageBelow: false });
    add("Label", ...labelsOf(run).map(([kind, value]) => ({ runKey, project, kind, value })));
    add(
      "GroupedRun",
      ...groupsOf({ key: runKey, project, listedAt, isOther: false, thread: run.thread, user }, counted),
    );
    if (run.status === "failed") {
      const variant = variantOf(errorOf(runKey));
      add("Occurrence", { runKey, project, problem: problemOf(run), listedAt, seenAt: 0, variant, release, user });
    }
    add("Score", ...scores.map((score) => ({ project, runId: run.id, id: run.id, createdAt: startedAt, ...score })));
    return { runKey, number: 0, words };
  });
  for (const [table, rows] of Object.entries(tables)) await load(tx, table, rows);
  await insertDocuments(tx, documents);
}

/** A day at a time, as no total spans two. */
async function storeMonth(count: number): Promise<void> {
  for (let day = 1, index = 0; day <= DAYS; day++) {
    const totals = new DayTotals();
    const runs: [key: number, run: MadeUpRun][] = [];
    for (; index < count; index++) {
      const run = runAt(index, count);
      if (run.startedAt >= MONTH_START + (day * MONTH_MS) / DAYS) break;
      runs.push([index + 1, run]);
    }
    for (const batch of inBatches(runs, RUNS_A_COMMIT)) await transaction((tx) => storeRuns(tx, batch, totals));
    await transaction((tx) => totals.store(tx));
  }
}

/** What `regroup` and `countProblems` come to run by run, in one pass. */
async function storeSums(db: Tx): Promise<void> {
  await db.$executeRaw`INSERT INTO "RunGroup" ("project", "kind", "value", "runs", "failed", "cost", "withCost", "unpriced", "firstAt", "lastAt")
    SELECT "project", "kind", "value", count(*), count(*) FILTER (WHERE "failed"), coalesce(sum("cost"), 0), count("cost"),
      count(*) FILTER (WHERE "unpriced"), min("listedAt"), max("listedAt") FROM "GroupedRun" GROUP BY 1, 2, 3`;
  await db.$executeRaw`INSERT INTO "Problem" ("project", "id", "agent", "step", "errorClass", "runs", "users", "firstAt", "lastAt", "seenAt")
    SELECT "Run"."project", "Run"."problem", "agent", "failedStep", "errorClass", count(*), count(DISTINCT "user"),
      min("Run"."listedAt"), max("Run"."listedAt"), max("seenAt") FROM "Occurrence" CROSS JOIN "Run" WHERE "key" = "runKey" GROUP BY 1, 2, 3, 4, 5`;
  for (const kind of VALUE_KINDS)
    await db.$executeRaw(sql`INSERT INTO "ProblemValue" ("project", "problem", "kind", "value", "runs")
      SELECT "project", "problem", ${kind}, ${identifier(kind)}, count(*) FROM "Occurrence" GROUP BY 1, 2, 4`);

  const occurrences = await query<Rows.Occurrence>(db, sql`SELECT * FROM "Occurrence"`);
  const byDay = groupBy(occurrences, (each) => `${each.project} ${each.problem} ${quarterOf(each.listedAt)[0]}`);
  const days = Array.from(byDay.values(), (own) => {
    const { project, problem, listedAt } = own[0] as Rows.Occurrence;
    const quarters = Array.from(
      groupBy(own, (each) => quarterOf(each.listedAt)[1]),
      ([at, { length }]) => [at, length],
    );
    return {
      project,
      problem,
      day: quarterOf(listedAt)[0],
      runs: own.length,
      quarters: JSON.stringify(Object.fromEntries(quarters)),
    };
  });
  await transaction((tx) => load(tx, "ProblemDay", days));
}

async function fill(db: Tx, count: number): Promise<void> {
  if ((await db.run.count()) > 0) throw new Error("An earlier fill was cut short. Delete its data and start again.");
  const isSqlite = dialect() === "sqlite";
  for (const pragma of isSqlite ? [sql`cache_size = -1000000`, sql`synchronous = OFF`, sql`temp_store = MEMORY`] : [])
    await query(db, sql`PRAGMA ${pragma}`);
  await db.project.createMany({ data: PROJECTS.map((name) => ({ name })) });
  await withoutIndexes(db, async () => {
    await storeMonth(count);
    await storeSums(db);
  });
  if (!isSqlite) {
    await db.$executeRaw`SELECT setval(pg_get_serial_sequence('"Run"', 'key'), max("key")) FROM "Run"`;
    // As autovacuum would have, over a month.
    await db.$executeRaw`VACUUM ANALYZE`;
  }
  await db.project.create({ data: { name: FILLED } });
}

const db = await database();
if ((await db.project.count({ where: { name: FILLED } })) === 0) await fill(db, Number(process.argv[2]));
await db.$disconnect();
