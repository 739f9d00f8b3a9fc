// The only way in for a conversation link, which has no level on any run.
import { levelOfLink, levelsOnRuns } from "../access/levels";
import { noteListing, noteRead } from "../access/note-reads";
import { beyondLink, type Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import type { RunName } from "../evidence/run-id";
import { cutRun, type OpenedRun } from "./cut-run";
import { findRunFor, openRun, runNotFound, WITH_PARTS } from "./open-run";

const MAX_RUNS = 200;
const END_USERS = { labels: { where: { kind: "user" }, orderBy: { value: "asc" } } } as const;

function endUsersOf({ labels }: { labels: Rows.Label[] }): string {
  return JSON.stringify(labels.map(({ value }) => value));
}

/**
 * The latest runs of a thread that served the same end user, oldest first. Programs reuse ids such as "default", so a
 * run that names no end user is joined to others only where no run of the thread names one.
 */
async function runsOfThread({ row: { project, thread, key } }: OpenedRun): Promise<OpenedRun[] | null> {
  if (thread === null) return null;
  const db = await database();
  const own = await db.run.findUnique({ where: { key }, select: END_USERS });
  if (own === null) return null;
  const [first] = own.labels;
  const { where: isEndUser } = END_USERS.labels;
  if (first === undefined && (await db.run.count({ where: { project, thread, labels: { some: isEndUser } } })) > 0)
    return null;

  const labels = first && { some: { kind: first.kind, value: first.value } };
  const rows = await db.run.findMany({
    // A run that another one started was asked by an agent, and not by the user.
    where: { project, thread, hidden: false, labels, OR: [{ key }, { parentRun: null, isOther: false }] },
    include: { ...WITH_PARTS, ...END_USERS },
    orderBy: [{ listedAt: "desc" }, { key: "desc" }],
    take: MAX_RUNS + 1,
  });
  return rows
    .filter((row) => endUsersOf(row) === endUsersOf(own))
    .map((row) => cutRun(row, row.partRows, "bodies"))
    .reverse();
}

async function openOwn(viewer: Viewer, name: RunName): Promise<OpenedRun> {
  if (viewer.kind !== "link" || viewer.view === "run") return openRun(viewer, name, "bodies");
  if ((await levelOfLink(viewer, name)) !== "bodies") throw runNotFound();
  const run = await findRunFor(viewer, name);
  noteRead(viewer, name, "bodies", "read");
  return cutRun(run, run.partRows, "bodies");
}

/** The runs whose conversation the viewer may read, at `bodies`. Only their turns may be passed on. */
export async function openSpoken(
  viewer: Viewer,
  name: RunName,
  wholeThread: boolean,
): Promise<{ runs: OpenedRun[]; truncated: boolean }> {
  const isLink = viewer.kind === "link";
  if (isLink && wholeThread && viewer.view !== "thread") throw beyondLink();
  const own = await openOwn(viewer, name);
  const thread = (isLink ? viewer.view === "thread" : wholeThread) ? await runsOfThread(own) : null;
  if (thread === null) return { runs: [own], truncated: false };

  const levelOn = await levelsOnRuns(viewer);
  const runs = thread.slice(-MAX_RUNS).filter(({ row }) => isLink || levelOn(row) === "bodies");
  noteListing(
    viewer,
    "run.list",
    runs.filter(({ row }) => row.key !== own.row.key).map(({ view }) => view),
  );
  return { runs, truncated: runs.length < thread.length };
}
