// The ways into a run that its project's grants and its own links do not show: approved requests, and links that were
// made on another run of its thread.
import { database } from "../../db/client";
import { lowerOf, type Level } from "../../levels/level";
import { listLinks, type ListedLink } from "../links/manage";
import type { Viewer } from "../viewer";

interface Run {
  project: string;
  id: string;
  thread: string | null;
}

export interface ApprovedPeriod {
  email: string;
  level: Level;
  approver: string;
  from: Date;
  until: Date;
}

/** Those of `ids` that are other runs of this run's thread. */
async function othersInThread({ project, id, thread }: Run, ids: readonly string[]): Promise<Set<string>> {
  if (thread === null || ids.length === 0) return new Set();
  const rows = await (
    await database()
  ).run.findMany({ where: { project, thread, hidden: false }, select: { id: true } });
  const wanted = new Set(ids);
  return new Set(rows.flatMap((row) => (row.id !== id && wanted.has(row.id) ? row.id : [])));
}

/** Every approval of a request for the run or for its thread, ended ones too. The latest to end comes first. */
export async function approvedPeriodsOf(run: Run): Promise<ApprovedPeriod[]> {
  const requests = await (
    await database()
  ).accessRequest.findMany({
    where: { projectName: run.project, expiresAt: { not: null }, OR: [{ runId: run.id }, { wholeThread: true }] },
    include: { asker: { select: { email: true } }, project: { select: { ceiling: true } } },
    orderBy: { expiresAt: "desc" },
  });
  const others = await othersInThread(
    run,
    requests.map(({ runId }) => runId),
  );
  return requests.flatMap(({ runId, asker: { email }, project, decidedBy, decidedAt, expiresAt, ...request }) => {
    const level = lowerOf(request.level, project.ceiling);
    if (!(runId === run.id || others.has(runId)) || !level || !decidedBy || !decidedAt || !expiresAt) return [];
    return { email, level, approver: decidedBy, from: decidedAt, until: expiresAt };
  });
}

export async function threadLinksOf(viewer: Viewer, run: Run): Promise<ListedLink[]> {
  if (run.thread === null) return [];
  const { project } = run;
  const made = await (
    await database()
  ).shareLink.findMany({ where: { projectName: project, view: "thread" }, select: { runId: true } });
  const links: ListedLink[] = [];
  for (const id of await othersInThread(
    run,
    made.map(({ runId }) => runId),
  ))
    links.push(...(await listLinks(viewer, "all", { project, id })).filter(({ thread }) => thread));
  return links;
}
