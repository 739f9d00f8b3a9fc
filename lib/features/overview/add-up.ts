// Adds up runs: from the stored totals as far as those can answer, and otherwise from what each run added to them.
import { database, dialect } from "../../db/client";
import { empty, identifier, inBatches, join, query, sql, storable, type Sql } from "../../db/sql";
import { addUpRuns, type AddedRow, type RunSum } from "../../index/totals/add-up-runs";
import { coverOf, stepAt, type Stretch } from "../../index/totals/cover";
import type { Figures } from "../../index/totals/figures";
import { FiguresReader } from "../../index/totals/figures-reader";
import { QUARTER_MS } from "../../index/quarter";
import { kindsOf, lengthsOf, type Group } from "../../index/totals/kinds";
import { reaches } from "../../levels/level";
import { logTime } from "../../outline/log-time";
import { isNarrowing, type RunFilter } from "../../reader/filter/query";
import { runsWhere } from "../../reader/filter/where";
import { runsOf, slicesOfRuns, type Leg, type Period } from "../../reader/scan";
import { shareThread } from "../../site/share-thread";
import { writerThreads } from "../../site/writer-threads";
import type { SelectedProject, OverviewSelection } from "./selection";

const STRETCHES_AT_ONCE = 200;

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

interface Totals {
  kinds: string[];
  /** Empty unless they were asked for. */
  starts: number[];
  names: string[];
  figures: FiguresReader;
}

/** Column by column in one row, since taking in a row costs several times what adding its figures does. */
async function readTotals(from: Sql, withStarts: boolean): Promise<Totals> {
  const listOf = (column: string): Sql =>
    sql`CAST(${dialect() === "sqlite" ? sql`json_group_array` : sql`json_agg`}(${identifier(column)}) AS TEXT)`;
  const [row] = await query<Record<keyof Totals, string | null>>(
    await database(),
    sql`SELECT string_agg("kind", ',') AS "kinds", ${withStarts ? listOf("start") : sql`NULL`} AS "starts",
        ${listOf("value")} AS "names", string_agg("figures", '') AS "figures" FROM ${from}`,
  );
  return {
    kinds: row?.kinds?.split(",") ?? [],
    starts: JSON.parse(row?.starts ?? "[]") as number[],
    names: JSON.parse(row?.names ?? "[]") as string[],
    figures: new FiguresReader(row?.figures ?? ""),
  };
}

/** Gives the stretches that are left over. */
async function addStored(project: SelectedProject, sum: Sum): Promise<Stretch[]> {
  const groupOf = groupsByKind(sum, project);
  const withSpend = reaches(project.level, "usage");
  const hasSteps = sum.bounds.length > 2;
  const lengths = lengthsOf(sum.groups.find((group) => group !== "all") ?? "all");
  const { stored, loose } = coverOf(sum.bounds, lengths);
  for (const [quarters, stretches] of stored) {
    for (const batch of inBatches(stretches, STRETCHES_AT_ONCE)) {
      const ranges = batch.map(
        ([from, to]) => sql`(CAST(${from / QUARTER_MS} AS INTEGER), CAST(${to / QUARTER_MS} AS INTEGER))`,
      );
      const { kinds, starts, names, figures } = await readTotals(
        sql`(VALUES ${join(ranges)}) AS "ranges" CROSS JOIN "Total"
            WHERE "project" = ${project.name} AND "quarters" = ${quarters} AND "kind" IN (${join([...groupOf.keys()])})
            AND "start" >= "column1" AND "start" < "column2" ${sum.name === undefined ? empty : sql`AND "value" = ${storable(sum.name)}`}`,
        hasSteps,
      );
      for (const [at, name] of names.entries()) {
        const step = hasSteps ? stepAt(sum.bounds, (starts[at] as number) * QUARTER_MS) : 0;
        const group = groupOf.get(kinds[at] as string) as Group;
        sum.into({ group, name, step }).addNext(figures, withSpend);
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

async function addLeftOver(filter: RunFilter, { project, sums, period, leg }: RunsToAdd): Promise<void> {
  const asked = sums.map((sum): RunSum => {
    const { bounds, name, nameBy } = sum;
    return { groupOfKind: groupsByKind(sum, project), bounds, name, isByLabel: nameBy !== undefined };
  });
  const nameBy = sums.find((sum) => sum.nameBy)?.nameBy ?? sql`NULL`;
  for (const matching of await runsWhere(new Map([[project.name, project.level]]), { ...filter, ...period })) {
    for await (const { condition, isAll } of slicesOfRuns(matching, period, leg)) {
      const { strings, values } = sql`SELECT "listedAt", "counted", ${nameBy} AS "label" FROM "Run" WHERE ${condition}`;
      const args: Parameters<typeof addUpRuns> = [{ strings, values }, asked, reaches(project.level, "usage")];
      const aside = isAll ? undefined : writerThreads().delegate?.("addUpRuns", args, { isHeavy: true });
      for (const [at, group, step, name, figures] of (await (aside ?? addUpRuns(...args))) as AddedRow<string>[])
        sums[at]?.into({ group, name, step }).addStored(figures);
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
  for (const runs of left) await addLeftOver(filter, runs);
}
