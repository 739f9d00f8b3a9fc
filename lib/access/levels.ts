import { database } from "../db/client";
import { Refusal } from "../errors/refusal";
import { higherOf, lowerOf, reaches, type Level } from "../levels/level";
import { unexpired } from "./secret";
import type { Viewer } from "./viewer";

/** The viewer's level in each project that exists for them: their highest grant, lowered to the ceiling. */
export async function levelsOf(viewer: Viewer): Promise<Map<string, Level>> {
  const db = await database();
  if (viewer.kind === "operator") return new Map((await db.project.findMany()).map(({ name }) => [name, "bodies"]));

  const { userId } = viewer;
  const grants = await db.grant.findMany({
    where: { AND: [unexpired(), { OR: [{ userId }, { team: { members: { some: { userId } } } }] }] },
    select: { level: true, project: { select: { name: true, ceiling: true } } },
    orderBy: { projectName: "asc" },
  });
  const levels = new Map<string, Level>();
  for (const { level, project } of grants) {
    const highest = higherOf(levels.get(project.name) ?? null, lowerOf(level, project.ceiling));
    if (highest !== null) levels.set(project.name, highest);
  }
  return levels;
}

/** Null if the run does not exist for this viewer. It says nothing of whether the run exists at all. */
export async function levelOnRun(viewer: Viewer, run: { project: string; id: string }): Promise<Level | null> {
  return (await levelsOf(viewer)).get(run.project) ?? null;
}

/** The level to show: the one asked for, which may not be above the viewer's own, or else their own. */
export function levelToShow(own: Level, asked: Level | undefined): Level {
  if (asked === undefined || reaches(own, asked)) return asked ?? own;
  throw new Refusal(
    403,
    "level_too_high",
    `This needs the level ${asked}, and yours here is ${own}. Ask for ${own}, or ask an admin to raise it.`,
  );
}
