// Which parts of a filter a reader may use in a project.
import type { LabelKind } from "../../index/labels";
import { LEVELS, reaches, type Level } from "../../levels/level";
import type { OpenLabels } from "../../levels/open-labels";
import { FLAG_LEVELS, type Flag } from "../../outline/triage/flags";
import { labelLevelsFrom, type LabelLevels } from "../label-levels";
import type { RunFilter } from "./query";
import { levelOfScoreCondition } from "./score";
import {
  andKeyOf,
  metadataKeyOf,
  RANGE_FILTER_NAMES,
  RANGE_FILTERS,
  VALUE_FILTER_NAMES,
  VALUE_FILTERS,
  valuesOf,
  type ValueFilter,
  type ValueFilterName,
} from "./table";

const THREAD_HASH = /^[\da-f]{32}$/;

/** The level that may filter by one value. */
export function levelOfValue(name: ValueFilterName, value: string, labelLevels: LabelLevels): Level {
  const { kept }: ValueFilter = VALUE_FILTERS[name];
  switch (kept.in) {
    case "column":
      return kept.level;
    case "label":
      return labelLevels(name as LabelKind, name === "metadata" ? metadataKeyOf(value) : value);
    case "flag":
      return FLAG_LEVELS[value as Flag] ?? "names";
    case "score":
      return levelOfScoreCondition(value);
    case "thread":
      return THREAD_HASH.test(value) ? "names" : "bodies";
  }
}

/** The level from which a filter has any value that may be used. */
export function lowestLevelOf(name: ValueFilterName, open: OpenLabels): Level {
  const keys = Object.keys(open).flatMap((label) => (label.startsWith(`${name}.`) ? label.slice(name.length + 1) : []));
  const levels = ["", ...keys].map((key) => levelOfValue(name, key, labelLevelsFrom(open)));
  return LEVELS.find((level) => levels.includes(level)) ?? "bodies";
}

/** A run must have one of the values, or none of them. */
export interface Clause {
  name: ValueFilterName;
  values: string[];
  isNot: boolean;
}

function clausesOf(filter: RunFilter): Clause[] {
  return VALUE_FILTER_NAMES.flatMap((name) => {
    const [wanted, unwanted] = [valuesOf(filter[name]), valuesOf(filter[`not_${name}`])];
    const groups = name === "metadata" ? [...new Set(wanted.map(metadataKeyOf))] : [];
    const alternatives =
      name === "metadata" ? groups.map((key) => wanted.filter((value) => metadataKeyOf(value) === key)) : [wanted];
    const and = andKeyOf(name);
    return [
      ...alternatives.map((values) => ({ name, values, isNot: false })),
      ...valuesOf(and && filter[and]).map((value) => ({ name, values: [value], isNot: false })),
      { name, values: unwanted, isNot: true },
    ].filter(({ values }) => values.length > 0);
  });
}

/** Null if the filter depends on a fact that the level hides. A hidden value among alternatives is only left out. */
export function clausesAt(filter: RunFilter, level: Level, labelLevels: LabelLevels): Clause[] | null {
  const hasHiddenRange = RANGE_FILTER_NAMES.some(
    (name) =>
      (filter[`min_${name}`] ?? filter[`max_${name}`]) !== undefined && !reaches(level, RANGE_FILTERS[name].level),
  );
  if (hasHiddenRange) return null;
  const clauses: Clause[] = [];
  for (const clause of clausesOf(filter)) {
    const values = clause.values.filter((value) => reaches(level, levelOfValue(clause.name, value, labelLevels)));
    if (values.length < (clause.isNot ? clause.values.length : 1)) return null;
    clauses.push({ ...clause, values });
  }
  return clauses;
}
