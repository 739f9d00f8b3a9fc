import { hasCounts, type CallUsage } from "../step-event";

export const MAX_LOOKUP_DEPTH = 16;

/** The little that must be remembered of a step to count it once. */
export interface TalliedStep<Usage extends CallUsage = CallUsage> {
  id: string;
  parentId: string | null;
  /** Where the step's first start and first end stand among the run's events, counted from 0. */
  startAt: number | null;
  endAt: number | null;
  /** Its latest amendment, which holds all that the earlier ones did. */
  amendedAt: number | null;
  usage: Usage | null;
  /** The model of the calls below it that name none. */
  model: string | null;
  /** An agent or a tool. The calls below it are not those around it. */
  isBoundary: boolean;
  /** A step below it has counts, with no agent or tool between them, and is no embedding. If this is a call, it is the same one. */
  usageBelow: boolean;
  /** A step below it has counts, at any depth. */
  usageWithin: boolean;
  /** Another step has the same response id, and counts instead. */
  isDuplicate: boolean;
  /** Calls below it that wait for its end to learn their model or counts. For a response id, the steps that have it. */
  calls: string[] | null;
}

/** False for a parent that others name but that has not arrived. */
export function hasArrived(step: TalliedStep): boolean {
  return step.startAt !== null || step.endAt !== null;
}

type Standing<Usage> = Pick<TalliedStep, "usageBelow" | "usageWithin" | "isDuplicate"> & { usage: Usage | null };

/** Another step has these counts, so its own do not add to the run's. */
export function isCovered({ usage, usageBelow, usageWithin }: Standing<CallUsage>): boolean {
  if (usage?.isRepeat || usage?.loan === "lent") return true;
  return usage?.isSum && usage.loan === undefined ? usageWithin : usageBelow;
}

/** The step's usage, if it adds to the run's. */
export function countedUsage<Usage extends CallUsage>(step: Standing<Usage>): Usage | null {
  return step.isDuplicate || isCovered(step) ? null : step.usage;
}

/** The steps that share a response id are listed in an entry of their own, which never arrives. */
export function responseEntry(responseHash: string): string {
  return `#response ${responseHash}`;
}

export function isIncomplete(usage: CallUsage | null): boolean {
  if (usage === null || usage.isSum) return false;
  if (usage.isCopy || usage.isEmbedding) return true;
  return usage.model === null || !hasCounts(usage) || usage.omitsCache === true;
}
