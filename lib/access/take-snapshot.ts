import { database } from "../db/client";
import { query, sql } from "../db/sql";
import { labelsOpenTo, openLabelsIn } from "../levels/open-labels";
import { levelOnRun, levelsOf } from "./levels";
import { approvalsOf } from "./approved-requests";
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
  const rows = await query<{ name: string; deletions: number; openLabels: string }>(
    await database(),
    sql`SELECT "name", "deletions", "openLabels" FROM "Project" WHERE "deletions" > 0 OR "openLabels" <> '{}'`,
  );
  const stored = new Map(rows.map((project) => [project.name, project]));
  const mayBeRaised = viewer.kind === "user" && [...levels.values()].some((level) => level !== "bodies");
  const approvals = mayBeRaised ? await approvalsOf(viewer.userId) : [];
  return {
    email: viewer.kind === "user" ? viewer.email : null,
    admin: isAdmin(viewer),
    projects: Array.from(levels, ([name, level]) => {
      const { deletions = 0, openLabels = "{}" } = stored.get(name) ?? {};
      const opened = [
        ...labelsOpenTo(openLabelsIn(openLabels), level),
        ...approvals.filter(({ project }) => project === name).map((one) => `request ${one.id} ${one.level}`),
      ];
      return { name, level, deletions, ...(level !== "bodies" && opened.length > 0 && { opened }) };
    }),
  };
}
