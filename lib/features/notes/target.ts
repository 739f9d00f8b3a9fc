import { requireUser, type UserViewer, type Viewer } from "../../access/viewer";
import { database, type Tx } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { runTopic } from "../../db/topics";
import { Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import { reaches, type Level } from "../../levels/level";
import { hasStep } from "../../reader/has-step";
import { openRun, runNotFound, type OpenedRun } from "../../reader/open-run";
import { lockRuns } from "../../store/draft/lock";
import { isMaskedStepId, isShownStepId } from "../../store/draft/step-hashes";
import { keepingOf } from "../../store/keeping/keeping";
import { isRowAtNames, keptStep } from "../../store/scores/kept";

/** Someone who is about to say something of a run, and their level on it. */
export interface Writer extends UserViewer {
  level: Level;
  run: OpenedRun;
}

async function isHiddenStep({ row }: OpenedRun, step: string): Promise<boolean> {
  const db = await database();
  if (await isRowAtNames(db, row, step)) return false;
  return !isShownStepId(step) || isMaskedStepId(await keepingOf(db, row.project), step);
}

export async function writerOn(viewer: Viewer, name: RunName, step?: string | null): Promise<Writer> {
  const user = requireUser(viewer);
  const run = await openRun(user, name, undefined, "share");
  const { level } = run;
  // The reply would give such an id's hash, and so confirm a guess at a hidden one.
  if (step && !reaches(level, "bodies") && (await isHiddenStep(run, step)))
    throw new Refusal(404, "no_such_step", "No step has such an id at your level. Take a step's id from the outline.");
  return { ...user, level, run };
}

/** For a note, whose author sees the step. A score may come before its step. */
export async function requireStep({ run }: Writer, step: string): Promise<void> {
  const kept = await keptStep(await database(), await siteSecrets(), run.row, step);
  if (await hasStep(run, [step, kept])) return;
  throw new Refusal(404, "no_such_step", "This run has no such step. Take a step's id from the outline.");
}

/** Call it first in a commit that adds to a run, so that a deletion leaves nothing behind. */
export async function holdRun(tx: Tx, { project, id }: RunName): Promise<void> {
  await lockRuns(tx, [runTopic({ project, id })]);
  if ((await tx.tombstone.count({ where: { project, id } })) > 0) throw runNotFound();
}

/** Such a note may quote what was erased or not stored. A lower level is its author's choice, since more people read it. */
export async function requireBodiesKept(tx: Tx, { project, id }: RunName): Promise<void> {
  if ((await tx.run.count({ where: { project, id, storedLevel: { not: null } } })) === 0) return;
  const message = "This run keeps no bodies, so it takes no note at that level. Choose usage or names.";
  throw new Refusal(409, "bodies_not_kept", message);
}
