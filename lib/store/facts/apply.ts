// What turning facts into events needs memory for: repeats, joins, and what an earlier step knows.
import { asObject } from "../../json/value";
import type { Amendment, ClosingFact, Fact, OpeningFact, StepFact } from "../../sources/fact";
import { messageOfError } from "../../sources/failure";
import { defined, isEmpty } from "../../sources/fields";
import { eventOf, type SourceEvent } from "../../sources/step-event";
import { isoOf } from "../../sources/time";
import type { EventWithPayload, RunDraft } from "../draft/draft";
import { addEvent } from "../draft/events";
import { amend } from "./amend";
import { askedToolName } from "./tool-name";

function timeOf(micros: number | undefined): string | undefined {
  return micros === undefined ? undefined : isoOf(micros);
}

function openingOf(draft: RunDraft, time: number | undefined, agent: string | undefined): SourceEvent | undefined {
  return draft.exists ? undefined : { type: "run_created", time: timeOf(time), data: defined({ agent }) };
}

function joined(start: EventWithPayload, end: SourceEvent): SourceEvent {
  const runglass = { ...asObject(start.event.data.runglass), ...asObject(end.data.runglass) };
  const payload = { ...asObject(start.payload), ...end.payload };
  return {
    ...end,
    data: { ...start.event.data, ...end.data, runglass },
    payload: isEmpty(payload) ? undefined : payload,
  };
}

/** A whole end says anew how its step came out, as when a log that had stopped goes on. */
function withoutOutcome({ event, payload }: EventWithPayload): EventWithPayload {
  const { error: _error, status: _status, ...data } = event.data;
  const { partial_response: _partial, ...bodies } = asObject(payload);
  return { event: { ...event, data }, payload: bodies };
}

async function applyStep(draft: RunDraft, fact: StepFact): Promise<void> {
  const { phase, step, revises } = fact;
  const { startAt = null, endAt = null } = draft.steps.known.get(step.id) ?? {};
  if (phase === "start" ? startAt !== null : endAt !== null && !revises) return;

  let event = eventOf(fact);
  if (endAt !== null && !revises) return amend(draft, step.id, event);

  const earlierAt = endAt ?? startAt;
  const earlier = earlierAt === null ? undefined : await draft.eventAt(earlierAt);
  if (earlier !== undefined) event = joined(revises && step.startedAt ? withoutOutcome(earlier) : earlier, event);
  if (step.kind === "tool" && event.data.tool === undefined && draft.traits.mayOmitToolNames) {
    Object.assign(event.data, defined({ tool: await askedToolName(draft, step.input) }));
  }
  await addEvent(draft, event, openingOf(draft, step.startedAt, step.service));
}

function applyAmendment(
  draft: RunDraft,
  { stepId, time, payload, relays, failure, service }: Amendment,
): Promise<void> {
  const data = defined(failure ? { status: "ERROR", error: messageOfError(failure.error) } : {}, {
    runglass: defined({ relays, error_class: failure?.errorType }),
  });
  return amend(draft, stepId, { time: timeOf(time), data, payload }, openingOf(draft, time, service));
}

async function applyOpening(draft: RunDraft, { time, agent, context, rest }: OpeningFact): Promise<void> {
  if (draft.exists) return;
  const data = defined({ agent, runglass: defined(context) });
  await addEvent(draft, { type: "run_created", time: timeOf(time), data, payload: isEmpty(rest) ? undefined : rest });
}

async function applyClosing(draft: RunDraft, { time, failed, error, rest }: ClosingFact): Promise<void> {
  if (draft.head.hasClosing) return;
  // There a closing only stands in for a root that never ends.
  if (draft.traits.endsWithRoot && draft.summary.root !== null) return;
  const cause = error === undefined ? (draft.summary.root?.error ?? undefined) : messageOfError(error);
  const payload = defined({ ...rest, stack: error === cause ? undefined : error });
  await addEvent(draft, {
    type: failed ? "run_failed" : "run_completed",
    // The server's clock is no guide to when the client's run ended.
    time: timeOf(time) ?? draft.summary.lastEndAt ?? undefined,
    data: defined({ error: failed ? cause : undefined }),
    payload: isEmpty(payload) ? undefined : payload,
  });
  draft.head.hasClosing = true;
}

/** The fact's step must have been prefetched. */
export function applyFact(draft: RunDraft, fact: Fact): Promise<void> {
  switch (fact.phase) {
    case "open":
      return applyOpening(draft, fact);
    case "close":
      return applyClosing(draft, fact);
    case "amendment":
      return applyAmendment(draft, fact);
    default:
      return applyStep(draft, fact);
  }
}
