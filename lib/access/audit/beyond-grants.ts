// The ways into a run that its project's grants and its own links do not show: approved requests, and links that were
// made on another run of its thread.
import { database } from "../../db/client";
import { lowerOf, type Level } from "../../levels/level";
import { listLinks, type ListedLink } from "../links/manage";
import type { Viewer } from "../viewer";
import { requestIn, REQUEST_CHANGES, type Change } from "./history";

export interface PlacedRun {
  project: string;
  id: string;
  thread: string | null;
}

export interface HeldApproval {
  email: string;
  level: Level;
  approver: string;
  until: Date;
}

/** Those of `ids` that are other runs of this run's thread. */
async function othersInThread({ project, id, thread }: PlacedRun, ids: readonly string[]): Promise<Set<string>> {
  if (thread === null || ids.length === 0) return new Set();
  const rows = await (
    await database()
  ).run.findMany({ where: { project, thread, hidden: false }, select: { id: true } });
  const wanted = new Set(ids);
  return new Set(rows.flatMap((row) => (row.id !== id && wanted.has(row.id) ? row.id : [])));
}

/** The approvals in force for the run or for its thread. The latest to end comes first. */
export async function heldApprovalsOf(run: PlacedRun): Promise<HeldApproval[]> {
  const requests = await (
    await database()
  ).accessRequest.findMany({
    where: { projectName: run.project, expiresAt: { gt: new Date() }, OR: [{ runId: run.id }, { wholeThread: true }] },
    include: { asker: { select: { email: true } }, project: { select: { ceiling: true } } },
    orderBy: { expiresAt: "desc" },
  });
  const others = await othersInThread(
    run,
    requests.map(({ runId }) => runId),
  );
  return requests.flatMap(({ runId, asker: { email }, project, decidedBy, expiresAt, ...request }) => {
    const level = lowerOf(request.level, project.ceiling);
    if (!(runId === run.id || others.has(runId)) || !level || !decidedBy || !expiresAt) return [];
    return { email, level, approver: decidedBy, until: expiresAt };
  });
}

/** Without the entries of requests that were for other runs. */
export async function changesFor(run: PlacedRun, changes: readonly Change[]): Promise<Change[]> {
  const isRequest = ({ action }: Change): boolean => REQUEST_CHANGES.includes(action);
  const ofThreads = new Set(changes.filter((change) => isRequest(change) && requestIn(change).isOfThread));
  const others = await othersInThread(
    run,
    [...ofThreads].flatMap(({ subject }) => subject ?? []),
  );
  return changes.filter(
    (change) =>
      !isRequest(change) || change.subject === run.id || (ofThreads.has(change) && others.has(change.subject ?? "")),
  );
}

export async function threadLinksOf(viewer: Viewer, run: PlacedRun): Promise<ListedLink[]> {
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
