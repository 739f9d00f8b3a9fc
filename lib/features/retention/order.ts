// What the jobs that delete and erase runs have in common.
import type { Actor } from "../../access/audit-log";
import type { Tx } from "../../db/client";
import type { CurrentRun } from "../../store/erasure/current-runs";
import { withoutKept } from "../../store/removal/annotations";

/** It names no end user and no tag, since every admin reads the audit log and the list of jobs. */
export interface Order {
  actor: Actor;
  /** What the audit log says after the count, and the run's id if one was asked for. */
  wording: string;
  subject?: string;
  targets: { project: string; keys: number[] }[];
  /** A run that has been heard from since this time is not old after all. */
  heardBefore?: number;
  isRetention?: true;
}

export interface RemovalResult {
  /** Each project's entry in the audit log. */
  entries: { project: string; id: number; runs: number }[];
  scrubJob?: string;
}

export async function stillChosen(tx: Tx, order: Order, project: string, runs: CurrentRun[]): Promise<CurrentRun[]> {
  const old = runs.filter(({ heardAt }) => heardAt < (order.heardBefore ?? Infinity));
  return order.isRetention ? withoutKept(tx, project, old) : old;
}

/**
 * Each commit brings one entry up to date, so the record is true wherever the work is cut short. `of` is the project's
 * runs in the order, or null in its last commit.
 */
export async function recordRemoval(
  tx: Tx,
  action: "runs.delete" | "runs.erase",
  order: Order,
  { project, of }: { project: string; of: number | null },
  entries: RemovalResult["entries"],
  more: number,
): Promise<RemovalResult["entries"]> {
  const before = entries.find((entry) => entry.project === project);
  const runs = (before?.runs ?? 0) + more;
  if (runs === 0) return entries;
  const detail =
    of === null ? `${runs} ${runs === 1 ? "run" : "runs"}${order.wording}` : `${runs} of ${of} runs so far`;
  const data = { ...order.actor, action, project, subject: order.subject, detail };
  const { id } = await (before
    ? tx.auditEntry.update({ where: { id: before.id }, data })
    : tx.auditEntry.create({ data }));
  return [...entries.filter((entry) => entry !== before), { project, id, runs }];
}
