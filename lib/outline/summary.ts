import { clip } from "./clip";
import { mayBorrowFailure } from "./clients";
import { LEFT_UNFINISHED, readableError } from "../evidence/error";
import { failureOf, isEnding, outcomeOf } from "../evidence/event";
import { asObject, asString, type Json } from "../json/value";
import { nameIn } from "../levels/names";
import type { ShownEvent } from "../levels/shown-event";
import { noteGraphStop, type GraphStop } from "./graph-stop";
import { datedStartOf, earlierOf, laterOf, startOf, toLogTime } from "./log-time";
import { openingIn, rankOf, type Opening } from "./opening";
import {
  noteArrival,
  noteCallBegun,
  noteFailure,
  noteRemoteRoot,
  noteRoot,
  type RootResult,
  type Roots,
} from "./roots";
import type { StepEvent, StepPlace } from "./step-event";
import type { ModelTotals } from "./totals";
import type { Triage } from "./triage/triage";
import { isWaiting, noteWaits, type Waits } from "./waits";

const MAX_NAME = 300;
const MAX_TITLE = 200;
const MAX_ERROR = 2000;

/** A value with the start of the step that gave it. The earliest wins, whatever order steps arrive in. */
type Earliest = [value: string, at: string];

type NamedFact = "agent" | "surface" | "thread" | "parentRun";
/** The others are from whole events. */
type Fact = NamedFact | "wholeAgent" | "title" | "resumes" | "threadId" | "user" | "environment" | "release";

export type PathStop = [startedAt: string, shown: string | null, hidden?: string];

export type AskedModel = [list: "shown" | "hidden", name: string, openCalls: number];

/** What the index remembers of a run, so that an append never reads the log again. Stored as JSON. */
export interface Summary extends Roots, Waits {
  // From events cut to names.
  steps: number;
  /** Only `bodies` may know the hidden names. Read both through `calledAt`. */
  called: Record<"model" | "tool", { shown: string[]; hidden: string[] }>;
  /** The models that open calls asked for. */
  asked?: AskedModel[];
  /** The models that agents and other steps around calls name, and whether any call but an embedding names its own. */
  outerModels: { shown: string[]; hidden: string[] };
  hasNamedCall: boolean;
  /** How many calls of models have begun and not ended. */
  openCalls?: number;
  createdAt: string | null;
  /** The source that the log names for itself. Read it through `readingTraitsOf`. */
  madeFrom?: string;
  firstStartAt: string | null;
  lastEndAt: string | null;
  facts: Partial<Record<Fact, Earliest>>;
  /** The first tool calls, by their starts. Read it through `pathAt`. */
  path?: PathStop[];
  // From events cut to usage.
  totals: ModelTotals[];
  // From whole events, as are the roots and waits. Only the status that follows from these reaches a level below bodies.
  /** Whether any step follows an AI convention. Null before the first step. */
  followsAi: boolean | null;
  /** The same trace is stored from another protocol, and counts there. */
  isEcho?: true;
  graph?: GraphStop;
  tags?: string[];
  /** Read it through `flaggedSteps` and `problemColumnsOf`, which know the level of each part. */
  triage: Triage;
}

/** What the index knows of the step that an event belongs to. */
export interface Placed extends StepPlace {
  isNew: boolean;
  /** Its parent has arrived. Needed only for a step that says it is a root. */
  hasParent: boolean;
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
    firstRootAt: null,
    remoteRoots: [],
    wait: null,
    deferredAt: null,
    lastStartAt: null,
    lastCallAt: null,
    lastCall: null,
    triage: {},
  };
}

/** A call is lost if its run has stopped and it never ended. Its provider may well have charged for it. */
export function hasLostCall(status: string, { openCalls }: Summary): boolean {
  return status !== "running" && openCalls !== undefined;
}

/** Clocks that count milliseconds give a step and its first child one start. The outer one ends later. */
function orderOf(event: ShownEvent): string {
  const start = datedStartOf(event);
  if (start === null) return "}";
  const length = Date.parse(event.time) - Date.parse(start);
  if (event.event === "step_started" || !(length >= 0)) return start;
  // It may be later by less than a millisecond.
  const micros = Number(toLogTime(event.time)?.slice(-4, -1) ?? 0);
  return `${start} ${Number.MAX_SAFE_INTEGER - length} ${1999 - micros}`;
}

export function noteFact(
  summary: Summary,
  name: keyof Summary["facts"],
  value: string | null,
  event: ShownEvent,
): void {
  if (!value) return;
  // For OTLP the server opens the run from whichever span came first, so there any step knows better.
  const isGuess = asString(asObject(event.data.runglass).source)?.startsWith("otlp") === true;
  const at = event.event === "run_created" ? (isGuess ? "~" : "") : orderOf(event);
  if (isBetter(summary.facts[name], at)) summary.facts[name] = [value, at];
}

function isBetter(known: Earliest | undefined, at: string): boolean {
  return known === undefined || at < known[1];
}

export function noteNames(summary: Summary, event: ShownEvent, step: StepEvent | null): void {
  const own = asObject(event.data.runglass);
  noteFact(summary, "agent", nameIn(event.data, "agent"), event);
  noteFact(summary, "parentRun", asString(event.data.parent_run), event);
  noteFact(summary, "surface", asString(own.surface), event);
  noteFact(summary, "thread", asString(own.thread), event);
  if (event.event === "run_created") {
    summary.createdAt ??= toLogTime(event.time);
    summary.madeFrom ??= asString(own.source) ?? undefined;
  }
  if (step === null) return;

  summary.firstStartAt = earlierOf(summary.firstStartAt, datedStartOf(event));
  if (step.phase === "end") summary.lastEndAt = laterOf(summary.lastEndAt, toLogTime(event.time));
}

function errorOf(event: ShownEvent): string | null {
  const error = asString(event.data.error);
  return error === null ? null : clip(readableError(error), MAX_ERROR);
}

function noteStep(summary: Summary, event: ShownEvent, step: Placed, position: number): void {
  if (step.isNew && step.spanId !== null) noteArrival(summary, step.spanId);
  const own = asObject(event.data.runglass);
  const at = toLogTime(event.time) ?? "";
  if (own.fatal === true && at >= (summary.fatal?.at ?? "")) {
    // A tool fails for the agent that called it.
    const awaits = own.kind === "tool" ? step.parentId : step.spanId;
    summary.fatal = { outcome: failureOf(event.data), at, error: errorOf(event), around: [], awaits };
    if (own.kind === "model") summary.fatal.isOfModel = true;
  }
  const hasFailed = event.event === "step_failed" || event.data.status === "ERROR";
  if (own.round !== undefined && step.phase === "end") summary.hasFailedNode ||= hasFailed;
  if (hasFailed && own.root !== true) noteFailure(summary, at, errorOf(event));
  if (step.phase === "start" && (own.kind === "model" || own.kind === "tool"))
    noteCallBegun(summary, step.parentId, at);
  if (own.root !== true || step.hasParent) return;

  const result: RootResult = {
    outcome: hasFailed ? failureOf(event.data) : "completed",
    at,
    error: hasFailed ? errorOf(event) : null,
    startedAt: startOf(event),
    position,
    ...(own.hides_failure === true && { hidesFailure: true }),
    ...(own.may_be_stopped === true && { mayBeStopped: true }),
    ...(mayBorrowFailure(event) && { mayBorrow: true }),
    ...(event.data.error === LEFT_UNFINISHED && step.spanId !== null && { unfinishedId: step.spanId }),
  };
  if (step.parentId === null) noteRoot(summary, result.startedAt, step.phase === "start" ? null : result);
  else if (step.phase !== "start") noteRemoteRoot(summary, step.parentId, result);
}

export function titleOf({ title }: Opening): string {
  return clip(clip(title?.trim() ?? "", 4 * MAX_TITLE).replace(/\s+/g, " "), MAX_TITLE);
}

function noteOpening({ facts }: Summary, event: ShownEvent, payload: Json | undefined, step: StepPlace | null): void {
  const rank = rankOf(event, payload, step);
  if (rank === null || !(isBetter(facts.title, rank) || isBetter(facts.resumes, rank))) return;
  const opening = openingIn(event, payload);
  const [words, resumes] = [titleOf(opening), opening.resumes];
  if (words !== "" && isBetter(facts.title, rank)) facts.title = [words, rank];
  if (resumes !== null && isBetter(facts.resumes, rank)) facts.resumes = [resumes, rank];
}

export function noteBodies(
  summary: Summary,
  event: ShownEvent,
  payload: Json | undefined,
  step: Placed | null,
  position: number,
): void {
  const own = asObject(event.data.runglass);
  const at = toLogTime(event.time) ?? "";
  // A writer that begins the run again takes back its ending. The server's own opening of a late part does not.
  if (event.event === "run_created" && own.continues !== true && summary.ending !== null) {
    Object.assign(summary, { ending: null, wait: null, deferredAt: null });
  }
  noteOpening(summary, event, payload, step);
  noteFact(summary, "wholeAgent", clip(nameIn(event.data, "agent") ?? "", MAX_NAME), event);
  if (step !== null) {
    noteStep(summary, event, step, position);
    noteGraphStop(summary, event, payload, step);
  }

  const wasPaused = summary.ending?.outcome === "completed" && summary.rootBeganAt === null && isWaiting(summary);
  noteWaits(summary, event, payload, step, step?.isNew === true);
  // A run that ended by pausing is in progress again once it goes on.
  if (wasPaused && !isWaiting(summary)) summary.ending = null;

  if (isEnding(event.event)) {
    summary.ending = { outcome: outcomeOf({ type: event.event, data: event.data }), at, error: errorOf(event) };
  }
  if (event.event === "model_called" && own.kind !== "embedding" && at >= (summary.lastCall?.at ?? "")) {
    summary.lastCall = { position, at };
  }
}
