// Flags are labels, so that the list finds them as it finds any other. Unlike the others they can be taken back.
import type { Rows, Tx } from "../../db/client";
import { inBatches, join, query, sql, upsertRows } from "../../db/sql";
import type { Summary } from "../../outline/summary";
import { FLAG_LEVELS } from "../../outline/triage/flags";
import { flaggedSteps } from "./run-triage";

export interface FlaggedRun extends Pick<Rows.Run, "key" | "project" | "status"> {
  summary: Summary;
  /** False where the run cannot have had flags before. */
  wasCompleted: boolean;
}

export async function storeFlags(tx: Tx, runs: readonly FlaggedRun[]): Promise<void> {
  const changed = runs.flatMap(({ key, wasCompleted }) => (wasCompleted ? key : []));
  for (const keys of inBatches(changed, 5000))
    await query(tx, sql`DELETE FROM "Label" WHERE "runKey" IN (${join(keys)}) AND "kind" IN ('flag', 'hidden flag')`);
  const rows = runs.flatMap(({ key: runKey, project, status, summary }) =>
    flaggedSteps(status, summary, "bodies").map(([value]) => {
      return { runKey, project, kind: FLAG_LEVELS[value] === "names" ? "flag" : "hidden flag", value };
    }),
  );
  await upsertRows(tx, "Label", ["runKey", "kind", "value"], rows, ["project"]);
}
