import { inBatches } from "../../db/sql";
import { isRefusal } from "../../errors/refusal";
import { sizeOf } from "../../json/size";
import { isStep } from "../../sources/files/item";
import { parseImport, type RunItems, type StoredRun } from "../../sources/files/request";
import { TRAITS } from "../../sources/source";
import type { RunTarget } from "../draft/draft";
import { storeImportedScores } from "../scores/imported";
import { commitEvents, enqueue } from "../writer/queue";
import { BYTES_PER_EVENT } from "../writer/turns";

const ONLY_SCORES = "None of its steps has been imported. Its scores are kept, and show once they are.";

async function appendToRun(target: RunTarget, { items, faults }: RunItems): Promise<StoredRun> {
  const run: StoredRun = { id: target.id, changed: false, sealed: false, faults };
  const steps = items.filter((item) => isStep(item) || item.phase === "amendment");
  const slices = steps.length === 0 ? [[]] : inBatches(steps, commitEvents());
  try {
    for (const slice of slices) {
      const isAllSent = slice === slices.at(-1) && items.some(({ phase }) => phase === "settle");
      const size = Math.max(1, slice.length, Math.ceil(sizeOf(slice) / BYTES_PER_EVENT));
      const stored = await enqueue(target, { type: "imported", steps: slice, isAllSent }, { size });
      Object.assign(run, { changed: run.changed || stored.changed, sealed: stored.sealed });
      faults.push(...stored.faults);
      if (isAllSent && stored.isEmpty && faults.length === 0) run.refused = ONLY_SCORES;
      // Steps that lack their parents are sought among the committed ones, which takes one more round.
      if (isAllSent && !stored.sealed && slice.length > 0 && TRAITS[target.source].mayLackRoot) slices.push([]);
    }
  } catch (error) {
    if (!isRefusal(error) || error.status >= 500) throw error;
    run.refused = error.message;
  }
  return run;
}

/** Stores what a reader of files sends. A run that is refused does not hold up the others. */
export async function appendImport(project: string, body: Uint8Array): Promise<StoredRun[]> {
  const { source, runs } = parseImport(new TextDecoder().decode(body));
  const stored = await Promise.all(Array.from(runs, ([id, items]) => appendToRun({ project, id, source }, items)));
  const scores = [...runs.values()].flatMap(({ items }) => items.filter((item) => item.phase === "score"));
  const scored = await storeImportedScores(project, scores);
  return stored.map((run) => ({ ...run, changed: run.changed || scored.has(run.id) }));
}
