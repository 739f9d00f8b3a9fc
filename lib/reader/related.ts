import * as z from "zod";
import { noteListing } from "../access/note-reads";
import { levelsOf, levelsOnRuns } from "../access/levels";
import { beyondLink, type Viewer } from "../access/viewer";
import { database, type Prisma } from "../db/client";
import { lowerOf, type Level } from "../levels/level";
import type { RunName } from "../evidence/run-id";
import { runView, type RunView } from "./run-view";
import { labelLevelsOf, type LabelLevels } from "./label-levels";
import { openRun } from "./open-run";
import { viewOf } from "./view";

// On each side of the run, in a thread.
const MAX_RELATED = 100;

export const relatedRuns = z.object({
  thread: z
    .array(runView)
    .describe("Oldest first: this run and its 100 nearest on each side. Empty if it names no thread."),
  thread_before: z.number().describe("How many runs of the thread come before this one, listed or not."),
  thread_after: z.number(),
  parent: runView.nullable(),
  children: z.array(runView),
});

/** Only runs of the projects that the viewer may list. */
export async function getRelated(viewer: Viewer, name: RunName, asked?: Level): Promise<z.infer<typeof relatedRuns>> {
  if (viewer.kind === "link") throw beyondLink();
  const { row, level } = await openRun(viewer, name, asked);
  const levels = await levelsOf(viewer);
  const levelOn = await levelsOnRuns(viewer);
  const labels = new Map<string, LabelLevels>();
  const db = await database();

  async function find(where: Prisma.RunWhereInput, order: Prisma.SortOrder = "asc"): Promise<RunView[]> {
    const rows = await db.run.findMany({
      where: { AND: [where, { project: { in: [...levels.keys()] }, hidden: false }] },
      orderBy: [{ listedAt: order }, { key: order }],
      take: MAX_RELATED,
    });
    for (const { project } of rows) labels.set(project, labels.get(project) ?? (await labelLevelsOf(project)));
    return rows.map((found) => viewOf(found, lowerOf(levelOn(found), level) ?? "names", labels.get(found.project)));
  }

  const { project, thread, parentRun, listedAt, key } = row;
  async function sideOf(side: "lt" | "gt"): Promise<{ runs: RunView[]; count: number }> {
    if (thread === null) return { runs: [], count: 0 };
    const beside = [{ listedAt: { [side]: listedAt } }, { listedAt, key: { [side]: key } }];
    const where = { project, thread, hidden: false, OR: beside };
    const runs = await find(where, side === "lt" ? "desc" : "asc");
    return { runs, count: runs.length < MAX_RELATED ? runs.length : await db.run.count({ where }) };
  }

  const [before, after] = [await sideOf("lt"), await sideOf("gt")];
  const parents = parentRun === null ? [] : await find({ id: parentRun, key: { not: row.key } });
  const related = {
    thread: thread === null ? [] : [...before.runs.reverse(), ...(await find({ key })), ...after.runs],
    thread_before: before.count,
    thread_after: after.count,
    parent: parents.find((parent) => parent.project === project) ?? parents[0] ?? null,
    children: await find({ parentRun: row.id, key: { not: row.key } }),
  };
  // Their titles and errors show at bodies, as in a list.
  const others = [...related.thread, related.parent ?? [], ...related.children].flat();
  noteListing(
    viewer,
    "run.list",
    others.filter((run) => run.project !== project || run.id !== row.id),
  );
  return related;
}
