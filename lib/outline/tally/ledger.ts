import { hasCounts, type CallUsage } from "../step-event";
import { countedUsage, isCovered, responseEntry, type TalliedStep } from "./tallied-step";

// This bounds the work for a step, whatever a client sends.
const MAX_REPORTS = 16;

export interface TallyListener<Usage extends CallUsage> {
  /** A step's tokens begin to count (1), or stop counting (-1) now that they are known to be a repeat. */
  counted(usage: Usage, sign: 1 | -1): void;
  changed?(step: TalliedStep<Usage>): void;
  /** A call has learned its model, and may now have a price. */
  named?(usage: Usage): Usage;
}

/** Local servers and test doubles reuse ids, so two reports must also overlap in time and agree on a count. */
function isSameCall(left: CallUsage, right: CallUsage): boolean {
  const [[leftFrom, leftTo] = [0, 0], [rightFrom, rightTo] = [0, 0]] = [left.during, right.during];
  const overlaps = (leftFrom < rightTo && rightFrom < leftTo) || (leftFrom === rightFrom && leftTo === rightTo);
  return (
    overlaps && (left.input === right.input || left.output === right.output || !hasCounts(left) || !hasCounts(right))
  );
}

function detailOf({ usage }: TalliedStep): number {
  const facts = Object.entries(usage ?? {}).filter(([key, value]) => (value ?? null) !== null && key !== "cost");
  return hasCounts(usage) ? facts.length : 0;
}

/** Every change to a step goes through here, so that the listener's sums follow it and each response counts once. */
export class Ledger<Usage extends CallUsage> {
  constructor(
    private readonly steps: Map<string, TalliedStep<Usage>>,
    private readonly listener: TallyListener<Usage>,
  ) {}

  stepFor(id: string): TalliedStep<Usage> {
    let step = this.steps.get(id);
    if (step === undefined) {
      step = {
        id,
        parentId: null,
        startAt: null,
        endAt: null,
        amendedAt: null,
        usage: null,
        model: null,
        isBoundary: false,
        usageBelow: false,
        usageWithin: false,
        isDuplicate: false,
        calls: null,
      };
      this.steps.set(id, step);
    }
    return step;
  }

  update(step: TalliedStep<Usage>, change: Partial<TalliedStep<Usage>>): void {
    const before = countedUsage(step);
    const after = countedUsage(Object.assign(step, change));
    if (before !== after && before !== null) this.listener.counted(before, -1);
    if (before !== after && after !== null) this.listener.counted(after, 1);
    this.listener.changed?.(step);
  }

  /** A changed report may no longer be the one that counts for its response. */
  revise(step: TalliedStep<Usage>, usage: Usage | null): void {
    const responseHash = step.usage?.responseHash;
    this.update(step, { usage });
    this.chooseReports(responseHash);
  }

  addReport(step: TalliedStep<Usage>, responseHash: string): void {
    const entry = this.stepFor(responseEntry(responseHash));
    this.update(entry, { calls: [...(entry.calls ?? []), step.id].slice(-MAX_REPORTS) });
    this.chooseReports(responseHash);
  }

  reportsOf(responseHash: string): TalliedStep<Usage>[] {
    return this.stepFor(responseEntry(responseHash)).calls?.map((id) => this.stepFor(id)) ?? [];
  }

  /** Of the reports of one call, the fullest counts. One that only wraps another is out already. */
  chooseReports(responseHash: string | undefined): void {
    const reports = responseHash === undefined ? [] : this.reportsOf(responseHash);
    if (reports.length < 2) return;
    const chosen: Usage[] = [];
    for (const step of reports.sort(
      (left, right) => detailOf(right) - detailOf(left) || (left.id < right.id ? -1 : 1),
    )) {
      const usage = isCovered(step) ? null : step.usage;
      const isDuplicate = usage !== null && chosen.some((other) => isSameCall(usage, other));
      if (usage !== null && !isDuplicate) chosen.push(usage);
      if (isDuplicate !== step.isDuplicate) this.update(step, { isDuplicate });
    }
  }
}
