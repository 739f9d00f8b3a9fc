// How the rows of the Total table are told apart.
import { LEVELS, type Level } from "../../levels/level";

/** What totals are kept for. End users and metadata may have a value for every run, and are added up when asked for. */
export const GROUPS = ["all", "agent", "model", "tool", "release", "environment", "node", "edge", "score"] as const;

export type Group = (typeof GROUPS)[number];

/** Samples, and traces with no AI in them, are totalled apart, so that a read can leave them out. */
export const RUN_CLASSES = ["own", "sample", "other"] as const;

export type RunClass = (typeof RUN_CLASSES)[number];

/** The name that the unnamed are totalled under. */
export const NO_NAME = "";

/** In quarters, longest first. Only what a first view charts day by day is kept by the quarter. */
export function lengthsOf(group: Group): number[] {
  return group === "all" || group === "score" ? [96, 4, 1] : [96, 4];
}

/** A set of levels, with a bit for each. */
export const EVERY_LEVEL = 2 ** LEVELS.length - 1;

export function bitOf(level: Level): number {
  return 1 << LEVELS.indexOf(level);
}

/** A run that every level sees alike counts once. Another counts once for each set of levels that agree. */
export function kindOf(group: Group, runClass: RunClass, levels = EVERY_LEVEL): string {
  return [group, runClass !== "own" && runClass, levels !== EVERY_LEVEL && levels].filter(Boolean).join(" ");
}

export function groupOfKind(kind: string): Group {
  const end = kind.indexOf(" ");
  return (end === -1 ? kind : kind.slice(0, end)) as Group;
}

/** The kinds of rows that together make a group at a level. */
export function kindsOf(group: Group, classes: readonly RunClass[], level: Level): string[] {
  const sets = Array.from({ length: EVERY_LEVEL }, (_, at) => at + 1).filter((levels) =>
    group === "all" ? levels === EVERY_LEVEL : levels & bitOf(level),
  );
  return classes.flatMap((runClass) => sets.map((levels) => kindOf(group, runClass, levels)));
}
