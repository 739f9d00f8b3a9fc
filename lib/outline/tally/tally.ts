// Which steps' tokens count. Clients report one call at several depths, twice side by side, or only as an agent's sum.
import { hasCounts, type CallUsage, type StepEvent } from "../step-event";
import { Ledger, type TallyListener } from "./ledger";
import { settleCopy } from "./lite-llm";
import { hasArrived, isIncomplete, MAX_LOOKUP_DEPTH, type TalliedStep } from "./tallied-step";

// This bounds the work for a step, whatever a client sends.
const MAX_WAITING = 1000;

/**
 * Counts steps and tokens, with the same result whatever order the steps arrive in. `steps` need hold only what an
 * added step can touch, which lets the index count on without reading a long run again.
 */
export class Tally<Usage extends CallUsage = CallUsage> {
  private readonly ledger: Ledger<Usage>;

  constructor(
    readonly steps: Map<string, TalliedStep<Usage>>,
    private readonly listener: TallyListener<Usage>,
  ) {
    this.ledger = new Ledger(steps, listener);
  }

  /** Gives the step that the event at `position` belongs to, and whether that is the first sight of it. */
  add(event: StepEvent, usage: Usage | null, position: number): { step: TalliedStep<Usage>; isNew: boolean } {
    const step = this.ledger.stepFor(this.idOf(event, position));
    const hadArrived = hasArrived(step);
    if (event.phase === "start") step.startAt ??= position;
    if (event.phase === "end") step.endAt = position;
    if (event.phase === "amendment") step.amendedAt = position;
    step.parentId ??= event.parentId;
    step.isBoundary ||= event.isBoundary;
    step.model = event.outerModel ?? step.model;
    this.ledger.update(step, { usage: usage ?? step.usage });

    this.markAncestors(step);
    if (event.phase === "end") {
      if (usage?.responseHash !== undefined && !usage.isSum) this.ledger.addReport(step, usage.responseHash);
      const waiting = step.calls;
      step.calls = null;
      if (waiting !== null) this.lookUp(waiting, step);
      if (isIncomplete(usage) && step.parentId !== null) this.lookUp([step.id], this.ledger.stepFor(step.parentId));
    }
    return { step, isNew: !hadArrived && hasArrived(step) };
  }

  // provrun does not rule out repeated ids, and a second end under one id is another step.
  private idOf({ spanId, phase, revises }: StepEvent, position: number): string {
    if (revises && spanId !== null) return spanId;
    const isRepeat = spanId !== null && phase === "end" && (this.steps.get(spanId)?.endAt ?? null) !== null;
    return spanId === null || isRepeat ? `#${position}` : spanId;
  }

  private markAncestors(from: TalliedStep<Usage>): void {
    if (!hasCounts(from.usage) && !from.usageWithin) return;
    for (let step = from; step.parentId !== null;) {
      // A copy, or a report that lacks its cached tokens, gives way to the call around it.
      const isWhole = hasCounts(step.usage) && !step.usage?.omitsCache && !step.usage?.isCopy;
      const isDirect = !step.isBoundary && (step.usageBelow || (isWhole && !step.usage?.isEmbedding));
      step = this.ledger.stepFor(step.parentId);
      if (step.usageWithin && (step.usageBelow || !isDirect)) return;
      this.ledger.update(step, { usageWithin: true, usageBelow: step.usageBelow || isDirect });
      this.ledger.chooseReports(step.usage?.responseHash);
    }
  }

  /** Carries copies, embeddings and calls that lack a model or counts upwards, as far as the nearest agent or tool. */
  private lookUp(ids: string[], from: TalliedStep<Usage>): void {
    let above = from;
    for (let depth = 0; depth < MAX_LOOKUP_DEPTH; depth++) {
      if (above.endAt === null) {
        if ((above.calls?.length ?? 0) < MAX_WAITING)
          this.ledger.update(above, { calls: [...(above.calls ?? []), ...ids] });
        return;
      }
      const giver = above;
      ids = ids.filter((id) => !this.complete(this.ledger.stepFor(id), giver));
      if (ids.length === 0 || above.isBoundary || above.parentId === null) return;
      above = this.ledger.stepFor(above.parentId);
    }
  }

  private complete(call: TalliedStep<Usage>, above: TalliedStep<Usage>): boolean {
    const { usage, model } = above;
    if (call.usage?.isCopy && call.parentId === above.id) settleCopy(this.ledger, call, above);
    if (call.usage === null) return true;
    if (call.usage.isEmbedding && usage !== null && !usage.isSum) {
      if (!usage.isEmbedding) return true;
      if (hasCounts(call.usage)) this.ledger.revise(above, { ...usage, isRepeat: true });
    }
    if (call.usage.isCopy && (call.usage.model !== null || !hasCounts(call.usage))) return true;
    if (!hasCounts(call.usage) || call.usage.omitsCache) {
      // The call around it has the counts, so none are missing.
      const isRepeat = hasCounts(usage) && !usage?.isSum;
      if (isRepeat) this.ledger.revise(call, { ...call.usage, isRepeat });
      return isRepeat;
    }
    const name = model ?? usage?.model ?? null;
    if (name !== null && call.usage.model === null) {
      const named = { ...call.usage, model: name };
      this.ledger.revise(call, this.listener.named?.(named) ?? named);
    }
    // An embedding goes on, since any further one around it is the same call.
    return name !== null && !call.usage.isEmbedding;
  }
}
