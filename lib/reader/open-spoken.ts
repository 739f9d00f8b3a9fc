// The only way in for a conversation link, which has no level on any run.
import { levelOfLink, levelsOnRuns } from "../access/levels";
import { noteListing, noteRead } from "../access/note-reads";
import { beyondLink, type Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import { siteSecrets } from "../db/site-secrets";
import { labelHash } from "../db/label-hash";
import type { RunName } from "../evidence/run-id";
import { END_USER_KINDS, labelsFinding, USER_HASH } from "../index/labels";
import { holdsMark } from "../masking/marks";
import type { Secrets } from "../site/secrets";
import { readParts } from "../store/log/read-parts";
import { cutRun, type OpenedRun } from "./cut-run";
import { findRunFor, openRun, runNotFound } from "./open-run";

const MAX_RUNS = 200;
const END_USERS = { labels: { where: { kind: { in: END_USER_KINDS } } } };

/** By their hashes, which outlast masking and erasing. A run that has none still has the names as they were sent. */
function endUsersOf({ labels }: { labels: Rows.Label[] }, secrets: Secrets): string {
  const hashes = labels.flatMap(({ kind, value }) => (kind === USER_HASH ? value : []));
  const named = labels.flatMap(({ kind, project, value }) =>
    kind === USER_HASH || (holdsMark(value) && hashes.length > 0) ? [] : labelHash(secrets, project, "user", value),
  );
  return [...new Set([...hashes, ...named])].sort().join();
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

  const secrets = await siteSecrets();
  const same = own.labels.flatMap(({ kind, value }) =>
    kind === USER_HASH ? { kind, value } : labelsFinding(secrets, project, "user", value),
  );
  const labels = first && { some: { OR: same } };
  const rows = await db.run.findMany({
    // A run that another one started was asked by an agent, and not by the user.
    where: { project, thread, hidden: false, labels, OR: [{ key }, { parentRun: null, isOther: false }] },
    include: END_USERS,
    orderBy: [{ listedAt: "desc" }, { key: "desc" }],
    take: MAX_RUNS + 1,
  });
  const runs: OpenedRun[] = [];
  for (const row of rows.filter((each) => endUsersOf(each, secrets) === endUsersOf(own, secrets)).reverse())
    runs.push(cutRun(row, await readParts(db, row.key), "bodies"));
  return runs;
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
): Promise<{ own: OpenedRun; runs: OpenedRun[]; truncated: boolean }> {
  const isLink = viewer.kind === "link";
  if (isLink && wholeThread && viewer.view !== "thread") throw beyondLink();
  const own = await openOwn(viewer, name);
  const thread = (isLink ? viewer.view === "thread" : wholeThread) ? await runsOfThread(own) : null;
  if (thread === null) return { own, runs: [own], truncated: false };

  const levelOn = await levelsOnRuns(viewer);
  const runs = thread.slice(-MAX_RUNS).filter(({ row }) => isLink || levelOn(row) === "bodies");
  noteListing(
    viewer,
    "run.list",
    runs.filter(({ row }) => row.key !== own.row.key).map(({ view }) => view),
  );
  return { own, runs, truncated: runs.length < thread.length };
}
