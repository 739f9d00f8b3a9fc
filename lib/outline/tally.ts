import type { CallUsage, StepEvent } from "./step-event";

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
  /** A model call below this step reported tokens, so any of its own are a repeat. */
  usageBelow: boolean;
}

export interface TallyListener<Usage extends CallUsage> {
  /** A step's tokens begin to count (1), or stop counting (-1) now that a call below it is known. */
  counted(usage: Usage, sign: 1 | -1): void;
  changed?(step: TalliedStep<Usage>): void;
}

/** False for a parent that others name but that has not arrived. */
export function hasArrived(step: TalliedStep): boolean {
  return step.startAt !== null || step.endAt !== null;
}

/**
 * Counts steps and tokens, with the same result whatever order the steps arrive in. `steps` need hold only the steps
 * that are added and their ancestors, which lets the index count on without reading a long run again.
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
    if (usage !== null) {
      step.usage = usage;
      if (!step.usageBelow) this.listener.counted(usage, 1);
    }
    this.listener.changed?.(step);
    if (step.usage !== null || step.usageBelow) this.markAncestors(step);
    return { step, isNew: !hadArrived && hasArrived(step) };
  }

  // provrun does not rule out repeated ids, and a second end under one id is another step.
  private idOf({ spanId, phase }: StepEvent, position: number): string {
    const isRepeat = spanId !== null && phase === "end" && (this.steps.get(spanId)?.endAt ?? null) !== null;
    return spanId === null || isRepeat ? `#${position}` : spanId;
  }

  private stepFor(id: string): TalliedStep<Usage> {
    let step = this.steps.get(id);
    if (step === undefined) {
      step = { id, parentId: null, startAt: null, endAt: null, amendedAt: null, usage: null, usageBelow: false };
      this.steps.set(id, step);
    }
    return step;
  }

  private markAncestors(from: TalliedStep<Usage>): void {
    for (let { parentId } = from; parentId !== null;) {
      const parent = this.stepFor(parentId);
      if (parent.usageBelow) return;
      parent.usageBelow = true;
      if (parent.usage !== null) this.listener.counted(parent.usage, -1);
      this.listener.changed?.(parent);
      parentId = parent.parentId;
    }
  }
}
