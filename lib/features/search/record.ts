// A run as one line for an evaluation tool: its row in the list, what it was asked and replied, and what was said of it.
import type { Viewer } from "../../access/viewer";
import { isRefusal } from "../../errors/refusal";
import { reaches } from "../../levels/level";
import { notesAt, scoresAt } from "../../reader/annotations/read";
import { inputTextOf, readExchanges } from "../../reader/exchanges";
import { openRun } from "../../reader/open-run";
import type { ListedRun } from "../../reader/run-view";
import { verifyRun } from "../../reader/tree";

interface Words {
  input: string | null;
  answer: string | null;
}

/** Of its last exchange. A run that does not verify, or has gone meanwhile, gives none. */
async function wordsOf(viewer: Viewer, { project, id }: ListedRun): Promise<Words> {
  try {
    // The list has put this run on the record of reads.
    const run = await openRun(viewer, { project, id }, "bodies", "share");
    await verifyRun(run);
    const last = (await readExchanges(run)).exchanges.at(-1);
    return { input: last ? inputTextOf(last) : null, answer: last?.answer ?? null };
  } catch (error) {
    if (isRefusal(error)) return { input: null, answer: null };
    throw error;
  }
}

export async function recordLineOf(viewer: Viewer, run: ListedRun): Promise<string> {
  const { level, scores: summaries } = run;
  const record = {
    ...run,
    ...(reaches(level, "bodies") && (await wordsOf(viewer, run))),
    scores: summaries?.length ? (await scoresAt(run, level)).scores : summaries,
    notes: (await notesAt(run, level)).notes,
  };
  return `${JSON.stringify(record)}\n`;
}
