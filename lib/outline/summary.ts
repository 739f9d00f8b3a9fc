import { failureOf, isEnding, outcomeOf, type Outcome } from "../evidence/event";
import { asObject, asString } from "../json/value";
import { nameIn } from "../levels/names";
import type { ShownEvent } from "../levels/shown-event";
import { earlierOf, laterOf, toLogTime } from "./log-time";
import type { StepEvent } from "./step-event";
import type { ModelTotals } from "./totals";

const MAX_NAME = 300;
const MAX_TITLE = 200;
const MAX_ERROR = 2000;

export interface Result {
  outcome: Outcome;
  at: string;
  error: string | null;
}

/** A value with the start of the step that gave it. The earliest wins, whatever order steps arrive in. */
type Earliest = [value: string, at: string];

/** What the index remembers of a run, so that an append never reads the log again. Stored as JSON. */
export interface Summary {
  // From events cut to names.
  steps: number;
  /** Only `bodies` may know the hidden names. Read both through `calledAt`. */
  called: Record<"model" | "tool", { shown: string[]; hidden: string[] }>;
  /** The models that agents and other steps around calls name, and whether any call but an embedding names its own. */
  outerModels: { shown: string[]; hidden: string[] };
  hasNamedCall: boolean;
  createdAt: string | null;
  firstStartAt: string | null;
  lastEndAt: string | null;
  facts: Partial<Record<"agent" | "wholeAgent" | "surface" | "thread" | "parentRun" | "title", Earliest>>;
  // From events cut to usage.
  totals: ModelTotals[];
  // From whole events. Only the status that follows from these reaches a level below bodies.
  ending: Result | null;
  /** Whether any step follows an AI convention. Null before the first step. */
  followsAi: boolean | null;
  /** The root step that ended last, for sources whose steps say which are roots. */
  root: Result | null;
  rootBeganAt: string | null;
  waitingAt: string | null;
  answer: { position: number; stepId?: string; at: string; isFinal: boolean } | null;
}

export function emptySummary(): Summary {
  return {
    steps: 0,
    called: { model: { shown: [], hidden: [] }, tool: { shown: [], hidden: [] } },
    createdAt: null,
    firstStartAt: null,
    lastEndAt: null,
    facts: {},
    totals: [],
    ending: null,
    outerModels: { shown: [], hidden: [] },
    hasNamedCall: false,
    followsAi: null,
    root: null,
    rootBeganAt: null,
    waitingAt: null,
    answer: null,
  };
}

export function clip(text: string, codePoints: number): string {
  if (text.length <= codePoints) return text;
  const kept = Array.from(text.slice(0, codePoints * 2))
    .slice(0, codePoints)
    .join("");
  return kept.length === text.length ? text : `${kept}…`;
}

function startOf(event: ShownEvent): string | null {
  return toLogTime(asString(event.data.started_at)) ?? toLogTime(event.time);
}

function noteFact(summary: Summary, name: keyof Summary["facts"], value: string | null, event: ShownEvent): void {
  if (!value) return;
  // For OTLP the server opens the run from whichever span came first, so there any step knows better.
  const isGuess = asObject(event.data.runglass).source === "otlp";
  const at = event.event === "run_created" ? (isGuess ? "~" : "") : (startOf(event) ?? "~");
  const known = summary.facts[name];
  if (known === undefined || at < known[1]) summary.facts[name] = [value, at];
}

export function noteNames(summary: Summary, event: ShownEvent, step: StepEvent | null): void {
  const own = asObject(event.data.runglass);
  noteFact(summary, "agent", nameIn(event.data, "agent"), event);
  noteFact(summary, "parentRun", asString(event.data.parent_run), event);
  noteFact(summary, "surface", asString(own.surface), event);
  noteFact(summary, "thread", asString(own.thread), event);
  if (event.event === "run_created") summary.createdAt ??= toLogTime(event.time);
  if (step === null) return;

  summary.firstStartAt = earlierOf(summary.firstStartAt, startOf(event));
  if (step.phase === "end") summary.lastEndAt = laterOf(summary.lastEndAt, toLogTime(event.time));
}

function errorOf(event: ShownEvent): string | null {
  const error = asString(event.data.error);
  return error === null ? null : clip(error, MAX_ERROR);
}

function noteRoot(summary: Summary, event: ShownEvent, step: StepEvent, at: string): void {
  summary.rootBeganAt = laterOf(summary.rootBeganAt, startOf(event));
  if (summary.root !== null && at < summary.root.at) return;
  summary.ending = null;
  if (step.phase === "start") return;

  const hasFailed = event.event === "step_failed" || event.data.status === "ERROR";
  summary.root = {
    outcome: hasFailed ? failureOf(event.data) : "completed",
    at,
    error: hasFailed ? errorOf(event) : null,
  };
}

function noteTitle(summary: Summary, event: ShownEvent): void {
  const spec = asObject(event.event === "run_created" ? event.data.spec : null);
  const title = asString(asObject(event.data.runglass).title) ?? asString(spec.prompt) ?? asString(spec.name);
  if (title !== null) noteFact(summary, "title", clip(title.trim(), MAX_TITLE).replace(/\s+/g, " "), event);
}

export function noteBodies(
  summary: Summary,
  event: ShownEvent,
  step: StepEvent | null,
  position: number,
  hasAnswer: boolean,
): void {
  const own = asObject(event.data.runglass);
  const at = toLogTime(event.time) ?? "";
  noteTitle(summary, event);
  noteFact(summary, "wholeAgent", clip(nameIn(event.data, "agent") ?? "", MAX_NAME), event);
  if (own.waiting === true) summary.waitingAt = laterOf(summary.waitingAt, at);
  if (own.root === true && step !== null) noteRoot(summary, event, step, at);

  // A writer that begins the run again takes back its ending. The server's own opening of a late part does not.
  if (event.event === "run_created" && own.continues !== true && summary.ending !== null) {
    Object.assign(summary, { ending: null, waitingAt: null, answer: null });
  }
  if (isEnding(event.event)) {
    summary.ending = { outcome: outcomeOf({ type: event.event, data: event.data }), at, error: errorOf(event) };
    if (hasAnswer) summary.answer = { position, at, isFinal: true };
  }

  const isModelAnswer = event.event === "model_called" && own.kind !== "embedding";
  const isLatest = summary.answer === null || (!summary.answer.isFinal && at >= summary.answer.at);
  if (isModelAnswer && isLatest) summary.answer = { position, stepId: step?.spanId ?? undefined, at, isFinal: false };
}

/** How the run stands by its last root alone. Null while a later root is in progress. */
export function rootResultOf({ root, rootBeganAt }: Summary): Result | null {
  return root !== null && (rootBeganAt === null || rootBeganAt <= root.at) ? root : null;
}

export function isWaiting({ waitingAt, rootBeganAt }: Summary): boolean {
  return waitingAt !== null && (rootBeganAt === null || rootBeganAt <= waitingAt);
}
