import { randomUUID } from "node:crypto";
import { actorOf, record, type Act } from "../../access/audit-log";
import { requireAdmin } from "../../access/change";
import { readProject } from "../../access/read-project";
import { requireUser, type Viewer } from "../../access/viewer";
import { database, transaction, type Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { reaches } from "../../levels/level";
import { attempt, newDeliveryId, retryNow } from "./deliver";
import type { AlertKind } from "./kinds";
import { newSigningSecret } from "./post";
import { revisionOf } from "./revision";
import { standingOfAlert } from "./standing";
import { checkedAddress, checkTerms } from "./terms";
import type { AlertView, DeliveryPage, DeliveryView, NewAlert } from "./view";

const MAX_ALERTS = 50;

export interface AlertName {
  project: string;
  alert: string;
}

export function noSuchAlert(): Refusal {
  return new Refusal(404, "not_found", "There is no such alert in this project.");
}

export function actOnAlert({ id, project, when, level, url }: Rows.Alert, action: string): Act {
  return { action, project, subject: id, detail: `${when} at ${level} to ${new URL(url).host}` };
}

export async function createAlert(viewer: Viewer, project: string, given: NewAlert): Promise<Rows.Alert> {
  requireAdmin(viewer);
  await checkTerms(viewer, project, given);
  const data = {
    id: randomUUID(),
    project,
    ownerId: requireUser(viewer).userId,
    when: given.when,
    url: await checkedAddress(given.url),
    level: given.level,
    limit: given.limit,
    viewId: given.view,
    timeZone: given.when === "daily_cost" ? given.zone : null,
    secret: newSigningSecret(),
    createdAt: Date.now(),
  };
  return transaction(async (tx) => {
    if ((await tx.alert.count({ where: { project } })) >= MAX_ALERTS)
      throw new Refusal(409, "too_many_alerts", `A project has at most ${MAX_ALERTS} alerts. Remove one first.`);
    const alert = await tx.alert.create({ data });
    await record(tx, actorOf(viewer), [actOnAlert(alert, "alert.create")]);
    return alert;
  });
}

function deliveryViewOf(row: Rows.AlertDelivery): DeliveryView {
  return {
    id: row.id,
    created_at: new Date(row.createdAt).toISOString(),
    test: row.isTest,
    count: row.notices,
    state: row.state as DeliveryView["state"],
    attempts: row.attempts,
    status: row.status,
    error: row.error,
    next_attempt_at: row.dueAt === null ? null : new Date(row.dueAt).toISOString(),
  };
}

/** When an alert fired tells something of the runs, so its log is for admins who have its level. */
export async function mayReadLog(viewer: Viewer, alert: Rows.Alert): Promise<boolean> {
  return reaches((await readProject(viewer, alert.project)).level, alert.level);
}

export async function listAlerts(viewer: Viewer, project: string): Promise<{ alerts: AlertView[] }> {
  requireAdmin(viewer);
  await readProject(viewer, project);
  const db = await database();
  const alerts: AlertView[] = [];
  for (const alert of await db.alert.findMany({ where: { project }, orderBy: { createdAt: "asc" } })) {
    const { level, silenced } = await standingOfAlert(alert);
    const last = await db.alertDelivery.findFirst({ where: { alertId: alert.id }, orderBy: { createdAt: "desc" } });
    alerts.push({
      id: alert.id,
      when: alert.when as AlertKind,
      origin: new URL(alert.url).origin,
      level: alert.level,
      level_now: level,
      paused: alert.paused,
      revision: await revisionOf(alert),
      silenced,
      owner: (await db.user.findUnique({ where: { id: alert.ownerId } }))?.email ?? null,
      limit: alert.limit,
      zone: alert.timeZone,
      view: alert.viewId,
      last_delivery: last !== null && (await mayReadLog(viewer, alert)) ? deliveryViewOf(last) : null,
    });
  }
  return { alerts };
}

export async function findAlert(viewer: Viewer, { project, alert: id }: AlertName): Promise<Rows.Alert> {
  requireAdmin(viewer);
  const alert = await (await database()).alert.findUnique({ where: { id: storable(id), project } });
  if (alert === null) throw noSuchAlert();
  return alert;
}

export async function removeAlert(viewer: Viewer, name: AlertName): Promise<void> {
  const alert = await findAlert(viewer, name);
  await transaction(async (tx) => {
    await tx.alert.deleteMany({ where: { id: alert.id } });
    await record(tx, actorOf(viewer), [actOnAlert(alert, "alert.remove")]);
  });
}

/** Sends a message that tells of no run, and says how that went. */
export async function testAlert(viewer: Viewer, name: AlertName): Promise<DeliveryView> {
  const [{ id: alertId }, db] = [await findAlert(viewer, name), await database()];
  const data = { id: newDeliveryId(), alertId, isTest: true, notices: 0, state: "pending", createdAt: Date.now() };
  const delivery = await db.alertDelivery.create({ data });
  await attempt(delivery);
  const tried = (await db.alertDelivery.findUnique({ where: { id: data.id } })) ?? delivery;
  if (tried.state === "delivered") await retryNow(alertId);
  return deliveryViewOf(tried);
}

export async function listDeliveries(
  viewer: Viewer,
  name: AlertName,
  { limit, cursor }: { limit: number; cursor?: number },
): Promise<DeliveryPage> {
  const alert = await findAlert(viewer, name);
  if (!(await mayReadLog(viewer, alert)))
    throw new Refusal(403, "level_too_high", `This alert's log needs the level ${alert.level} in the project.`);
  const rows = await (
    await database()
  ).alertDelivery.findMany({
    where: { alertId: alert.id, createdAt: { lte: cursor } },
    orderBy: { createdAt: "desc" },
    take: limit + 1,
  });
  return {
    deliveries: rows.slice(0, limit).map(deliveryViewOf),
    next_cursor: rows[limit]?.createdAt.toString() ?? null,
  };
}
