import { levelsOf } from "../access/levels";
import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import type { RunName } from "../evidence/run-id";

/** The runs with this id in the viewer's own projects. Writers choose ids, so two projects can hold the same one. */
export async function locateRun(viewer: Viewer, id: string): Promise<RunName[]> {
  const projects = [...(await levelsOf(viewer)).keys()];
  return (await database()).run.findMany({
    where: { id, project: { in: projects }, hidden: false },
    select: { project: true, id: true },
    orderBy: { project: "asc" },
  });
}
