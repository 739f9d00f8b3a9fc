import * as z from "zod";
import { actorOf } from "../../access/audit-log";
import { changeAccess } from "../../access/change";
import { DEFAULT_PROJECT } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { RELEASED, removeLooseObjects } from "../../db/objects";
import { scrubDatabase } from "../../db/scrub";
import { logError } from "../../site/log";
import { buryRuns } from "./tombstones";
import { finishPurges } from "../../store/removal/purge";
import { runsChosen, scopeOf, type Selection } from "./selection";

export const deletionCount = z.object({
  runs: z.int(),
  skipped_projects: z.array(z.string()).describe("Not searched, because your level there hides end users and tags."),
});

export const deletion = deletionCount.extend({
  objects_pending: z.boolean().describe("The bucket was out of reach. The server removes the objects once it is back."),
  overwritten: z.boolean().describe("The SQLite files were rewritten, so they hold no trace of the runs."),
});

export type DeletionCount = z.infer<typeof deletionCount>;
export type Deletion = z.infer<typeof deletion>;

export async function countRuns(actor: Viewer, chosen: Selection): Promise<DeletionCount> {
  const { projects, skipped } = await scopeOf(actor, chosen);
  const where = { OR: projects.map((project) => runsChosen(chosen, project)) };
  return { runs: await (await database()).run.count({ where }), skipped_projects: skipped };
}

async function removeProject(actor: Viewer, project: string): Promise<boolean> {
  await finishPurges();
  const db = await database();
  if ((await db.run.findFirst({ where: { project }, select: { key: true } })) !== null) return false;
  await changeAccess(actor, { action: "project.delete", project }, async (tx) => {
    await tx.refusedRequest.deleteMany({ where: { project } });
    await tx.project.deleteMany({ where: { name: project } });
  });
  return true;
}

function succeeds(what: string, work: Promise<unknown>): Promise<boolean> {
  return work.then(
    (result) => result !== false,
    (error: unknown) => (logError(`${what} failed after a deletion`, error), false),
  );
}

/** Deletes the chosen runs for good. A whole project goes with its keys and grants, unless it is `default`. */
export async function deleteRuns(actor: Viewer, chosen: Selection): Promise<Deletion> {
  const { projects, skipped } = await scopeOf(actor, chosen);
  const removesProject = chosen.by === "project" && chosen.project !== DEFAULT_PROJECT;
  // First, so that no more runs arrive.
  if (removesProject) await (await database()).token.deleteMany({ where: { projectName: chosen.project } });

  let runs = 0;
  do for (const project of projects) runs += await buryRuns(actorOf(actor), chosen, project);
  while (removesProject && !(await removeProject(actor, chosen.project)));

  await finishPurges();
  return {
    runs,
    skipped_projects: skipped,
    objects_pending: !(await succeeds("Removing objects", removeLooseObjects(RELEASED))),
    overwritten: await succeeds("Scrubbing the database", scrubDatabase()),
  };
}
