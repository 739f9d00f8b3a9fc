import { noteRead } from "../access/note-reads";
import { levelOnRun, levelToShow } from "../access/levels";
import type { Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import { Refusal } from "../errors/refusal";
import type { Level } from "../levels/level";
import { runId, type RunName } from "../evidence/run-id";
import type { Source } from "../sources/source";
import { readParts, type PartRow } from "../store/log/read-parts";
import { submit } from "../store/writer/submit";
import { cutRun, type OpenedRun } from "./cut-run";
import { CLOSED_LABELS, labelLevelsOf } from "./label-levels";

export type { OpenedRun } from "./cut-run";

/** The same for a run that is missing and for one that is someone else's. */
export function runNotFound(): Refusal {
  return new Refusal(
    404,
    "not_found",
    "There is no such run, or you have no access to its project. Check the address, or ask an admin for a level there.",
  );
}

export const NOT_BEGUN = "not_begun";

type FoundRun = Rows.Run & { partRows: PartRow[] };

async function findRun(name: RunName): Promise<FoundRun | null> {
  const db = await database();
  const run = await db.run.findUnique({ where: { project_id: name, hidden: false } });
  return run && { ...run, partRows: await readParts(db, run.key) };
}

/** After an upgrade, a run that someone opens is indexed ahead of its turn. */
async function findIndexedRun(name: RunName): Promise<FoundRun | null> {
  const run = await findRun(name);
  if (!run?.isStale) return run;
  // If its log is out of reach the run still opens, as it is listed, and the upgrade's job reports the cause.
  await submit({ ...name, source: run.source as Source }, { type: "requireIndex" }).catch(() => {});
  return findRun(name);
}

/** The caller has checked the viewer's access. Links go with their run, so the run of one that works is still to come. */
export async function findRunFor(viewer: Viewer, { project, id }: RunName): Promise<FoundRun> {
  const run = runId.safeParse(id).success ? await findIndexedRun({ project, id }) : null;
  if (run !== null) return run;
  const tombstones = (await database()).tombstone;
  if (viewer.kind !== "link" || (await tombstones.count({ where: { project, id } })) > 0) throw runNotFound();
  throw new Refusal(404, NOT_BEGUN, "This link's run has not begun yet. Ask again in a moment.");
}

/** The way in for every read of one run. It goes on the record, unless its purpose shows nothing of the run. */
export async function openRun(
  viewer: Viewer,
  { project, id }: RunName,
  asked?: Level,
  purpose: "read" | "export" | "share" = "read",
): Promise<OpenedRun> {
  const own = await levelOnRun(viewer, { project, id });
  if (own === null) throw runNotFound();
  const { partRows, ...row } = await findRunFor(viewer, { project, id });
  const level = levelToShow(own, asked);
  if (purpose !== "share") noteRead(viewer, { project, id }, level, purpose);
  return cutRun(row, partRows, level, viewer.kind === "link" ? CLOSED_LABELS : await labelLevelsOf(project));
}
