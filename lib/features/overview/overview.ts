import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { empty, join, query, sql, storable, type Sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { scopeOf } from "../../reader/scope";
import { countRuns } from "../../index/totals/counting";
import { Figures } from "../../index/totals/figures";
import { DAY_HOURS, GROUPS, HOUR_MS, type Group } from "../../index/totals/contribution";
import type { Overview, OverviewQuery, ShownFigures } from "./view";

const MAX_STEPS = 750;
const MAX_NAMES = 100;

/** In hours since 1970. */
interface Period {
  from: number;
  to: number;
  step: number;
}

function periodOf({ since, until, step: unit }: OverviewQuery): Period {
  const step = unit === "hour" ? 1 : DAY_HOURS;
  const end = Math.ceil((until === undefined ? Date.now() : Date.parse(until)) / HOUR_MS);
  const from = since === undefined ? end - 7 * DAY_HOURS : Math.ceil(Date.parse(since) / HOUR_MS);
  const steps = Math.ceil((end - from) / step);
  if (steps >= 1 && steps <= MAX_STEPS) return { from, to: from + steps * step, step };
  throw new Refusal(
    400,
    "bad_period",
    `An overview covers 1 to ${MAX_STEPS} ${unit}s. Give a since that is before until, and no further back than that.`,
  );
}

function timeOf(hour: number): string {
  return new Date(hour * HOUR_MS).toISOString();
}

/** The allow-list for totals. */
function shown(figures: Figures, level: Level): ShownFigures {
  const { sums } = figures;
  return {
    runs: sums.runs,
    failed: sums.failed,
    p50_ms: figures.percentile(50),
    p95_ms: figures.percentile(95),
    ...(reaches(level, "usage") && {
      input_tokens: sums.withInput > 0 ? sums.input : null,
      output_tokens: sums.withOutput > 0 ? sums.output : null,
      cost_usd: sums.withCost > 0 ? sums.cost / 1e9 : null,
      cost_is_partial: sums.withCost > 0 && sums.unpriced > 0,
    }),
  };
}

async function readTotals(
  project: string,
  hours: number,
  from: number,
  to: number,
  which: Sql,
): Promise<Pick<Rows.Total, "kind" | "start" | "value" | "figures">[]> {
  if (from >= to) return [];
  return query(
    await database(),
    sql`SELECT "kind", "start", "value", "figures" FROM "Total" WHERE "project" = ${project} AND "hours" = ${hours} AND "start" >= ${from} AND "start" < ${to} AND ${which}`,
  );
}

async function seriesOf(project: string, { from, to, step }: Period, { by, name }: OverviewQuery): Promise<Figures[]> {
  if ((by === undefined) !== (name === undefined))
    throw new Refusal(400, "invalid_request", "by and name go together. Give both or neither.");
  const series = Array.from({ length: (to - from) / step }, () => new Figures());
  const which = sql`"kind" = ${by ?? "all"} ${name === undefined ? empty : sql`AND "value" = ${storable(name)}`}`;
  for (const { start, figures } of await readTotals(project, from % step === 0 ? step : 1, from, to, which))
    series[Math.floor((start - from) / step)]?.addStored(figures);
  return series;
}

/** Reads whole days where it can, and hours at the period's two ends. */
async function groupsOf(project: string, { from, to }: Period): Promise<Record<Group, Map<string, Figures>>> {
  const firstDay = Math.min(to, Math.ceil(from / DAY_HOURS) * DAY_HOURS);
  const lastDay = Math.max(firstDay, Math.floor(to / DAY_HOURS) * DAY_HOURS);
  const which = sql`"kind" IN (${join(GROUPS)})`;
  const rows = await Promise.all([
    readTotals(project, 1, from, firstDay, which),
    readTotals(project, DAY_HOURS, firstDay, lastDay, which),
    readTotals(project, 1, lastDay, to, which),
  ]);
  const groups: Record<Group, Map<string, Figures>> = { model: new Map(), agent: new Map(), tool: new Map() };
  for (const { kind, value, figures } of rows.flat()) {
    const group = groups[kind as Group];
    if (!group.has(value)) group.set(value, new Figures());
    group.get(value)?.addStored(figures);
  }
  return groups;
}

/** By the number of runs, which every level sees. */
function commonest(group: Map<string, Figures>, level: Level): Overview[Group] {
  return [...group]
    .sort(([leftName, left], [rightName, right]) => right.sums.runs - left.sums.runs || (leftName < rightName ? -1 : 1))
    .slice(0, MAX_NAMES)
    .map(([name, figures]) => ({ name, ...shown(figures, level) }));
}

export async function getOverview(viewer: Viewer, project: string, asked: OverviewQuery): Promise<Overview> {
  const level = (await scopeOf(viewer, { project, level: asked.level })).get(project) as Level;
  const period = periodOf(asked);
  const { from, to, step } = period;
  await countRuns(project);

  const [series, groups] = await Promise.all([seriesOf(project, period, asked), groupsOf(project, period)]);
  const total = new Figures();
  for (const figures of series) total.add(figures);
  return {
    project,
    level,
    since: timeOf(from),
    until: timeOf(to),
    total: shown(total, level),
    series: series.map((figures, at) => ({
      since: timeOf(from + at * step),
      until: timeOf(from + (at + 1) * step),
      ...shown(figures, level),
    })),
    model: commonest(groups.model, level),
    agent: commonest(groups.agent, level),
    tool: commonest(groups.tool, level),
  };
}
