import { transaction, type Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { actorOf, record, type Act, type Actor } from "./audit-log";
import { isAdmin, type Viewer } from "./viewer";

/** Tells the open streams of every process to check their access again. */
export async function raiseRevision(tx: Tx): Promise<void> {
  await tx.site.updateMany({ data: { accessRevision: { increment: 1 } } });
}

/** Call it in each commit that deletes runs: open pages then read what they show again, and downloads check theirs. */
export async function noteDeletion(tx: Tx, project: string): Promise<void> {
  await raiseRevision(tx);
  await tx.project.updateMany({ where: { name: project }, data: { deletions: { increment: 1 } } });
}

/**
 * The one way to change access: it goes on the record, and open streams check themselves again. Where the entries
 * depend on what was found, `change` makes them from the result.
 */
export function changeAccess<Result>(
  actor: Viewer | Actor,
  change: Act | ((result: Result) => Act | Act[]),
  apply: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  return transaction(async (tx) => {
    // First, so that on PostgreSQL changes wait for one another as they do on SQLite.
    await raiseRevision(tx);
    const result = await apply(tx);
    await record(
      tx,
      "kind" in actor ? actorOf(actor) : actor,
      [typeof change === "function" ? change(result) : change].flat(),
    );
    return result;
  });
}

export function requireAdmin(viewer: Viewer): void {
  if (!isAdmin(viewer)) throw new Refusal(403, "admin_only", "Only an admin can do this.");
}
