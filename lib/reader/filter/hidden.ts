import { higherOf, reaches, type Level } from "../../levels/level";
import { FLAGS } from "../../outline/triage/flags";
import { labelLevelsFrom, labelLevelsOf, openLabelsOf } from "../label-levels";
import type { Scope } from "../scope";
import type { RunFilter } from "./query";
import { levelOfValue, lowestLevelOf } from "./shown";
import { RANGE_FILTER_NAMES, RANGE_FILTERS, VALUE_FILTER_NAMES, valuesNamed } from "./table";

/**
 * The projects whose level hides a filter, by its name, or only one of its values, by `name=value`. One that works
 * everywhere is absent.
 */
export type HiddenFilters = Partial<Record<string, { projects: string[]; needs: Level; isEverywhere: boolean }>>;

type Address = Readonly<Partial<Record<string, string | string[]>>>;

/** What a filter bar needs to know of the reader's levels. Of single values it covers the flags and the address's. */
export async function hiddenFiltersIn(scope: Scope, address: Address = {}): Promise<HiddenFilters> {
  const hidden: HiddenFilters = {};
  for (const [project, level] of scope) {
    const needed: [string, Level][] = RANGE_FILTER_NAMES.map((name) => [name, RANGE_FILTERS[name].level]);
    const open = await openLabelsOf(project);
    for (const name of VALUE_FILTER_NAMES) {
      const lowest = name === "thread" ? "names" : lowestLevelOf(name, open);
      needed.push([name, lowest]);
      const values = name === "flag" ? FLAGS : valuesNamed(address, name);
      for (const value of new Set(reaches(level, lowest) ? values : []))
        needed.push([`${name}=${value}`, levelOfValue(name, value, labelLevelsFrom(open))]);
    }
    for (const [name, needs] of needed.filter(([, needs]) => !reaches(level, needs))) {
      const projects = [...(hidden[name]?.projects ?? []), project];
      const highest = higherOf(hidden[name]?.needs ?? null, needs) ?? needs;
      hidden[name] = { projects, needs: highest, isEverywhere: projects.length === scope.size };
    }
  }
  return hidden;
}

/** The names of a query's filters that some project's level hides, wholly or in one of the values given. */
export async function hiddenFiltersUsed(scope: Scope, filter: RunFilter): Promise<string[]> {
  const ranges = RANGE_FILTER_NAMES.filter((name) => (filter[`min_${name}`] ?? filter[`max_${name}`]) !== undefined);
  const values = VALUE_FILTER_NAMES.flatMap((name) => valuesNamed(filter, name).map((value) => ({ name, value })));
  const hidden = new Set<string>();
  for (const [project, level] of scope) {
    for (const name of ranges) if (!reaches(level, RANGE_FILTERS[name].level)) hidden.add(name);
    if (level === "bodies" || values.length === 0) continue;
    const labelLevels = await labelLevelsOf(project);
    for (const { name, value } of values) if (!reaches(level, levelOfValue(name, value, labelLevels))) hidden.add(name);
  }
  return [...hidden];
}
