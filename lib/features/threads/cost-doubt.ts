// A group's row does not keep whether its runs reported cached tokens, so the project's totals by the day have to tell.
import { database } from "../../db/client";
import { QUARTER_MS } from "../../index/quarter";
import { Figures } from "../../index/totals/figures";
import { kindsOf, lengthsOf } from "../../index/totals/kinds";
import { reaches, type Level } from "../../levels/level";
import type { Period } from "../../reader/scan";

/** The project's runs must have been counted. */
export async function costDoubtIn(
  project: string,
  level: Level,
  { since, until }: Period,
): Promise<{ cost_may_be_high?: boolean }> {
  if (!reaches(level, "usage")) return {};
  const quarters = Math.max(...lengthsOf("all"));
  const quarterOf = (time: string): number => Math.floor(Date.parse(time) / QUARTER_MS);
  const start = { ...(since && { gt: quarterOf(since) - quarters }), ...(until && { lte: quarterOf(until) }) };
  const db = await database();
  const days = await db.total.findMany({
    where: { project, quarters, kind: { in: kindsOf("all", ["own", "sample"], level) }, start },
    select: { figures: true },
  });
  const sum = new Figures();
  for (const { figures } of days) sum.addStored(figures);
  return { cost_may_be_high: sum.sums.mayBeHigh > 0 };
}
