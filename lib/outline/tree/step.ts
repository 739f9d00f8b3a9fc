import { errorClassOf, readableError } from "../../evidence/error";
import { CANCELLED } from "../../evidence/event";
import type { EventItem } from "../../feed/items";
import { asArray, asFinite, asObject, asString } from "../../json/value";
import { nameIn } from "../../levels/names";
import type { ShownEvent } from "../../levels/shown-event";
import { isDeferral } from "../deferral";
import type { StepPhase } from "../step-event";
import type { TalliedStep } from "../tally/tallied-step";

const DECLARED_KINDS = ["agent", "chain", "model", "tool", "retriever", "embedding", "span", "plumbing"] as const;

/**
 * `input` is provrun's handling of an input, `event` an instant, and `missing` a parent that has not arrived. The index
 * stores a kind by its place here, so a change of order needs a reindex.
 */
export const STEP_KINDS = [...DECLARED_KINDS, "input", "event", "missing"] as const;

export type StepKind = (typeof STEP_KINDS)[number];

export interface StepRecord {
  item: EventItem;
  part: number;
  phase: StepPhase;
}

/** All that is known so far of one step or instant. Times are milliseconds since 1970. */
export interface Step {
  id: string;
  /** Null for an instant, which does not count as a step. */
  tallied: TalliedStep | null;
  /** Where its first event stands in the run. It orders steps that begin at the same moment. */
  position: number;
  records: StepRecord[];
  kind: StepKind;
  name: string | null;
  /** A few words on what the step acted on. */
  subject: string | null;
  /** For a graph's node, the round that it ran in. */
  round: number | null;
  /** It says that a node called it, and that the round is that node's. */
  isTask: boolean;
  start: number | null;
  end: number | null;
  failed: boolean;
  waiting: boolean;
  error: string | null;
  errorClass: string | null;
  /** Recorded by a library that provrun wraps, around a step that provrun records too. */
  wrapper: boolean;
  /** The answer, as far as it has been typed. */
  text: string;
  streamed: boolean;
  firstTokenMs: number | null;
}

const PROVRUN_KINDS = new Map<string, StepKind>([
  ["run_created", "agent"],
  ["model_called", "model"],
  ["tool_called", "tool"],
  ["context_resolved", "input"],
  ["snapshot_materialized", "input"],
  ["input_staged", "input"],
  ["input_verified", "input"],
  ["access_requested", "plumbing"],
  ["sandbox_started", "plumbing"],
  ["sandbox_completed", "plumbing"],
  ["prompt_rendered", "plumbing"],
  ["trace_imported", "plumbing"],
]);
const SHORT_NAMES = new Map([
  ["output_artifact_created", "Output"],
  ["note_added", "Note"],
]);
const GENERIC_EVENTS = new Set(["step_started", "step_amended", "step_failed", "span_recorded", "run_created"]);

export function newStep(id: string, tallied: TalliedStep | null, position: number, kind: StepKind): Step {
  return {
    id,
    tallied,
    position,
    records: [],
    kind,
    name: null,
    subject: null,
    round: null,
    isTask: false,
    start: null,
    end: null,
    failed: false,
    waiting: false,
    error: null,
    errorClass: null,
    wrapper: false,
    text: "",
    streamed: false,
    firstTokenMs: null,
  };
}

/** Keeps the microseconds, which `Date.parse` drops. Null for text that is no time. */
export function momentOf(time: string | null): number | null {
  const ms = Date.parse(time ?? "");
  if (Number.isNaN(ms)) return null;
  const rest = /\.\d{3}(\d{1,9})/.exec(time as string)?.[1];
  return rest === undefined ? ms : ms + Number(rest) / 10 ** rest.length;
}

function fromNanos(nanos: number | null): number | null {
  return nanos === null ? null : nanos / 1e6;
}

function kindOf({ event, data }: ShownEvent): StepKind | null {
  const declared = DECLARED_KINDS.find((kind) => kind === asObject(data.runglass).kind);
  const known = declared ?? PROVRUN_KINDS.get(event);
  if (known !== undefined) return known;
  if (nameIn(data, "tool") !== null) return "tool";
  if (nameIn(data, "model") !== null) return "model";
  return "gen_ai.agent.name" in asObject(data.attributes) || nameIn(data, "agent") !== null ? "agent" : null;
}

function nameOf({ event, data }: ShownEvent, kind: StepKind): string | null {
  const called = kind === "model" || kind === "embedding" ? "model" : kind === "tool" ? "tool" : null;
  const given = (called && nameIn(data, called)) ?? asString(asObject(data.runglass).name);
  if (given !== null) return given;
  if (GENERIC_EVENTS.has(event)) return asString(data.name) ?? nameIn(data, "agent");
  if (kind === "model" || kind === "tool") return null;
  return SHORT_NAMES.get(event) ?? event.charAt(0).toUpperCase() + event.slice(1).replaceAll("_", " ");
}

function subjectOf({ event, data, refs }: EventItem, kind: StepKind): string | null {
  if (asObject(data.runglass).found_nothing === true) return "No documents";
  if (kind !== "input" && kind !== "event") return asString(asObject(data.runglass).subject);
  const path = asString(data.name) ?? asString(data.path) ?? asString(asArray(refs)[0]);
  return event === "note_added" ? asString(data.text) : (path?.split("/").at(-1) ?? null);
}

function hasFailed(item: ShownEvent): boolean {
  const { event, data } = item;
  return (event === "step_failed" || event === "access_denied" || data.status === "ERROR") && !isDeferral(item);
}

export function errorIn(item: EventItem): string | null {
  const error = asString(item.data.error);
  return error === null || isDeferral(item) ? null : readableError(error);
}

/** The end's word outranks the others', so the order of arrival does not matter. */
function settle<Value>(phase: StepPhase, known: Value | null, said: Value | null): Value | null {
  return phase === "end" ? (said ?? known) : (known ?? said);
}

/** A file that has grown gives the end of a step anew, and with it how the step came out. */
export function replacesEnd({ data }: ShownEvent): boolean {
  return asObject(data.runglass).revises === true;
}

export type Basics = Pick<Step, "kind" | "name" | "round" | "isTask" | "start" | "end" | "failed">;

/** Adds what an event says of what a step is, when it ran and whether it failed. */
export function learnBasics(step: Basics, item: ShownEvent, phase: StepPhase): void {
  const { data } = item;
  const kind = step.kind === "event" ? (PROVRUN_KINDS.get(item.event) ?? null) : kindOf(item);
  step.kind = settle(phase, step.kind === "span" ? null : step.kind, kind) ?? "span";
  step.name = settle(phase, step.name, nameOf(item, step.kind));
  step.round = settle(phase, step.round, asFinite(asObject(data.runglass).round));
  step.isTask ||= asObject(data.runglass).task === true;
  step.failed = hasFailed(item) || (step.failed && !replacesEnd(item));
  step.start = settle(phase, step.start, momentOf(asString(data.started_at)) ?? fromNanos(asFinite(data.start_time)));
  if (phase === "start") step.start ??= momentOf(item.time);
  if (phase === "end") step.end = fromNanos(asFinite(data.end_time)) ?? momentOf(item.time);
}

export function learn(step: Step, record: StepRecord): void {
  const { item, phase } = record;
  const { data } = item;
  step.records.push(record);
  learnBasics(step, item, phase);
  step.subject = settle(phase, step.subject, subjectOf(item, step.kind));
  if (replacesEnd(item)) Object.assign(step, { error: null, errorClass: null });
  step.error = settle(phase, step.error, errorIn(item));
  if (hasFailed(item)) step.errorClass = settle(phase, step.errorClass, errorClassOf(data));
  step.firstTokenMs = settle(phase, step.firstTokenMs, asFinite(data.first_token_ms));
  const isWaiting = asObject(data.runglass).waiting === true || isDeferral(item);
  if (phase === "end" || step.end === null) step.waiting = isWaiting || (phase !== "end" && step.waiting);
  step.streamed ||= data.streamed === true;
  step.wrapper ||= item.event === "span_recorded" && "library" in data;
}

/** It ends with an error, which says that it was stopped and not that anything went wrong in it. */
export function wasCancelled({ errorClass }: Pick<Step, "errorClass">): boolean {
  return errorClass === CANCELLED;
}

/**
 * Its ends are one moment because a client had only one. A tool may be that quick, but no model answers in no time, and
 * nothing is stopped as it begins.
 */
export function hasOneMoment(
  { kind, start, end }: Pick<Step, "start" | "end"> & Partial<Pick<Step, "kind">>,
  isCancelled = false,
): boolean {
  return start === end && (kind === "model" || kind === "embedding" || isCancelled);
}

/** Once its run has stopped, such a call was cut off before it could report what it cost. */
export function isOpenCall({ kind, end }: Pick<Step, "kind" | "end">): boolean {
  return end === null && (kind === "model" || kind === "embedding");
}

export function hasEnded(step: Step): boolean {
  return step.records.some(({ phase }) => phase === "end");
}

const UNNAMED: Partial<Record<StepKind, string>> = {
  model: "Model call",
  tool: "Tool call",
  agent: "Agent",
  chain: "Chain",
  retriever: "Retrieval",
  missing: "Missing parent",
};

/** Below `bodies` a name that may be content is hidden, and the kind has to do. */
export function labelOf(step: Step): string {
  return step.name || (UNNAMED[step.kind] ?? "Step");
}
