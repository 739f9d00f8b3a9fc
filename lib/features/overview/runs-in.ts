import type { Sql } from "../../db/sql";
import { logTime } from "../../outline/log-time";
import { runsWhere } from "../../reader/filter/where";
import { scanRuns } from "../../reader/scan";
import type { Stretch } from "./cover";
import type { SelectedProject, Selection } from "./selection";

/** The rows of a statement over a project's selected runs of one stretch, slice after slice. */
export async function* runsIn<Row>(
  { filter, scan }: Selection,
  { name, level }: SelectedProject,
  [from, to]: Stretch,
  select: (where: Sql) => Sql,
): AsyncGenerator<Row[]> {
  const period = { since: logTime(from), until: logTime(to) };
  for (const matching of await runsWhere(new Map([[name, level]]), { ...filter, ...period }))
    yield* scanRuns<Row>(matching, period, select, scan);
}
