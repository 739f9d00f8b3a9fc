// What is said of a run is kept as the run's own words are.
import type { Rows, Tx } from "../../db/client";
import { storable } from "../../db/sql";
import type { RunName } from "../../evidence/run-id";
import { isLevel, lowerOf, type Level } from "../../levels/level";
import { maskText } from "../../masking/text";
import type { Secrets } from "../../site/secrets";
import { isShownStepId, keptStepId, type KeptRun } from "../draft/step-hashes";
import { keepingOf } from "../keeping/keeping";
import { isRowByPlace } from "../log/row-by-place";

/** The runs must be locked, so that an erasure comes wholly before or after. They need not have come yet. */
export async function keptRuns(
  tx: Tx,
  secrets: Secrets,
  project: string,
  ids: string[],
): Promise<(id: string) => KeptRun> {
  const keeping = await keepingOf(tx, project);
  const runs = await tx.run.findMany({ where: { project, id: { in: ids } }, select: { id: true, storedLevel: true } });
  return (id) => {
    const stored = runs.find((run) => run.id === id)?.storedLevel;
    const level = lowerOf(keeping.level, isLevel(stored) ? stored : "bodies") as Level;
    return { level, keeping, secrets, target: { project, id } };
  };
}

/** Whether `names` has a row by this very id, which a mask that came after the step does not change. */
export async function isRowAtNames(db: Tx, run: RunName, id: string): Promise<boolean> {
  if (!isShownStepId(id)) return isRowByPlace(db, run, id);
  return (await db.step.count({ where: { id, run: { project: run.project, id: run.id } } })) > 0;
}

async function keptRowId(tx: Tx, run: KeptRun, step: string): Promise<string> {
  const kept = keptStepId(run, step);
  return kept !== step && (await isRowAtNames(tx, run.target, step)) ? step : kept;
}

export async function keptScore(tx: Tx, run: KeptRun, score: Rows.Score): Promise<Rows.Score> {
  const masked = (text: string): string => run.keeping.masker?.text(text) ?? text;
  const words = (text: string | null): string | null => (text !== null && run.level === "bodies" ? masked(text) : null);
  const { step, name, label, comment } = score;
  return {
    ...score,
    step: step && (await keptRowId(tx, run, step)),
    name: masked(name),
    label: words(label),
    comment: words(comment),
  };
}

/** The id by which a note or a link names a step. */
export async function keptStep(tx: Tx, secrets: Secrets, { project, id }: RunName, step: string): Promise<string> {
  const runOf = await keptRuns(tx, secrets, project, [id]);
  return storable(maskText(await keptRowId(tx, runOf(id), step)));
}
