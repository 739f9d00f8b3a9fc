import { higherOf, reaches, type Level } from "../../levels/level";
import { openLabelsOf } from "../label-levels";
import type { Scope } from "../scope";
import { lowestLevelOf } from "./shown";
import { RANGE_FILTER_NAMES, RANGE_FILTERS, VALUE_FILTER_NAMES } from "./table";

/** By a filter's name: the projects whose level hides it. One that works everywhere is absent. */
export type HiddenFilters = Partial<Record<string, { projects: string[]; needs: Level; isEverywhere: boolean }>>;

/** What a filter bar needs to know of the reader's levels. */
export async function hiddenFiltersIn(scope: Scope): Promise<HiddenFilters> {
  const hidden: HiddenFilters = {};
  for (const [project, level] of scope) {
    const needed: [string, Level][] = RANGE_FILTER_NAMES.map((name) => [name, RANGE_FILTERS[name].level]);
    const open = await openLabelsOf(project);
    for (const name of VALUE_FILTER_NAMES) if (name !== "thread") needed.push([name, lowestLevelOf(name, open)]);
    for (const [name, needs] of needed.filter(([, needs]) => !reaches(level, needs))) {
      const projects = [...(hidden[name]?.projects ?? []), project];
      const highest = higherOf(hidden[name]?.needs ?? null, needs) ?? needs;
      hidden[name] = { projects, needs: highest, isEverywhere: projects.length === scope.size };
    }
  }
  return hidden;
}
