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

/** An export's run is judged by the first step of it that is read, since the export is never held whole. */
export function itemFilter({ since, cwd }: FileSelection): (item: Item) => boolean {
  if (cwd !== undefined || since === undefined) return () => cwd === undefined;
  const verdicts = new Map<string, boolean>();
  return (item) => {
    if (!verdicts.has(item.runId) && isStep(item))
      verdicts.set(item.runId, (item.step.endedAt ?? item.step.startedAt ?? Infinity) >= since * 1000);
    return verdicts.get(item.runId) ?? false;
  };
}

/** provrun's folders are sent as they are, unread, so a selection leaves them all out. */
export function narrows({ since, cwd }: FileSelection): boolean {
  return since !== undefined || cwd !== undefined;
}
