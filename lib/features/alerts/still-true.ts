// A message may go out up to a day after its notices were made, and tells only of those that still hold.
import { database, type Rows } from "../../db/client";
import { inBatches } from "../../db/sql";
import { matchingRuns } from "../../reader/filter/where";
import { storedProblems } from "../../reader/problem-view";
import { filterOfView } from "../../reader/saved-views";
import { costOfDay } from "./day-cost";
import { isOver, rateOf } from "./rate";
import type { ActiveAlert } from "./standing";
import {
  hasNoticed,
  isUnsettled,
  memoryOf,
  subjectOfDay,
  subjectOfProblem,
  type Detail,
  type Notice,
} from "./triggers";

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

/** A message names the limit of today, so its notice comes to stand for that one, unless another already does. */
async function standsFor(alert: ActiveAlert, notice: Notice, subject: string): Promise<boolean> {
  if (notice.subject === subject) return true;
  if (await hasNoticed(alert, subject)) return false;
  const where = { alertId: alert.id, subject: notice.subject };
  await (await database()).alertNotice.updateMany({ where, data: { subject } });
  return true;
}

/** More runs, a deletion or a new price may each have changed the sum. */
async function ofDays(alert: ActiveAlert, notices: Notice[]): Promise<KeptNotice[]> {
  const holding: Notice[] = [];
  for (const notice of notices) {
    if (notice.detail.is !== "cost") continue;
    const usd = await costOfDay(alert, notice.detail.date);
    const holds = usd > (alert.limit ?? 0) && (await standsFor(alert, notice, subjectOfDay(alert, notice.detail.date)));
    if (holds) holding.push({ ...notice, detail: { ...notice.detail, usd } });
    else await forget(alert, [notice]);
  }
  return holding;
}

/** The limit may have been raised above what the rate was then, and above what it is now. */
async function ofRises(alert: ActiveAlert, notices: Notice[]): Promise<KeptNotice[]> {
  if (isOver(rateOf(memoryOf(alert).ended ?? []), alert.limit)) return notices;
  const holding = notices.filter(({ detail }) => detail.is === "rate" && isOver(detail, alert.limit));
  await forget(
    alert,
    notices.filter((notice) => !holding.includes(notice)),
  );
  return holding;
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
  if (alert.when === "failure_rate") return ofRises(alert, notices);
  if (alert.when === "daily_cost") return ofDays(alert, notices);
  return alert.when === "new_problem" ? ofProblems(alert, notices) : ofRuns(alert, delivery, notices);
}
