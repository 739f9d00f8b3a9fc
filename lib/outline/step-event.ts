import { isCancellation } from "../evidence/error";
import { asFinite, asObject, asString } from "../json/value";
import { nameIn } from "../levels/names";
import type { ShownEvent } from "../levels/shown-event";
import { liteLlmRoleOf } from "./clients";
import { finishReasonsOf } from "./finish-reasons";
import { TOKEN_KEYS, type Tokens } from "./tokens";

export type StepPhase = "start" | "end" | "amendment";

export interface CallUsage extends Omit<Tokens, "input" | "output" | "cacheRead" | "cacheWrite"> {
  model: string | null;
  provider: string | null;
  /** Cached tokens included. */
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  /** Its input leaves out cached tokens, so its cost is a floor. */
  omitsCache?: true;
  /** Such as `flex` or `priority`. */
  serviceTier?: string;
  /** Dollars, where the client says what the call cost. */
  reportedCost?: number;
  /** From an agent or another step that is no call, and adds up those below it. */
  isSum?: true;
  /** A call that stands for several, and has the sum of their counts. */
  sumsCalls?: true;
  /** Inside a call of another kind it is a call of its own, such as a cache's lookup. */
  isEmbedding?: true;
  /** A second report of the call around it, if that is a call. Otherwise it is the only one. */
  isCopy?: true;
  /** Another report of the call counts. It stays a call for the steps below it that arrive later. */
  isRepeat?: true;
  /** Of one call among an unknown number, or of a reply that broke off, so its cost is a floor. */
  isFloor?: true;
  /**
   * The counts of a call whose copy, directly below, has none. They are `lent` to that copy while only one lacks
   * counts, and `kept` once several do, since nothing tells whose they are. On the copy they are `taken`.
   */
  loan?: "offered" | "lent" | "kept" | "taken";
  /** The same for every report of one response. */
  responseHash?: string;
  /** Its start and end in milliseconds, kept where it may yet be matched with another or priced. */
  during?: [from: number, to: number];
}

/** What one event says about a step. */
export interface StepEvent {
  /** Null for a step that has no span id, as in older provrun runs. */
  spanId: string | null;
  parentId: string | null;
  phase: StepPhase;
  /** An end that takes the place of the step's earlier one, which was read from a file that has grown since. */
  revises?: true;
  /** Of a model call. */
  model: string | null;
  /** Of a step that is no call, and so speaks for those below it. */
  outerModel: string | null;
  tool: string | null;
  /** An agent or a tool. */
  isBoundary: boolean;
  /** Present for a step that reported tokens or a cost, and for a model call that must have had some. */
  usage: CallUsage | null;
}

export type StepPlace = Pick<StepEvent, "spanId" | "parentId" | "phase">;

const PHASES = new Map<string, StepPhase>([
  ["run_created", "start"],
  ["step_started", "start"],
  ["step_amended", "amendment"],
  ...[
    "model_called",
    "tool_called",
    "span_recorded",
    "step_failed",
    "context_resolved",
    "snapshot_materialized",
    "input_staged",
    "input_verified",
  ].map((type): [string, StepPhase] => [type, "end"]),
]);

const OUTER_KINDS = new Set<unknown>(["agent", "chain", "tool", "retriever", "span", "plumbing"]);

export function hasCounts(usage: CallUsage | null): boolean {
  return usage !== null && (usage.input !== null || usage.output !== null || usage.reportedCost !== undefined);
}

/** More tokens were paid for than it counts. */
export function isShort({ omitsCache, isFloor }: CallUsage): boolean {
  return omitsCache ?? isFloor ?? false;
}

/** With no response id no copies were sent. The copy of a stream or of an embedding has no counts. */
function overwrittenOf({ data }: ShownEvent, { responseHash, output }: CallUsage): Partial<CallUsage> {
  const isUncopied = responseHash !== undefined && (data.streamed === true || !output);
  return { isFloor: true, ...(isUncopied && { loan: "offered" }) };
}

/** A provider charges for a call that was abandoned or had begun to answer, though not for one that it refused. */
function wasCutOff({ data }: ShownEvent): boolean {
  return isCancellation(data) || asFinite(data.first_token_ms) !== null || asObject(data.runglass).accepted === true;
}

/** Counts of a reply that never came to its end are those of its first chunks. */
function brokeOff(shown: ShownEvent): boolean {
  return shown.event === "step_failed" && wasCutOff(shown) && finishReasonsOf(shown).length === 0;
}

function usageOf(shown: ShownEvent, isCall: boolean): CallUsage | null {
  const { event, time, data } = shown;
  const role = liteLlmRoleOf(shown);
  const own = asObject(data.runglass);
  const [input, output, cost] = [asFinite(data.input_tokens), asFinite(data.output_tokens), asFinite(own.cost_usd)];
  const mustHaveCounts =
    event === "model_called" ||
    role === "copy" ||
    own.sums_calls === true ||
    (isCall ? wasCutOff(shown) : own.accepted === true);
  if (input === null && output === null && cost === null && !mustHaveCounts) return null;

  const model = nameIn(data, "model");
  const usage: CallUsage = {
    model,
    provider: asString(own.provider),
    input,
    output,
    cacheRead: null,
    cacheWrite: null,
  };
  for (const [count, key] of TOKEN_KEYS) {
    const value = asFinite(own[key]);
    if (value !== null) usage[count] = value;
  }
  if (typeof own.service_tier === "string") usage.serviceTier = own.service_tier;
  if (own.omits_cache === true) usage.omitsCache = true;
  if (own.sums_calls === true) usage.sumsCalls = true;
  if (cost !== null && cost >= 0) usage.reportedCost = cost;
  if (!isCall) usage.isSum = true;
  if (!isCall && role === null) return usage;

  if (typeof own.response_hash === "string") usage.responseHash = own.response_hash.slice(0, 64);
  if (role === "overwritten") return Object.assign(usage, overwrittenOf(shown, usage));
  if (input !== null && cost === null && brokeOff(shown)) usage.isFloor = true;
  if (role === "copy") usage.isCopy = true;
  else if (own.kind === "embedding") usage.isEmbedding = true;
  if (usage.responseHash !== undefined || model === null || usage.isCopy) {
    const to = Date.parse(time) || 0;
    usage.during = [Date.parse(asString(data.started_at) ?? "") || to, to];
  }
  return usage;
}

/** Null for an event that is only an instant, such as an access request or the run's ending. */
export function stepEventOf(shown: ShownEvent): StepEvent | null {
  const phase = PHASES.get(shown.event);
  const own = asObject(shown.data.runglass);
  // Where a level hides an id, its keyed hash still joins a step to its start and its parent.
  const spanId = asString(shown.data.span_id ?? own.span_hash);
  if (phase === undefined || (spanId === null && phase !== "end")) return null;

  const parentId = asString(shown.data.parent_span_id ?? own.parent_hash);
  const model = nameIn(shown.data, "model");
  const tool = nameIn(shown.data, "tool");
  const isOuter = shown.event !== "model_called" && OUTER_KINDS.has(own.kind);
  // A copy with no reply has only the model that was asked for, which is mostly an alias.
  const isBare = shown.event === "span_recorded" && liteLlmRoleOf(shown) === "copy";
  const isCall =
    shown.event === "model_called" || isBare || (shown.event === "step_failed" && !isOuter && tool === null);
  return {
    spanId,
    parentId: parentId === spanId ? null : parentId,
    phase,
    revises: own.revises === true || undefined,
    model: isOuter || isBare ? null : model,
    outerModel: isOuter || isBare ? model : null,
    tool,
    isBoundary: isOuter
      ? own.kind === "agent" || own.kind === "tool"
      : shown.event === "tool_called" || (tool !== null && model === null),
    usage: phase === "end" && (isCall || isOuter) ? usageOf(shown, isCall) : null,
  };
}
