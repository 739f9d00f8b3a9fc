// Turns changed runs into notices. Any number of instances may do it at once: a notice is kept once, whoever finds it.
import { database, dialect, transaction, type Rows, type Tx } from "../../db/client";
import { empty, insertRows, join, query, sql, type Sql } from "../../db/sql";
import { isImported } from "../../index/problems/alert-checks";
import { summaryOf } from "../../index/stored-summary";
import { laterOf } from "../../outline/log-time";
import { valuesNamed } from "../../reader/filter/table";
import { filterOfView } from "../../reader/saved-views";
import { DAY_MS } from "../../site/durations";
import type { Source } from "../../sources/source";
import type { LogHead } from "../../store/log/head";
import type { AlertKind } from "./kinds";
import { standingOfAlert, type ActiveAlert } from "./standing";
import { memoryOf, TRIGGERS, type ChangedRun, type Notice } from "./triggers";

const RUNS_AT_ONCE = 500;
const FRESH_MS = 60_000;
/** Longer than it takes to give up on a silent run, and well within the time that a notice is kept. */
const NEWS_MS = 7 * DAY_MS;
/** In place of a delivery's id. */
const NEVER_SENT = "";

interface Finding {
  alert: Rows.Alert;
  notices: Notice[];
  memory: string;
}

interface Checked extends Omit<ChangedRun, "isFresh" | "waitsSince">, Pick<Rows.Run, "project" | "source" | "head"> {
  /** Read only of a run that waits. */
  summary: Uint8Array | null;
}

type LiveRun = ChangedRun & Pick<Rows.Run, "project">;

function waitsSince(run: Checked): string | null {
  const { wait, deferredAt } = summaryOf(run);
  return laterOf(wait?.[0] ?? null, deferredAt);
}

/** Those that are not imported, in their order of arrival. */
async function liveRuns(where: Sql, isFresh: (run: Checked) => boolean): Promise<LiveRun[]> {
  const rows = await query<Checked>(
    await database(),
    sql`SELECT "key", "project", "source", "head", "heardAt", "status", "problem", "listedAt", "costUsd", "isOther",
          CASE WHEN "status" = 'waiting' THEN "summary" END AS "summary" FROM "Run"
        WHERE ${where} AND NOT "hidden" AND NOT "sample" ORDER BY "heardAt", "key"`,
  );
  return rows
    .filter(({ source, head }) => !isImported({ source: source as Source, head: JSON.parse(head) as LogHead }))
    .map((run) => ({
      ...run,
      key: Number(run.key),
      isFresh: isFresh(run),
      waitsSince: run.summary && waitsSince(run),
    }));
}

/** A score has a run of any age checked again, which is news only to a view that asks for scores. */
function newsTo({ project, createdAt, view }: ActiveAlert, runs: readonly LiveRun[]): LiveRun[] {
  const asksForScores = view !== null && valuesNamed(filterOfView(view), "score").length > 0;
  const since = asksForScores ? 0 : Math.max(createdAt, Date.now() - NEWS_MS);
  return runs.filter((run) => run.project === project && (run.heardAt >= since || run.status === "stalled"));
}

async function findingsIn(live: readonly LiveRun[], when?: AlertKind): Promise<Finding[]> {
  const [db, findings] = [await database(), [] as Finding[]];
  const projects = [...new Set(live.map((run) => run.project))];
  for (const alert of await db.alert.findMany({ where: { project: { in: projects }, when } })) {
    const { active } = await standingOfAlert(alert);
    if (active === null) continue;
    const [memory, runs] = [memoryOf(alert), newsTo(active, live)];
    const notices = await TRIGGERS[active.when](active, runs, memory);
    findings.push({ alert, notices, memory: JSON.stringify(memory) });
  }
  return findings.filter(({ alert, notices, memory }) => notices.length > 0 || memory !== (alert.memory ?? "{}"));
}

/** False if another check has changed an alert meanwhile. These runs are then checked again. */
async function keep(tx: Tx, findings: readonly Finding[]): Promise<boolean> {
  for (const { alert, notices, memory } of findings.toSorted((left, right) =>
    left.alert.id < right.alert.id ? -1 : 1,
  )) {
    const { count } = await tx.alert.updateMany({ where: { id: alert.id, memory: alert.memory }, data: { memory } });
    if (count === 0) return false;
    const rows = notices.map(({ subject, runKey, detail, isOld }) => {
      const deliveryId = isOld ? NEVER_SENT : null;
      return { alertId: alert.id, subject, runKey, detail: JSON.stringify(detail), createdAt: Date.now(), deliveryId };
    });
    await insertRows(tx, "AlertNotice", rows, sql`ON CONFLICT DO NOTHING`);
  }
  return true;
}

async function finish(tx: Tx, findings: readonly Finding[], checks: readonly Rows.AlertCheck[]): Promise<boolean> {
  if (!(await keep(tx, findings))) return false;
  const made = checks.map(({ runKey, dueAt }) => sql`(CAST(${runKey} AS BIGINT), CAST(${dueAt} AS DOUBLE PRECISION))`);
  await query(
    tx,
    sql`DELETE FROM "AlertCheck" WHERE "runKey" IN (
          SELECT "runKey" FROM (VALUES ${join(made)}) AS "made" CROSS JOIN "AlertCheck" WHERE "runKey" = "column1" AND "dueAt" = "column2"
          ${dialect() === "sqlite" ? empty : sql`FOR UPDATE OF "AlertCheck" SKIP LOCKED`})`,
  );
  return true;
}

/** After an upgrade, a run has no problem and matches few views until it is indexed again, so its check waits. */
export async function checkRuns(): Promise<void> {
  const due = sql`SELECT * FROM "AlertCheck" WHERE "dueAt" <= ${Date.now()}
    AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "key" = "runKey" AND "isStale" AND NOT "hidden")
    ORDER BY "dueAt" LIMIT ${RUNS_AT_ONCE}`;
  for (;;) {
    const checks = await query<Rows.AlertCheck>(await database(), due);
    if (checks.length === 0) return;
    const dueAt = new Map(checks.map((check) => [Number(check.runKey), check.dueAt]));
    const runs = await liveRuns(
      sql`"key" IN (${join([...dueAt.keys()])}) AND "status" <> 'running'`,
      ({ key, heardAt }) => heardAt > (dueAt.get(Number(key)) ?? 0) - FRESH_MS,
    );
    const findings = await findingsIn(runs);
    if (!(await transaction((tx) => finish(tx, findings, checks))) || checks.length < RUNS_AT_ONCE) return;
    await new Promise(setImmediate);
  }
}

/** A run is checked only once it stops, and one that is caught in a loop would spend unheard until then. */
export async function checkSpending(): Promise<void> {
  const spending = sql`"project" IN (SELECT "project" FROM "Alert" WHERE "when" = 'daily_cost')
    AND "status" = 'running' AND "costUsd" > 0 AND "heardAt" > ${Date.now() - FRESH_MS}`;
  const findings = await findingsIn(await liveRuns(spending, () => true), "daily_cost");
  if (findings.length > 0) await transaction((tx) => keep(tx, findings));
}
