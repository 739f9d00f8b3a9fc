// A message may go out up to a day after its notices were made, and tells only of those that still hold.
import { database, type Rows } from "../../db/client";
import { inBatches } from "../../db/sql";
import { matchingRuns } from "../../reader/filter/where";
import { storedProblems } from "../../reader/problem-view";
import { filterOfView } from "../../reader/saved-views";
import { costOfDay } from "./day-cost";
import { isOver } from "./rate";
import type { ActiveAlert } from "./standing";
import { isUnsettled, subjectOfProblem, type Detail, type Notice } from "./triggers";

const NOTICES_AT_ONCE = 500;

export type KeptNotice = Omit<Notice, "subject">;

/** A view is matched at today's level: that a run matches it tells of words that may since be erased or hidden. */
async function runsToTellOf({ when, project, level, view }: ActiveAlert, keys: number[]): Promise<number[]> {
  if (view !== null) return matchingRuns(new Map([[project, level]]), filterOfView(view), keys);
  const where = { key: { in: keys }, status: when, hidden: false };
  return (await (await database()).run.findMany({ where, select: { key: true } })).map(({ key }) => key);
}

/** A run that has waited or stalled again since has a later notice, which tells of it. */
async function runsNoticedSince(
  { id, alertId, createdAt }: Rows.AlertDelivery,
  keys: number[],
): Promise<Set<number | null>> {
  const elsewhere = [{ deliveryId: null }, { deliveryId: { not: id } }];
  const where = { alertId, runKey: { in: keys }, createdAt: { gt: createdAt }, OR: elsewhere };
  const later = await (await database()).alertNotice.findMany({ where, select: { runKey: true } });
  return new Set(later.map(({ runKey }) => runKey));
}

/** One for each run. The notices of other runs are forgotten, so that a run is told of if it matches again. */
async function ofRuns(alert: ActiveAlert, delivery: Rows.AlertDelivery, notices: KeptNotice[]): Promise<KeptNotice[]> {
  const [db, holding] = [await database(), [] as number[]];
  for (const keys of inBatches([...new Set(notices.flatMap(({ runKey }) => runKey ?? []))], NOTICES_AT_ONCE)) {
    const renewed = await runsNoticedSince(delivery, keys);
    const held = new Set((await runsToTellOf(alert, keys)).filter((key) => !renewed.has(key)));
    const past = keys.filter((key) => !held.has(key));
    if (past.length > 0)
      await db.alertNotice.deleteMany({ where: { deliveryId: delivery.id, alertId: alert.id, runKey: { in: past } } });
    holding.push(...keys.filter((key) => held.has(key)));
  }
  return holding.map((runKey) => ({ runKey, detail: { is: "run" } }));
}

/** Its subject is then told when it next comes up. */
async function forget({ id: alertId }: ActiveAlert, notices: Notice[]): Promise<void> {
  const db = await database();
  for (const batch of inBatches(notices, NOTICES_AT_ONCE))
    await db.alertNotice.deleteMany({ where: { alertId, subject: { in: batch.map(({ subject }) => subject) } } });
}

/** One that has been resolved or ignored since needs nobody, and one that has returned since has a later notice. */
async function ofProblems(alert: ActiveAlert, notices: Notice[]): Promise<KeptNotice[]> {
  const problems = await storedProblems(alert.project);
  const stored = new Set(problems.map(({ id }) => id));
  await forget(
    alert,
    notices.filter(({ detail }) => detail.is === "problem" && !stored.has(detail.problem)),
  );
  const current = new Set(problems.filter(isUnsettled).map(subjectOfProblem));
  return notices.filter(({ subject }) => current.has(subject));
}

/** More runs, a deletion or a new price may each have changed the sum. */
async function ofDays(alert: ActiveAlert, notices: Notice[]): Promise<KeptNotice[]> {
  // A day has a notice for each limit that the alert has had.
  const holding = new Map<string, Notice>();
  for (const notice of notices) {
    if (notice.detail.is !== "cost") continue;
    const usd = await costOfDay(alert, notice.detail.date);
    if (usd > (alert.limit ?? 0)) holding.set(notice.detail.date, { ...notice, detail: { ...notice.detail, usd } });
    else await forget(alert, [notice]);
  }
  return [...holding.values()];
}

/** The oldest first. */
export async function noticesStillTrue(alert: ActiveAlert, delivery: Rows.AlertDelivery): Promise<KeptNotice[]> {
  const rows = await (
    await database()
  ).alertNotice.findMany({
    where: { deliveryId: delivery.id, alertId: alert.id },
    select: { subject: true, runKey: true, detail: true },
    orderBy: [{ createdAt: "asc" }, { runKey: "asc" }, { subject: "asc" }],
  });
  const notices = rows.map((row) => ({ ...row, detail: JSON.parse(row.detail) as Detail }));
  if (alert.when === "failure_rate")
    return notices.filter(({ detail }) => detail.is === "rate" && isOver(detail, alert.limit));
  if (alert.when === "daily_cost") return ofDays(alert, notices);
  return alert.when === "new_problem" ? ofProblems(alert, notices) : ofRuns(alert, delivery, notices);
}
