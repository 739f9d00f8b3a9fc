import { database } from "../db/client";
import { query, sql } from "../db/sql";
import { levelOnRun, levelsOf } from "./levels";
import type { AccessSnapshot } from "./snapshot";
import { isAdmin, type Viewer } from "./viewer";

/** A link learns nothing of its project's other runs, not even that some were deleted. */
export async function takeSnapshot(viewer: Viewer): Promise<AccessSnapshot> {
  if (viewer.kind === "link") {
    const level = await levelOnRun(viewer, { project: viewer.project, id: viewer.runId });
    return { email: null, admin: false, projects: level ? [{ name: viewer.project, level, deletions: 0 }] : [] };
  }
  const levels = await levelsOf(viewer);
  // Raw, since every open page asks for this all the time.
  const counts = await query<{ name: string; deletions: number }>(
    await database(),
    sql`SELECT "name", "deletions" FROM "Project" WHERE "deletions" > 0`,
  );
  const deletions = new Map(counts.map((project) => [project.name, project.deletions]));
  return {
    email: viewer.kind === "user" ? viewer.email : null,
    admin: isAdmin(viewer),
    projects: Array.from(levels, ([name, level]) => ({ name, level, deletions: deletions.get(name) ?? 0 })),
  };
}
