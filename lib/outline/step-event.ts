import { asFinite, asObject, asString } from "../json/value";
import { nameIn } from "../levels/names";
import type { ShownEvent } from "../levels/shown-event";

export type StepPhase = "start" | "end" | "amendment";

export interface CallUsage {
  model: string | null;
  provider: string | null;
  /** Cached tokens included. */
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  reasoning: number | null;
}

/** What one event says about a step. */
export interface StepEvent {
  /** Null for a step that has no span id, as in older provrun runs. */
  spanId: string | null;
  parentId: string | null;
  phase: StepPhase;
  model: string | null;
  tool: string | null;
  /** Present for a model call that reported any tokens. */
  usage: CallUsage | null;
}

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

function usageOf({ event, data }: ShownEvent, model: string | null): CallUsage | null {
  if (event !== "model_called" && !(event === "step_failed" && model !== null)) return null;

  const own = asObject(data.runglass);
  const input = asFinite(data.input_tokens);
  const output = asFinite(data.output_tokens);
  if (input === null && output === null) return null;
  return {
    model,
    provider: asString(own.provider),
    input,
    output,
    cacheRead: asFinite(own.cache_read_tokens),
    cacheWrite: asFinite(own.cache_write_tokens),
    reasoning: asFinite(own.reasoning_tokens),
  };
}

/** Null for an event that is only an instant, such as an access request or the run's ending. */
export function stepEventOf(shown: ShownEvent): StepEvent | null {
  const phase = PHASES.get(shown.event);
  const spanId = asString(shown.data.span_id);
  if (phase === undefined || (spanId === null && phase !== "end")) return null;

  const parentId = asString(shown.data.parent_span_id);
  const model = nameIn(shown.data, "model");
  return {
    spanId,
    parentId: parentId === spanId ? null : parentId,
    phase,
    model,
    tool: nameIn(shown.data, "tool"),
    usage: usageOf(shown, model),
  };
}
