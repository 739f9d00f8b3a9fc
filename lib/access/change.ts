import { transaction, type Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import type { Viewer } from "./viewer";

export interface AccessChange {
  action: string;
  project?: string;
  subject?: string;
  /** Never run content, and never a secret. */
  detail?: string;
}

/** The one way to change access: it goes on the record, and open streams check themselves again. */
export function changeAccess<Result>(
  actor: Viewer,
  change: AccessChange,
  apply: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  return transaction(async (tx) => {
    // First, so that on PostgreSQL changes wait for one another as they do on SQLite.
    await tx.site.updateMany({ data: { accessRevision: { increment: 1 } } });
    const result = await apply(tx);
    await tx.auditEntry.create({ data: { actor: actor.kind === "user" ? actor.email : "command line", ...change } });
    return result;
  });
}

export function requireAdmin(viewer: Viewer): void {
  if (viewer.kind === "operator" || viewer.admin) return;
  throw new Refusal(403, "admin_only", "Only an admin can do this.");
}
