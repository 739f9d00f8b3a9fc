// What follows from the runs that a commit has stored: their flags, their problems, and a look by the alerts.
import type { Rows, Tx } from "../../db/client";
import { checkAlertsFor, isImported } from "../../index/problems/alert-checks";
import { storeFlags } from "../../index/problems/flag-labels";
import { countProblems } from "../../index/problems/occurrences";
import type { RunDraft } from "../draft/draft";

interface StoredRun {
  draft: RunDraft;
  runKey: number;
  row: Pick<Rows.Run, "status" | "problem">;
}

/** A reindex or a new price is no news of a run, and nor is a seal that changes nothing. */
function hasNews({ draft, row }: StoredRun): boolean {
  const isAsBefore = row.status === draft.stored?.status && row.problem === draft.stored.problem;
  if (draft.isSettled && draft.added.size === 1 && isAsBefore) return false;
  const hasStalled = row.status === "stalled" && draft.stored?.status === "running";
  return !draft.isCopy && !isImported(draft) && row.status !== "running" && (draft.added.size > 0 || hasStalled);
}

function keysOf(runs: readonly StoredRun[]): number[] {
  return runs.map(({ runKey }) => runKey);
}

export async function storeTriage(tx: Tx, runs: readonly StoredRun[]): Promise<void> {
  const changed = runs.filter(({ draft }) => draft.isListChanged);
  await storeFlags(
    tx,
    changed.map(({ draft: { target, summary, stored }, runKey: key, row: { status } }) => {
      return { key, project: target.project, status, summary, wasCompleted: stored?.status === "completed" };
    }),
  );
  const failed = runs.filter(({ draft, row }) => row.problem ?? draft.stored?.problem);
  await countProblems(tx, keysOf(failed), keysOf(failed.filter(({ draft }) => isImported(draft))));
  await checkAlertsFor(tx, keysOf(runs.filter(hasNews)));
}
