// Gathers notices into messages and sends them. All that is owed is a row, so a restart loses nothing.
import { randomUUID } from "node:crypto";
import { note } from "../../access/audit-log";
import { database, transaction, type Rows, type Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import { DAY_MS } from "../../site/durations";
import { KINDS, type AlertKind } from "./kinds";
import { alertMessageOf } from "./message";
import { postMessage, TIMEOUT_MS, type PostResult } from "./post";
import { standingOfAlert } from "./standing";

/** Failures that begin together are noticed a moment apart. */
const GATHER_MS = 1500;
/** The pause after each failed attempt. Together they span about a day. */
const RETRY_SECONDS = [5, 15, 60, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 28_800];
const MAX_ASKED_SECONDS = 3600;
const GONE = 410;
/** After this, another process takes up an attempt whose own has died. */
const LEASE_MS = TIMEOUT_MS + 5000;
const SENT_AT_ONCE = 16;
const KEPT_MS = 30 * DAY_MS;

export function newDeliveryId(): string {
  return `msg_${randomUUID().replaceAll("-", "")}`;
}

async function gatherFor(tx: Tx, { id: alertId, when }: Pick<Rows.Alert, "id" | "when">): Promise<void> {
  const now = Date.now();
  const quietUntil = now + KINDS[when as AlertKind].quietSeconds * 1000;
  const taken = await tx.alert.updateMany({ where: { id: alertId, quietUntil: { lte: now } }, data: { quietUntil } });
  if (taken.count === 0) return;
  const id = newDeliveryId();
  const { count } = await tx.alertNotice.updateMany({ where: { deliveryId: null, alertId }, data: { deliveryId: id } });
  const data = { id, alertId, isTest: false, notices: count, state: "pending", createdAt: now, dueAt: now };
  if (count > 0) await tx.alertDelivery.create({ data });
}

export async function gatherNotices(): Promise<void> {
  const ready = await query<Pick<Rows.Alert, "id" | "when">>(
    await database(),
    sql`SELECT "id", "when" FROM "Alert" WHERE "quietUntil" <= ${Date.now()} AND EXISTS (SELECT 1 FROM "AlertNotice"
        WHERE "deliveryId" IS NULL AND "alertId" = "Alert"."id" AND "AlertNotice"."createdAt" <= ${Date.now() - GATHER_MS})`,
  );
  for (const alert of ready) await transaction((tx) => gatherFor(tx, alert));
}

/** Gives the changes to the delivery. A string says why there is nothing to send. */
async function send(
  alert: Rows.Alert,
  delivery: Rows.AlertDelivery,
): Promise<(PostResult & { notices: number }) | string> {
  // A receiver is tested before its alert is resumed.
  const { active, silenced } = await standingOfAlert(delivery.isTest ? { ...alert, paused: false } : alert);
  if (active === null) {
    // What was never told is news when it next comes up.
    await (await database()).alertNotice.deleteMany({ where: { deliveryId: delivery.id, alertId: alert.id } });
    return silenced;
  }
  const message = await alertMessageOf(active, delivery);
  if (message === null) return "All that it was to tell of has been deleted, or is no longer so.";
  const outcome = await postMessage(alert, delivery.id, JSON.stringify(message));
  const runs = message.data.runs?.map(({ id }) => id);
  if (active.level === "bodies" && runs !== undefined) {
    const owner = await (await database()).user.findUnique({ where: { id: alert.ownerId } });
    const act = { action: "run.list", project: alert.project, detail: `by an alert to ${new URL(alert.url).host}` };
    note({ actor: owner?.email ?? "an alert", via: "server" }, act, runs);
  }
  return { ...outcome, notices: message.data.count };
}

function changesAfter(
  delivery: Rows.AlertDelivery,
  { retryAfterSeconds = 0, ...outcome }: PostResult & { notices: number },
): Partial<Rows.AlertDelivery> {
  if (outcome.error === null) return { ...outcome, state: "delivered", dueAt: null };
  const pause = RETRY_SECONDS[delivery.attempts];
  if (pause === undefined || delivery.isTest || outcome.status === GONE)
    return { ...outcome, state: "failed", dueAt: null };
  return { ...outcome, dueAt: Date.now() + Math.max(pause, Math.min(retryAfterSeconds, MAX_ASKED_SECONDS)) * 1000 };
}

/** For a receiver that has been repaired, whose messages may be hours from their next attempt. */
export async function retryNow(alertId: string): Promise<void> {
  // One that is due sooner may be under way, and one that falls due in a pause is dropped.
  const where = { alertId, alert: { paused: false }, dueAt: { gt: Date.now() + LEASE_MS } };
  await (await database()).alertDelivery.updateMany({ where, data: { dueAt: Date.now() } });
}

/** Makes the next attempt at a delivery, unless another process is at it. A test has only one. */
export async function attempt(delivery: Rows.AlertDelivery): Promise<void> {
  const [db, { id, alertId }, attempts] = [await database(), delivery, delivery.attempts + 1];
  const lease = { attempts, dueAt: Date.now() + LEASE_MS };
  const taken = await db.alertDelivery.updateMany({ where: { id, attempts: delivery.attempts }, data: lease });
  const alert = taken.count === 0 ? null : await db.alert.findUnique({ where: { id: alertId } });
  if (alert === null) return;

  const outcome = await send(alert, delivery);
  const data =
    typeof outcome === "string"
      ? { state: "dropped", error: outcome, attempts: delivery.attempts, dueAt: null }
      : changesAfter(delivery, outcome);
  await db.alertDelivery.updateMany({ where: { id, attempts }, data });
}

/** After an upgrade, a message waits until its runs are indexed again. Before that, nothing in it would seem to hold. */
export async function dueDeliveries(): Promise<Rows.AlertDelivery[]> {
  const due = sql`SELECT * FROM "AlertDelivery" WHERE "dueAt" <= ${Date.now()}
    AND NOT EXISTS (SELECT 1 FROM "AlertNotice" JOIN "Run" ON "key" = "runKey"
      WHERE "deliveryId" = "AlertDelivery"."id" AND "isStale" AND NOT "hidden")
    ORDER BY "dueAt" LIMIT ${SENT_AT_ONCE}`;
  return query(await database(), due);
}

/** Notices of problems stay, or a problem whose first runs have been deleted would be new again. */
export async function forgetOldDeliveries(): Promise<void> {
  const [db, createdAt] = [await database(), { lt: Date.now() - KEPT_MS }];
  await db.alertDelivery.deleteMany({ where: { createdAt } });
  await db.alertNotice.deleteMany({ where: { createdAt, NOT: { subject: { startsWith: "problem " } } } });
}
