import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { empty, join, query, sql, storable, type Sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { countsSamples } from "../../reader/samples";
import { scopeOf } from "../../reader/scope";
import { countRuns } from "../../index/totals/counting";
import { Figures } from "../../index/totals/figures";
import {
  DAY_HOURS,
  GROUPS,
  HOUR_MS,
  kindsOf,
  NO_NAME,
  type Group,
  type RunClass,
} from "../../index/totals/contribution";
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

/** Which totals a read adds up. */
interface Selection {
  project: string;
  level: Level;
  classes: RunClass[];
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

async function seriesOf(
  { project, level, classes }: Selection,
  { from, to, step }: Period,
  { by, name }: OverviewQuery,
): Promise<Figures[]> {
  if ((by === undefined) !== (name === undefined))
    throw new Refusal(400, "invalid_request", "by and name go together. Give both or neither.");
  const series = Array.from({ length: (to - from) / step }, () => new Figures());
  const which = sql`"kind" IN (${join(kindsOf(classes, by ?? "all", level))}) ${name === undefined ? empty : sql`AND "value" = ${storable(name)}`}`;
  for (const { start, figures } of await readTotals(project, from % step === 0 ? step : 1, from, to, which))
    series[Math.floor((start - from) / step)]?.addStored(figures);
  return series;
}

/** Reads whole days where it can, and hours at the period's two ends. */
async function groupsOf(
  { project, level, classes }: Selection,
  { from, to }: Period,
): Promise<Record<Group, Map<string, Figures>>> {
  const firstDay = Math.min(to, Math.ceil(from / DAY_HOURS) * DAY_HOURS);
  const lastDay = Math.max(firstDay, Math.floor(to / DAY_HOURS) * DAY_HOURS);
  const groupOf = new Map(GROUPS.flatMap((group) => kindsOf(classes, group, level).map((kind) => [kind, group])));
  const which = sql`"kind" IN (${join([...groupOf.keys()])})`;
  const rows = await Promise.all([
    readTotals(project, 1, from, firstDay, which),
    readTotals(project, DAY_HOURS, firstDay, lastDay, which),
    readTotals(project, 1, lastDay, to, which),
  ]);
  const groups: Record<Group, Map<string, Figures>> = { model: new Map(), agent: new Map(), tool: new Map() };
  for (const { kind, value, figures } of rows.flat()) {
    const group = groups[groupOf.get(kind) as Group];
    if (!group.has(value)) group.set(value, new Figures());
    group.get(value)?.addStored(figures);
  }
  return groups;
}

/** By the number of runs, which every level sees. The last row holds all the rest, so that the rows add up. */
function commonest(group: Map<string, Figures>, level: Level): Overview[Group] {
  const named = [...group]
    .filter(([name]) => name !== NO_NAME)
    .sort(
      ([leftName, left], [rightName, right]) => right.sums.runs - left.sums.runs || (leftName < rightName ? -1 : 1),
    );
  const rarer = named.splice(MAX_NAMES);
  const rest = group.get(NO_NAME) ?? new Figures();
  for (const [, figures] of rarer) rest.add(figures);
  const rows = named.map(([name, figures]) => ({ name, ...shown(figures, level) }));
  if (rest.sums.runs === 0) return rows;
  return [...rows, { name: null, ...(rarer.length > 0 && { more_names: rarer.length }), ...shown(rest, level) }];
}

export async function getOverview(viewer: Viewer, project: string, asked: OverviewQuery): Promise<Overview> {
  const level = (await scopeOf(viewer, { project, level: asked.level })).get(project) as Level;
  const period = periodOf(asked);
  const { from, to, step } = period;
  await countRuns(project);

  const classes: RunClass[] = [
    (await countsSamples(project)) ? "sample" : "own",
    ...(asked.include ? [asked.include] : []),
  ];
  const selection = { project, level, classes };
  const [series, groups] = await Promise.all([seriesOf(selection, period, asked), groupsOf(selection, period)]);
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
