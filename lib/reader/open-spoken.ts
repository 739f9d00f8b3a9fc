// The only way in for a conversation link, which has no level on any run.
import { levelOfLink, levelsOnRuns } from "../access/levels";
import { noteListing, noteRead } from "../access/note-reads";
import { beyondLink, type Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import { siteSecrets } from "../db/site-secrets";
import { labelHash } from "../db/label-hash";
import { query, sql } from "../db/sql";
import type { RunName } from "../evidence/run-id";
import { END_USER_KINDS, labelsFinding, USER_HASH } from "../index/labels";
import { holdsMark } from "../masking/marks";
import type { Secrets } from "../site/secrets";
import { readParts } from "../store/log/read-parts";
import { cutRun, type OpenedRun } from "./cut-run";
import { findRunFor, openRun, runNotFound } from "./open-run";
import { unlabelledResumes } from "./unlabelled-resumes";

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

/** A masked or erased run has only the hash of a name that other runs of its thread may have in full. */
async function labelsOfSame(
  own: readonly Rows.Label[],
  inThread: { project: string; thread: string },
  secrets: Secrets,
): Promise<{ kind: string; value: string }[]> {
  const { project } = inThread;
  const hashes = own.filter(({ kind }) => kind === USER_HASH).map(({ kind, value }) => ({ kind, value }));
  const names = own.filter(({ kind }) => kind !== USER_HASH).map(({ value }) => value);
  if (hashes.length > 0) {
    const db = await database();
    const named = await query<{ value: string }>(
      db,
      sql`SELECT DISTINCT "value" FROM "Label" WHERE "kind" = 'user'
          AND "runKey" IN (SELECT "key" FROM "Run" WHERE "thread" = ${inThread.thread} AND "project" = ${project})`,
    );
    for (const { value } of named) {
      const hash = labelHash(secrets, project, "user", value);
      if (hashes.some((each) => each.value === hash)) names.push(value);
    }
  }
  return [...hashes, ...names.flatMap((name) => labelsFinding(secrets, project, "user", name))];
}

/**
 * The latest runs of a thread that served the same end user, oldest first. Programs reuse ids such as "default", so a
 * run that names no end user is joined to others only where no run of the thread names one, or where it
 * resumes a turn of theirs.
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
  const same = await labelsOfSame(own.labels, { project, thread }, secrets);
  const labels = first && { some: { OR: same } };
  const theirsAlone = { labels: { ...labels, none: { ...isEndUser, NOT: { OR: same } } } };
  const resumes = labels ? await unlabelledResumes({ project, thread }, END_USER_KINDS, theirsAlone) : [];
  const served = labels && { OR: [{ labels }, { key: { in: resumes.slice(-MAX_RUNS) } }] };
  const rows = await db.run.findMany({
    // A run that another one started was asked by an agent, and not by the user.
    where: { project, thread, hidden: false, AND: served, OR: [{ key }, { parentRun: null, isOther: false }] },
    include: END_USERS,
    orderBy: [{ listedAt: "desc" }, { key: "desc" }],
    take: MAX_RUNS + 1,
  });
  const runs: OpenedRun[] = [];
  for (const row of rows.reverse())
    if (resumes.includes(row.key) || endUsersOf(row, secrets) === endUsersOf(own, secrets))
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
): Promise<{ own: OpenedRun; runs: OpenedRun[]; isThread: boolean; truncated: boolean }> {
  const isLink = viewer.kind === "link";
  if (isLink && wholeThread && viewer.view !== "thread") throw beyondLink();
  const own = await openOwn(viewer, name);
  const thread = (isLink ? viewer.view === "thread" : wholeThread) ? await runsOfThread(own) : null;
  if (thread === null) return { own, runs: [own], isThread: false, truncated: false };

  const levelOn = await levelsOnRuns(viewer);
  const runs = thread.slice(-MAX_RUNS).filter(({ row }) => isLink || levelOn(row) === "bodies");
  noteListing(
    viewer,
    "run.list",
    runs.filter(({ row }) => row.key !== own.row.key).map(({ view }) => view),
  );
  return { own, runs, isThread: true, truncated: runs.length < thread.length };
}
