import { sep } from "node:path";
import { isStep, type Item } from "../../../sources/files/item";
import type { LogFile } from "./identify";

/** Narrows which runs are sent. A run is sent whole or not at all. */
export interface FileSelection {
  /** Only runs that were active at or after this time, in milliseconds. */
  since?: number;
  /** Only sessions that began in this folder, or in one below it. The path is absolute. */
  cwd?: string;
}

export function isInFolder({ head }: LogFile, { cwd }: FileSelection): boolean {
  if (cwd === undefined) return true;

  return head.cwd !== undefined && `${head.cwd}${sep}`.startsWith(cwd.endsWith(sep) ? cwd : `${cwd}${sep}`);
}

function timeOf(item: Item): number | undefined {
  if (isStep(item)) return item.step.endedAt ?? item.step.startedAt ?? Infinity;
  return item.phase === "amendment" ? item.time : undefined;
}

/**
 * Gives what to send for each item of an export. A run is judged by the first time of it that is read, since the export
 * is never held whole. What has no time, such as a score, waits for that.
 */
export function itemSelector({ since, cwd }: FileSelection): (item: Item) => Item[] {
  if (cwd !== undefined || since === undefined) return (item) => (cwd === undefined ? [item] : []);
  const verdicts = new Map<string, boolean | Item[]>();
  return (item) => {
    const known = verdicts.get(item.runId) ?? [];
    if (typeof known === "boolean") return known ? [item] : [];
    const time = timeOf(item);
    const verdict = time === undefined ? known : time >= since * 1000;
    known.push(item);
    verdicts.set(item.runId, verdict);
    return verdict === true ? known : [];
  };
}

/** provrun's folders are sent as they are, unread, so a selection leaves them all out. */
export function narrows({ since, cwd }: FileSelection): boolean {
  return since !== undefined || cwd !== undefined;
}
