// Turns changed runs into notices. Any number of instances may do it at once: a notice is kept once, whoever finds it.
import { database, dialect, transaction, type Rows, type Tx } from "../../db/client";
import { empty, insertRows, join, query, sql } from "../../db/sql";
import { isImported } from "../../index/problems/alert-checks";
import { summaryOf } from "../../index/stored-summary";
import { laterOf } from "../../outline/log-time";
import type { Source } from "../../sources/source";
import type { LogHead } from "../../store/log/head";
import { standingOfAlert } from "./standing";
import { TRIGGERS, type ChangedRun, type Memory, type Notice } from "./triggers";

const RUNS_AT_ONCE = 500;
const FRESH_MS = 60_000;

interface Finding {
  alert: Rows.Alert;
  notices: Notice[];
  memory: string;
}

interface Checked extends Omit<ChangedRun, "isFresh" | "waitsSince">, Pick<Rows.Run, "project" | "source" | "head"> {
  /** Read only of a run that waits. */
  summary: Uint8Array | null;
}

function waitsSince(run: Checked): string | null {
  const { wait, deferredAt } = summaryOf(run);
  return laterOf(wait?.[0] ?? null, deferredAt);
}

async function findingsIn(checks: readonly Rows.AlertCheck[]): Promise<Finding[]> {
  const db = await database();
  const dueAt = new Map(checks.map((check) => [Number(check.runKey), check.dueAt]));
  const rows = await query<Checked>(
    db,
    sql`SELECT "key", "project", "source", "head", "heardAt", "status", "problem", "listedAt", "costUsd", "isOther",
          CASE WHEN "status" = 'waiting' THEN "summary" END AS "summary" FROM "Run"
        WHERE "key" IN (${join([...dueAt.keys()])}) AND NOT "hidden" AND NOT "sample" AND "status" <> 'running' ORDER BY "heardAt", "key"`,
  );
  const live = rows
    .filter(({ source, head }) => !isImported({ source: source as Source, head: JSON.parse(head) as LogHead }))
    .map((run) => ({
      ...run,
      key: Number(run.key),
      isFresh: run.heardAt > (dueAt.get(Number(run.key)) ?? 0) - FRESH_MS,
      waitsSince: run.summary && waitsSince(run),
    }));

  const findings: Finding[] = [];
  for (const alert of await db.alert.findMany({
    where: { project: { in: [...new Set(live.map((run) => run.project))] } },
  })) {
    const { active } = await standingOfAlert(alert);
    if (active === null) continue;
    const memory = JSON.parse(alert.memory ?? "{}") as Memory;
    const runs = live.filter(({ project }) => project === alert.project);
    const notices = await TRIGGERS[active.when](active, runs, memory);
    findings.push({ alert, notices, memory: JSON.stringify(memory) });
  }
  return findings.filter(({ alert, notices, memory }) => notices.length > 0 || memory !== (alert.memory ?? "{}"));
}

/** False if another instance has changed an alert meanwhile. The checks then stay, to be made again. */
async function keep(tx: Tx, findings: readonly Finding[], checks: readonly Rows.AlertCheck[]): Promise<boolean> {
  for (const { alert, notices, memory } of findings.toSorted((left, right) =>
    left.alert.id < right.alert.id ? -1 : 1,
  )) {
    const { count } = await tx.alert.updateMany({ where: { id: alert.id, memory: alert.memory }, data: { memory } });
    if (count === 0) return false;
    const rows = notices.map(({ subject, runKey, detail }) => {
      return { alertId: alert.id, subject, runKey, detail: JSON.stringify(detail), createdAt: Date.now() };
    });
    await insertRows(tx, "AlertNotice", rows, sql`ON CONFLICT DO NOTHING`);
  }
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
    const findings = await findingsIn(checks);
    if (!(await transaction((tx) => keep(tx, findings, checks))) || checks.length < RUNS_AT_ONCE) return;
    await new Promise(setImmediate);
  }
}
