// Which of a trace's observations tells how it ended. They come in any order, and only three are kept.
import type { Micros, SourceStep } from "../../fact";

// Langfuse keeps times to the millisecond.
const ROUNDING_MICROS = 1000;

type Outcome = Pick<SourceStep, "error" | "hidesFailure" | "mayBeStopped">;

interface Placed extends Pick<SourceStep, "id" | "parentId"> {
  outcome: Outcome | undefined;
  start: Micros;
  end: Micros;
  isCall: boolean;
}

function isAround(outer: Placed, inner: Placed): boolean {
  if (outer.id === inner.parentId || inner.id === outer.parentId) return outer.id === inner.parentId;
  return outer.start <= inner.start && outer.end >= inner.end;
}

export class TopObservation {
  /** Of those that are known to have none above them, the one that ended last. */
  private stated: Placed | undefined;
  private first: Placed | undefined;
  private last: Placed | undefined;

  add(observation: SourceStep, isTop: boolean): void {
    const { id, parentId, error, hidesFailure, mayBeStopped, kind, startedAt = 0, endedAt = 0 } = observation;
    const outcome = hidesFailure ? { error, hidesFailure, mayBeStopped } : error === undefined ? undefined : { error };
    const step = { id, parentId, outcome, start: startedAt, end: endedAt, isCall: !["agent", "chain"].includes(kind) };
    const { stated, first = step, last = step } = this;
    if (isTop && step.end >= (stated?.end ?? 0)) this.stated = step;
    this.first = isAround(step, first) || (step.start < first.start && !isAround(first, step)) ? step : first;
    this.last = isAround(step, last) || (step.end > last.end && !isAround(last, step)) ? step : last;
  }

  /**
   * A parent that the export lacks is in another service, or was left out by a filter. It was left out if the trace
   * began earlier. Where that is not known, a mere call is not taken for the top.
   */
  outcomeOf(traceBeganAt: Micros | undefined): Outcome | undefined {
    const { stated, first, last } = this;
    if (stated !== undefined || first === undefined) return stated?.outcome;
    if (traceBeganAt === undefined ? first.isCall : first.start > traceBeganAt + ROUNDING_MICROS) return undefined;
    return (last?.parentId === first.parentId ? last : first)?.outcome;
  }
}
