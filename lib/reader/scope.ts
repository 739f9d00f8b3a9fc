import { levelsOf, levelToShow } from "../access/levels";
import type { Viewer } from "../access/viewer";
import { Refusal } from "../errors/refusal";
import { higherOf, lowerOf, type Level } from "../levels/level";

/** Projects, each with the level to show it at. */
export type Scope = ReadonlyMap<string, Level>;

export function highestIn(levels: Iterable<Level>): Level | null {
  return [...levels].reduce<Level | null>(higherOf, null);
}

/** The way in for every read of many runs: the one project that is named, or else all of the viewer's. */
export async function scopeOf(viewer: Viewer, { project, level }: { project?: string; level?: Level }): Promise<Scope> {
  const levels = [...(await levelsOf(viewer))].filter(([name]) => project === undefined || name === project);
  if (project !== undefined && levels.length === 0) {
    throw new Refusal(
      404,
      "not_found",
      "There is no such project, or you have no access to it. Check the name, or ask an admin for a level there.",
    );
  }
  const highest = highestIn(levels.map(([, own]) => own));
  const shown = highest && levelToShow(highest, level);
  return new Map(levels.map(([name, own]) => [name, lowerOf(own, shown) ?? own]));
}

export function projectsAt(scope: Scope, level: Level): string[] {
  return [...scope].flatMap(([project, shown]) => (shown === level ? [project] : []));
}
