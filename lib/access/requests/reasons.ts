// A request's reason often names the customer, and stands in the request and in its entry of the audit log.
import type { Tx } from "../../db/client";
import type { Act } from "../audit-log";
import { requestAct } from "./decide";
import type { RequestRow } from "./read";

const BEFORE_REASON = ", since: ";
const REASON = new RegExp(String.raw`(?<=${BEFORE_REASON}).*(?= \([\w-]+\)$)`, "s");
const ERASED = "[reason erased]";

export function askingAct(row: RequestRow): Act {
  return requestAct("create", row, BEFORE_REASON + row.reason);
}

/**
 * For every deletion and erasure, also by age: once a run is gone, nothing says whom its reasons were about. Who asked
 * for what, and when, stays on the record.
 */
export async function eraseReasons(tx: Tx, project: string, runIds: string[]): Promise<void> {
  const runs = { in: runIds };
  const asked = await tx.auditEntry.findMany({ where: { project, subject: runs, action: "request.create" } });
  if (asked.length === 0) return;
  for (const { id, detail } of asked)
    await tx.auditEntry.update({ where: { id }, data: { detail: detail?.replace(REASON, ERASED) } });
  await tx.accessRequest.updateMany({
    where: { projectName: project, runId: runs },
    data: { reason: ERASED },
  });
}
