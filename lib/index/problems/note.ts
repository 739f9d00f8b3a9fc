import { isEnding } from "../../evidence/event";
import { asObject, type Json } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import { clientIn } from "../../outline/clients";
import { toLogTime } from "../../outline/log-time";
import type { StepEvent } from "../../outline/step-event";
import { returnedNothing, saidNothing } from "../../outline/triage/blank-answer";
import { callDigestOf } from "../../outline/triage/call-digest";
import type { Flag } from "../../outline/triage/flags";
import { noteToolCall } from "../../outline/triage/loops";
import { isCutShort, isEmptyRetrieval, isFailedStep } from "../../outline/triage/signs";
import type { Triage } from "../../outline/triage/triage";
import { castsDoubt } from "../../outline/triage/unreported";
import { asksOf } from "../../outline/turn/asks";

const MAX_FAILED_STEPS = 32;

export interface NotedEvent {
  atNames: ShownEvent;
  whole: ShownEvent;
  payload: Json | undefined;
  position: number;
  /** The event's step as `names` knows it, and with its ids whole. */
  shown: StepEvent | null;
  step: StepEvent | null;
  /** It ends the model call that has ended last so far. */
  isLastCall: boolean;
}

function isBlankReply({ whole, payload, step }: NotedEvent): boolean {
  if (whole.event === "model_called") return saidNothing(payload);
  const { root, kind } = asObject(whole.data.runglass);
  const mayAnswer = step?.phase === "end" && (root === true || kind === "agent" || step.parentId === null);
  return (mayAnswer || isEnding(whole.event)) && returnedNothing(payload);
}

function noteLoop(triage: Triage, { whole, payload, position, step }: NotedEvent): void {
  if (!step?.tool) return;
  const digest = callDigestOf(step.tool, payload, isFailedStep(whole));
  if (digest !== null) noteToolCall(triage, [digest, step.spanId ?? `#${position}`, step.parentId]);
}

function noteDoubts(triage: Triage, { atNames, whole, payload, isLastCall }: NotedEvent): void {
  const client = clientIn(atNames, undefined);
  if (client !== undefined) triage.client = client;
  if (castsDoubt(whole, payload)) triage.mayBeUnreported = true;
  if (isLastCall) triage.askedLast = asksOf(whole, payload) > 0 || undefined;
}

/** A flag that `names` shows is found in the event as `names` shows it. */
export function noteTriage(triage: Triage, noted: NotedEvent): void {
  const { atNames, whole, payload, position, shown, step } = noted;
  const mark = (flag: Flag): void => {
    const at = toLogTime(whole.time) ?? "";
    const known = (triage.marks ??= {})[flag];
    if (known !== undefined && known.at <= at) return;
    triage.marks[flag] = { shown: shown?.spanId ?? `#${position}`, whole: step?.spanId ?? `#${position}`, at };
  };

  delete triage.verdict;
  if (!triage.hasBlank && isBlankReply(noted)) triage.hasBlank = true;
  noteLoop(triage, noted);
  noteDoubts(triage, noted);
  if (step === null || step.phase === "start") return;
  if (isFailedStep(atNames)) {
    mark("step_failed");
    triage.failedAt = [...(triage.failedAt ?? []), position].slice(-MAX_FAILED_STEPS);
  }
  if (isCutShort(atNames)) mark("cut_short");
  if (isEmptyRetrieval(whole, payload)) mark("empty_retrieval");
}
