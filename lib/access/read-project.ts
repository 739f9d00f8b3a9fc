import { database, type Rows } from "../db/client";
import { Refusal } from "../errors/refusal";
import type { Level } from "../levels/level";
import { levelsOf } from "./levels";
import { findProject } from "./projects";
import { isAdmin, type Viewer } from "./viewer";

/** A project's settings, for its members and for admins, who may have no level in it. */
export async function readProject(
  viewer: Viewer,
  name: string,
): Promise<{ project: Rows.Project; level: Level | null }> {
  const level = (await levelsOf(viewer)).get(name) ?? null;
  if (level === null && !isAdmin(viewer))
    throw new Refusal(404, "not_found", "There is no such project, or you have no access to it. Check the name.");
  return { project: await findProject(await database(), name), level };
}
