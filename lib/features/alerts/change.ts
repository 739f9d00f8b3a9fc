import { actorOf, record } from "../../access/audit-log";
import { requireUser, type Viewer } from "../../access/viewer";
import { transaction, type Rows, type Tx } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { retryNow } from "./deliver";
import type { AlertKind } from "./kinds";
import { actOnAlert, findAlert, mayReadLog, noSuchAlert, type AlertName } from "./manage";
import { editedOf, revisionOf } from "./revision";
import { standingOfAlert } from "./standing";
import { checkedAddress, checkTerms } from "./terms";
import { memoryOf, type Memory } from "./triggers";
import type { AlertChange } from "./view";

function changedMeanwhile(): Refusal {
  const message = "Someone has changed this alert since you read it. Reload it, and check its address and level.";
  return new Refusal(409, "alert_changed", message);
}

/** Otherwise an admin could send what their own level hides to an address of theirs, or lower an alert to read its log. */
async function termsTakenOver(
  viewer: Viewer,
  alert: Rows.Alert,
  { url, level = alert.level, limit = alert.limit ?? undefined }: AlertChange,
): Promise<Partial<Rows.Alert>> {
  if (!(await mayReadLog(viewer, alert)))
    throw new Refusal(403, "level_too_high", `Changing this alert needs the level ${alert.level} in the project.`);
  await checkTerms(viewer, alert.project, {
    when: alert.when as AlertKind,
    view: alert.viewId ?? undefined,
    level,
    limit,
  });
  return { ownerId: requireUser(viewer).userId, url: url && (await checkedAddress(url)), level, limit };
}

/** A rate that is over a new limit has passed it. A message that has yet to go out will say so. */
async function memoryUnderLimit(tx: Tx, alert: Rows.Alert, limitBefore: number | null): Promise<Memory> {
  const [memory, alertId] = [memoryOf(alert), alert.id];
  if (alert.when !== "failure_rate" || alert.limit === limitBefore) return memory;
  const waiting =
    (await tx.alertNotice.count({ where: { alertId, deliveryId: null } })) +
    (await tx.alertDelivery.count({ where: { alertId, state: "pending", isTest: false } }));
  return { ...memory, rate: { isOwed: waiting === 0 } };
}

/** Any admin may pause an alert or resume it, as they may remove it. */
export async function changeAlert(viewer: Viewer, name: AlertName, change: AlertChange): Promise<void> {
  const [{ paused, revision, ...terms }, before] = [change, await findAlert(viewer, name)];
  if (revision !== undefined && revision !== (await revisionOf(before))) throw changedMeanwhile();
  const [where, isEdited] = [{ id: before.id }, Object.keys(terms).length > 0];
  const data = { paused, ...(isEdited && (await termsTakenOver(viewer, before, terms))) };
  const actions = isEdited ? ["alert.change"] : [];
  if (paused === !before.paused) actions.push(paused ? "alert.pause" : "alert.resume");
  if (actions.length === 0) return;
  const wasSilent = (await standingOfAlert(before)).active === null;
  await transaction(async (tx) => {
    // Its memory is read once the row is locked, since a check may be adding to it.
    const [alert] = await tx.alert.updateManyAndReturn({
      where: { ...where, ...(isEdited && editedOf(before)) },
      data,
    });
    if (alert === undefined) throw isEdited ? changedMeanwhile() : noSuchAlert();
    // The runs of a silence were not counted.
    const memory = wasSilent ? {} : await memoryUnderLimit(tx, alert, before.limit);
    await tx.alert.update({ where, data: { memory: JSON.stringify(memory) } });
    await record(
      tx,
      actorOf(viewer),
      actions.map((action) => actOnAlert(alert, action)),
    );
  });
  if (terms.url !== undefined || actions.includes("alert.resume")) await retryNow(before.id);
}
