// Adds up runs: from the stored totals as far as those can answer, and otherwise from what each run added to them.
import { database, type Rows } from "../../db/client";
import { empty, inBatches, join, query, sql, storable, type Sql } from "../../db/sql";
import { countedContribution, countIn } from "../../index/totals/contribution";
import type { Figures } from "../../index/totals/figures";
import { QUARTER_MS } from "../../index/quarter";
import { kindsOf, lengthsOf, NO_NAME, type Group } from "../../index/totals/kinds";
import { reaches } from "../../levels/level";
import { logTime } from "../../outline/log-time";
import { isNarrowing, type RunFilter } from "../../reader/filter/query";
import { runsWhere } from "../../reader/filter/where";
import { runsOf, scanRuns, type Leg, type Period } from "../../reader/scan";
import { shareThread, takeSpareTime } from "../../site/share-thread";
import { coverOf, stepAt, type Stretch } from "./cover";
import type { SelectedProject, OverviewSelection } from "./selection";

const STRETCHES_AT_ONCE = 200;
const RUNS_AT_ONCE = 200;

/** One thing to add up. All that are asked together begin and end at the same moments. */
export interface Sum {
  groups: readonly Group[];
  /** The start, and the end of each step. */
  bounds: readonly number[];
  /** Only the rows of this name. */
  name?: string;
  /** Names each run by this instead, which no stored total can. */
  nameBy?: Sql;
  /** The figures that a row goes into. */
  into(row: { group: Group; name: string; step: number }): Figures;
}

function groupsByKind({ groups }: Sum, { classes, level, agentLevel }: SelectedProject): Map<string, Group> {
  const kindsIn = (group: Group): string[] => kindsOf(group, classes, group === "agent" ? agentLevel : level);
  return new Map(groups.flatMap((group) => kindsIn(group).map((kind) => [kind, group])));
}

/** Gives the stretches that are left over. */
async function addStored(project: SelectedProject, sum: Sum): Promise<Stretch[]> {
  const groupOf = groupsByKind(sum, project);
  const lengths = lengthsOf(sum.groups.find((group) => group !== "all") ?? "all");
  const { stored, loose } = coverOf(sum.bounds, lengths);
  for (const [quarters, stretches] of stored) {
    for (const batch of inBatches(stretches, STRETCHES_AT_ONCE)) {
      const ranges = batch.map(
        ([from, to]) => sql`(CAST(${from / QUARTER_MS} AS INTEGER), CAST(${to / QUARTER_MS} AS INTEGER))`,
      );
      const rows = await query<Omit<Rows.Total, "project" | "quarters">>(
        await database(),
        sql`SELECT "kind", "start", "value", "figures" FROM (VALUES ${join(ranges)}) AS "ranges" CROSS JOIN "Total"
            WHERE "project" = ${project.name} AND "quarters" = ${quarters} AND "kind" IN (${join([...groupOf.keys()])})
            AND "start" >= "column1" AND "start" < "column2" ${sum.name === undefined ? empty : sql`AND "value" = ${storable(sum.name)}`}`,
      );
      for (const { kind, start, value: name, figures } of rows) {
        const step = stepAt(sum.bounds, start * QUARTER_MS);
        sum.into({ group: groupOf.get(kind) as Group, name, step }).addStored(figures, reaches(project.level, "usage"));
      }
    }
  }
  return loose;
}

/** Runs that have to be read themselves. */
interface RunsToAdd {
  project: SelectedProject;
  sums: readonly Sum[];
  period: Period;
  leg?: Leg;
}

async function addRuns(filter: RunFilter, { project, sums, period, leg }: RunsToAdd): Promise<void> {
  const wanted = sums.map((sum) => ({ sum, groupOf: groupsByKind(sum, project) }));
  const nameBy = sums.find((sum) => sum.nameBy)?.nameBy ?? sql`NULL`;
  const withSpend = reaches(project.level, "usage");
  type Counted = Pick<Rows.Run, "listedAt" | "counted"> & { label: string | null };
  function add({ listedAt, counted, label }: Counted): void {
    const contribution = countedContribution({ counted });
    if (contribution === null) return;
    for (const { sum, groupOf } of wanted) {
      const step = stepAt(sum.bounds, Date.parse(listedAt));
      for (const row of contribution[4]) {
        const group = groupOf.get(row[0]);
        if (group === undefined || (sum.name !== undefined && sum.name !== row[1])) continue;
        const name = sum.nameBy ? (label ?? NO_NAME) : row[1];
        countIn(sum.into({ group, name, step }), contribution, row, { withSpend });
      }
    }
  }
  const select = (where: Sql): Sql => sql`SELECT "listedAt", "counted", ${nameBy} AS "label" FROM "Run" WHERE ${where}`;
  for (const matching of await runsWhere(new Map([[project.name, project.level]]), { ...filter, ...period })) {
    for await (const slice of scanRuns<Counted>(matching, period, select, leg)) {
      for (const runs of inBatches(slice, RUNS_AT_ONCE)) {
        await takeSpareTime();
        runs.forEach(add);
      }
    }
  }
  await leg?.finish();
}

export async function addUp(
  { projects, filter, scan }: OverviewSelection,
  sumsIn: (project: SelectedProject) => Sum[] | Promise<Sum[]>,
): Promise<void> {
  const left: RunsToAdd[] = [];
  function leave(project: SelectedProject, sums: Sum[], [from, to]: Stretch): void {
    const period = { since: logTime(from), until: logTime(to) };
    left.push({ project, sums, period, leg: scan?.expect(runsOf(project.name, period)) });
  }
  for (const project of projects) {
    await shareThread();
    const sums = await sumsIn(project);
    if (isNarrowing(filter) || sums.some(({ nameBy }) => nameBy)) {
      for (const { bounds } of sums.slice(0, 1)) leave(project, sums, [bounds[0], bounds.at(-1)] as Stretch);
    } else {
      for (const sum of sums) for (const stretch of await addStored(project, sum)) leave(project, [sum], stretch);
    }
  }
  for (const runs of left) await addRuns(filter, runs);
}
