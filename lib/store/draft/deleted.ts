import type { Tx } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import { runTopic } from "../../db/topics";
import type { RunDraft } from "./draft";

export const RUN_DELETED = "run_deleted";

export function runDeleted({ id }: RunName): Refusal {
  const message = `The run ${id} was deleted from this project on purpose. Give it another id, or send it to another project.`;
  return new Refusal(410, RUN_DELETED, message);
}

/** One query, and none if every run of the commit is stored already. The drafts are keyed by `runTopic`. */
export async function markDeleted(tx: Tx, drafts: ReadonlyMap<string, RunDraft>): Promise<void> {
  const fresh = [...drafts.values()].flatMap(({ stored, target }) => (stored === null ? [target] : []));
  if (fresh.length === 0) return;
  const projects = join([...new Set(fresh.map(({ project }) => project))]);
  const buried = await query<RunName>(
    tx,
    sql`SELECT "project", "id" FROM "Tombstone" WHERE "project" IN (${projects}) AND "id" IN (${join(fresh.map(({ id }) => id))})`,
  );
  for (const name of buried) {
    const draft = drafts.get(runTopic(name));
    if (draft !== undefined) draft.isDeleted = true;
  }
}
