// Which steps' tokens count. Clients report one call at several depths, twice side by side, or only as an agent's sum.
import { hasCounts, type CallUsage, type StepEvent } from "./step-event";

// These bound the work for a step, whatever a client sends.
const MAX_REPORTS = 16;
const MAX_WAITING = 1000;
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

export interface TallyListener<Usage extends CallUsage> {
  /** A step's tokens begin to count (1), or stop counting (-1) now that they are known to be a repeat. */
  counted(usage: Usage, sign: 1 | -1): void;
  changed?(step: TalliedStep<Usage>): void;
  /** A call has learned its model, and may now have a price. */
  named?(usage: Usage): Usage;
}

/** False for a parent that others name but that has not arrived. */
export function hasArrived(step: TalliedStep): boolean {
  return step.startAt !== null || step.endAt !== null;
}

type Standing<Usage> = Pick<TalliedStep, "usageBelow" | "usageWithin" | "isDuplicate"> & { usage: Usage | null };

function isCovered({ usage, usageBelow, usageWithin }: Standing<CallUsage>): boolean {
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

/**
 * Counts steps and tokens, with the same result whatever order the steps arrive in. `steps` need hold only what an
 * added step can touch, which lets the index count on without reading a long run again.
 */
export class Tally<Usage extends CallUsage = CallUsage> {
  constructor(
    readonly steps: Map<string, TalliedStep<Usage>>,
    private readonly listener: TallyListener<Usage>,
  ) {}

  /** Gives the step that the event at `position` belongs to, and whether that is the first sight of it. */
  add(event: StepEvent, usage: Usage | null, position: number): { step: TalliedStep<Usage>; isNew: boolean } {
    const step = this.stepFor(this.idOf(event, position));
    const hadArrived = hasArrived(step);
    if (event.phase === "start") step.startAt ??= position;
    if (event.phase === "end") step.endAt = position;
    if (event.phase === "amendment") step.amendedAt = position;
    step.parentId ??= event.parentId;
    step.isBoundary ||= event.isBoundary;
    step.model = event.outerModel ?? step.model;
    this.update(step, { usage: usage ?? step.usage });

    this.markAncestors(step);
    if (event.phase === "end") {
      if (usage?.responseHash !== undefined && !usage.isSum) this.addReport(step, usage.responseHash);
      const waiting = step.calls;
      step.calls = null;
      if (waiting !== null) this.lookUp(waiting, step);
      if (isIncomplete(usage) && step.parentId !== null) this.lookUp([step.id], this.stepFor(step.parentId));
    }
    return { step, isNew: !hadArrived && hasArrived(step) };
  }

  // provrun does not rule out repeated ids, and a second end under one id is another step.
  private idOf({ spanId, phase, revises }: StepEvent, position: number): string {
    if (revises && spanId !== null) return spanId;
    const isRepeat = spanId !== null && phase === "end" && (this.steps.get(spanId)?.endAt ?? null) !== null;
    return spanId === null || isRepeat ? `#${position}` : spanId;
  }

  private stepFor(id: string): TalliedStep<Usage> {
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

  private update(step: TalliedStep<Usage>, change: Partial<TalliedStep<Usage>>): void {
    const before = countedUsage(step);
    const after = countedUsage(Object.assign(step, change));
    if (before !== after && before !== null) this.listener.counted(before, -1);
    if (before !== after && after !== null) this.listener.counted(after, 1);
    this.listener.changed?.(step);
  }

  /** A changed report may no longer be the one that counts for its response. */
  private revise(step: TalliedStep<Usage>, usage: Usage | null): void {
    const responseHash = step.usage?.responseHash;
    this.update(step, { usage });
    if (responseHash !== undefined) this.chooseReports(this.stepFor(responseEntry(responseHash)));
  }

  private markAncestors(from: TalliedStep<Usage>): void {
    if (!hasCounts(from.usage) && !from.usageWithin) return;
    for (let step = from; step.parentId !== null;) {
      // A copy, or a report that lacks its cached tokens, gives way to the call around it.
      const isWhole = hasCounts(step.usage) && !step.usage?.omitsCache && !step.usage?.isCopy;
      const isDirect = !step.isBoundary && (step.usageBelow || (isWhole && !step.usage?.isEmbedding));
      step = this.stepFor(step.parentId);
      if (step.usageWithin && (step.usageBelow || !isDirect)) return;
      this.update(step, { usageWithin: true, usageBelow: step.usageBelow || isDirect });
      if (step.usage?.responseHash !== undefined)
        this.chooseReports(this.stepFor(responseEntry(step.usage.responseHash)));
    }
  }

  private addReport(step: TalliedStep<Usage>, responseHash: string): void {
    const entry = this.stepFor(responseEntry(responseHash));
    this.update(entry, { calls: [...(entry.calls ?? []), step.id].slice(-MAX_REPORTS) });
    this.chooseReports(entry);
  }

  /** Of the reports of one call, the fullest counts. One that only wraps another is out already. */
  private chooseReports({ calls }: TalliedStep<Usage>): void {
    if (calls === null || calls.length < 2) return;
    const chosen: Usage[] = [];
    const reports = calls.map((id) => this.stepFor(id));
    for (const step of reports.sort(
      (left, right) => detailOf(right) - detailOf(left) || (left.id < right.id ? -1 : 1),
    )) {
      const usage = isCovered(step) ? null : step.usage;
      const isDuplicate = usage !== null && chosen.some((other) => isSameCall(usage, other));
      if (usage !== null && !isDuplicate) chosen.push(usage);
      if (isDuplicate !== step.isDuplicate) this.update(step, { isDuplicate });
    }
  }

  /** Carries copies, embeddings and calls that lack a model or counts upwards, as far as the nearest agent or tool. */
  private lookUp(ids: string[], from: TalliedStep<Usage>): void {
    let above = from;
    for (let depth = 0; depth < MAX_LOOKUP_DEPTH; depth++) {
      if (above.endAt === null) {
        if ((above.calls?.length ?? 0) < MAX_WAITING) this.update(above, { calls: [...(above.calls ?? []), ...ids] });
        return;
      }
      const giver = above;
      ids = ids.filter((id) => !this.complete(this.stepFor(id), giver));
      if (ids.length === 0 || above.isBoundary || above.parentId === null) return;
      above = this.stepFor(above.parentId);
    }
  }

  /** Settles which of a copy and the step directly around it counts. */
  private settleCopy(copy: TalliedStep<Usage>, own: Usage, parent: TalliedStep<Usage>): void {
    const { usage } = parent;
    if (usage === null) return;
    const entry = usage.responseHash === undefined ? null : this.stepFor(responseEntry(usage.responseHash));
    // The parent's report is the fuller, with the client's own cost.
    const taken = { ...usage, isSum: undefined, isFloor: undefined, loan: undefined, isCopy: true, during: own.during };

    if (!usage.isSum) {
      if (hasCounts(own) && !hasCounts(usage)) this.revise(parent, { ...usage, isRepeat: true });
      else this.revise(copy, null);
    } else if (entry === null) return;
    else if (hasCounts(own)) {
      if (own.responseHash === usage.responseHash) this.update(copy, { usage: taken });
    } else if (usage.loan === "offered") {
      this.update(parent, { usage: { ...usage, loan: "lent" } });
      this.revise(copy, { ...taken, loan: "taken" });
      this.update(entry, { calls: [...(entry.calls ?? []), copy.id].slice(-MAX_REPORTS) });
    } else if (usage.loan === "lent") {
      const isBorrower = (step: TalliedStep): boolean => step.parentId === parent.id && step.usage?.loan === "taken";
      const borrower = entry.calls?.map((id) => this.stepFor(id)).find(isBorrower);
      if (borrower !== undefined) this.update(borrower, { usage: null });
      this.update(parent, { usage: { ...usage, loan: "kept" } });
    }
    if (entry !== null) this.chooseReports(entry);
  }

  private complete(call: TalliedStep<Usage>, above: TalliedStep<Usage>): boolean {
    const { usage, model } = above;
    if (call.usage?.isCopy && call.parentId === above.id) this.settleCopy(call, call.usage, above);
    if (call.usage === null) return true;
    if (call.usage.isEmbedding && usage !== null && !usage.isSum) {
      if (!usage.isEmbedding) return true;
      if (hasCounts(call.usage)) this.revise(above, { ...usage, isRepeat: true });
    }
    if (call.usage.isCopy && (call.usage.model !== null || !hasCounts(call.usage))) return true;
    if (!hasCounts(call.usage) || call.usage.omitsCache) {
      // The call around it has the counts, so none are missing.
      const isRepeat = hasCounts(usage) && !usage?.isSum;
      if (isRepeat) this.revise(call, { ...call.usage, isRepeat });
      return isRepeat;
    }
    const name = model ?? usage?.model ?? null;
    if (name !== null && call.usage.model === null) {
      const named = { ...call.usage, model: name };
      this.revise(call, this.listener.named?.(named) ?? named);
    }
    // An embedding goes on, since any further one around it is the same call.
    return name !== null && !call.usage.isEmbedding;
  }
}
