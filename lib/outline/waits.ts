// Whether a run has paused for someone, and has not gone on.
import { asObject, type Json } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";
import { isDeferral } from "./deferral";
import { laterOf, startOf, toLogTime } from "./log-time";
import type { StepPlace } from "./step-event";
import { answersPause } from "./turn/input";
import { pendingIn } from "./turn/pause";

export interface Waits {
  /** The last time that an event said `waiting`, and its step. */
  wait: [at: string, stepId: string | null] | null;
  /** A deferred call pauses the run only if no model call follows, since a handler may approve it on the spot. */
  deferredAt: string | null;
  lastStartAt: string | null;
  lastCallAt: string | null;
  rootBeganAt: string | null;
  /** When a graph was last given an answer. A program may ask its user and go on, all under one root. */
  answeredAt?: string | null;
}

/** Whether a step's output waits for someone. A log without bodies says so itself. */
export function isPending({ event, data }: ShownEvent, payload: Json | undefined): boolean {
  return event === "span_recorded" && (asObject(data.runglass).pending === true || pendingIn(payload).length > 0);
}

/** A log without bodies says so itself. */
export function isAnswered({ data }: ShownEvent, payload: Json | undefined): boolean {
  return asObject(data.runglass).answered === true || answersPause(payload);
}

export function noteWaits(
  waits: Waits,
  event: ShownEvent,
  payload: Json | undefined,
  step: StepPlace | null,
  isNewStep: boolean,
): void {
  const own = asObject(event.data.runglass);
  const at = toLogTime(event.time) ?? "";
  if (isPending(event, payload) || isDeferral(event)) waits.deferredAt = laterOf(waits.deferredAt, at);
  if (event.event === "model_called") waits.lastCallAt = laterOf(waits.lastCallAt, startOf(event));
  if (isAnswered(event, payload)) waits.answeredAt = laterOf(waits.answeredAt ?? null, startOf(event));

  if (own.waiting === true) {
    if (waits.wait === null || at >= waits.wait[0]) waits.wait = [at, step?.spanId ?? null];
    return;
  }
  if (isNewStep) waits.lastStartAt = laterOf(waits.lastStartAt, startOf(event));
  const hasEnded = step?.phase === "end" && step.spanId !== null && step.spanId === waits.wait?.[1];
  // Events that are sent together without times share one, and then their order has to tell.
  const isNext = isNewStep && waits.rootBeganAt === null && startOf(event) === waits.wait?.[0];
  if (own.waiting === false || hasEnded || isNext) waits.wait = null;
}

/** Under a root the other branches may still go on after a pause, so there only a new root or an answer ends it. */
export function isWaiting({ wait, deferredAt, lastStartAt, lastCallAt, rootBeganAt, answeredAt }: Waits): boolean {
  const isOpen = (at: string): boolean => (answeredAt ?? "") <= at;
  if (wait !== null && (rootBeganAt ?? lastStartAt ?? "") <= wait[0] && isOpen(wait[0])) return true;
  return deferredAt !== null && (laterOf(lastCallAt, rootBeganAt) ?? "") < deferredAt && isOpen(deferredAt);
}
