import { database } from "../db/client";
import { siteSecrets } from "../db/site-secrets";
import type { RunName } from "../evidence/run-id";
import { reaches, type Level } from "../levels/level";
import { isShownStepId, stepHashOf } from "../store/draft/step-hashes";
import { isRowByPlace } from "../store/log/row-by-place";

/**
 * The id by which a level knows the step that a note, a score or a link names. An id may be content, so none of theirs
 * leaves the server but through this.
 */
export async function stepIdAt(run: RunName, step: string | null | undefined, level: Level): Promise<string | null> {
  if (!step || reaches(level, "bodies") || isShownStepId(step)) return step ?? null;
  if (await isRowByPlace(await database(), run, step)) return step;
  return stepHashOf(await siteSecrets(), run, step) ?? step;
}
