import { WORDLESS_ERRORS } from "../evidence/error";
import { sha256 } from "../evidence/hash";
import { TOKEN_KEYS } from "../outline/tokens";
import type { Json, JsonObject } from "../json/value";
import { textOf } from "../outline/conversation/message";
import { responseOf, turnsOfReply } from "../outline/conversation/read";
import type { SourceStep, StepFact } from "./fact";
import { meaningOf, messageOfError } from "./failure";
import { defined, textIn } from "./fields";
import { storedResponseOf } from "./response";
import { isoOf } from "./time";

const ORDINARY_TIERS = new Set<unknown>(["auto", "default", "standard", "on_demand"]);

/** An event before it has a place in a log. Without a `time`, it happened now. */
export interface SourceEvent {
  type: string;
  time?: string;
  data: JsonObject;
  payload?: JsonObject;
}

export function isModelCall({ kind }: Pick<SourceStep, "kind">): boolean {
  return kind === "model" || kind === "embedding";
}

function typeOf({ phase, step }: StepFact, failed: boolean): string {
  if (phase === "start") return "step_started";
  if (!isModelCall(step) && step.kind !== "tool") return "span_recorded";
  if (failed) return "step_failed";
  // LiteLLM's copy of a bare request must not add the alias that it asks for to the models of its run.
  if (step.client === "litellm" && step.usage === undefined) return "span_recorded";
  return step.kind === "tool" ? "tool_called" : "model_called";
}

function replyOf(output: Json | undefined, failed: boolean): JsonObject {
  const messages = responseOf(output);
  if (messages.length === 0) return defined({ output });
  const response = storedResponseOf(messages);
  // The words of a program's own record are not all of it.
  const record = defined({ output: turnsOfReply(output).length === 0 ? output : undefined });
  if (!failed) return { response, ...record };
  return defined({
    ...record,
    partial_response: textOf(messages),
    response: typeof response === "string" ? undefined : response,
  });
}

function bodiesOf({ kind, input, output }: SourceStep, failed: boolean): JsonObject {
  if (kind === "model") return defined({ request: input }, replyOf(output, failed));
  return defined(kind === "tool" ? { args: input, result: output } : { input, output });
}

/** A response's id is whatever the client wrote, so only a digest of it may show at `usage`. */
export function responseHashOf(step: SourceStep): string | undefined {
  const isOfCall = isModelCall(step) || step.client === "litellm";
  return step.responseId === undefined || !isOfCall ? undefined : sha256(step.responseId).slice(0, 16);
}

function spendOf(step: SourceStep): JsonObject {
  const tier = step.serviceTier?.toLowerCase();
  const spend = defined({
    provider: step.provider,
    service_tier: ORDINARY_TIERS.has(tier) ? undefined : tier,
    // Clients write 0 for a model that they have no price for.
    cost_usd: step.cost || undefined,
    response_hash: responseHashOf(step),
    omits_cache: step.omitsCache || undefined,
    sums_calls: step.sumsCalls || undefined,
  });
  for (const [count, key] of TOKEN_KEYS) {
    const value = step.usage?.[count];
    if (value !== undefined) spend[key] = value;
  }
  return spend;
}

function returnedErrorOf({ outputIsError, output }: SourceStep): string | undefined {
  return outputIsError ? messageOfError(textIn(output)) || WORDLESS_ERRORS.step : undefined;
}

export function eventOf(fact: StepFact): SourceEvent {
  const { step } = fact;
  const meaning = step.error === undefined ? undefined : meaningOf(step.error);
  const error = step.error !== undefined && meaning === "failure" ? messageOfError(step.error) : returnedErrorOf(step);
  const type = typeOf(fact, error !== undefined);
  const time = fact.phase === "start" ? step.startedAt : step.endedAt;

  const data = defined({
    span_id: step.id,
    parent_span_id: step.parentId,
    started_at: step.startedAt === undefined ? undefined : isoOf(step.startedAt),
    agent: step.agent,
    model: step.model,
    tool: step.kind === "tool" ? step.tool : undefined,
    input_tokens: step.usage?.input,
    output_tokens: step.usage?.output,
    finish_reason: step.finishReason,
    first_token_ms: step.firstTokenMs,
    streamed: step.streamed || undefined,
    parent_run: step.parentRun,
    status: type === "span_recorded" && error !== undefined ? "ERROR" : undefined,
    error,
    runglass: defined(step.context ?? {}, spendOf(step), {
      kind: step.kind,
      name: step.name,
      declared: step.declared,
      round: step.round,
      task: step.isTask || undefined,
      root: step.isRoot === true || undefined,
      parent_may_be_remote: step.isRoot === "unknown" || undefined,
      error_class: error === undefined ? undefined : step.errorType,
      hides_failure: step.hidesFailure || undefined,
      fatal: (step.fatal && error !== undefined) || undefined,
      accepted: (step.wasAccepted && error !== undefined) || undefined,
      may_be_aside: step.mayBeAside || undefined,
      may_be_stopped: step.mayBeStopped || undefined,
      relays: step.relays || undefined,
      follows_ai: step.isChore ? false : undefined,
      client: step.client,
      deferred: step.deferred || undefined,
      waiting: meaning === "interrupt" || undefined,
      truncated: step.truncated || undefined,
      subject: step.subject,
      files: step.files,
      revises: fact.revises,
    }),
  });

  const payload = defined(step.rest ?? {}, bodiesOf(step, error !== undefined));
  if (step.question !== undefined) payload.question = step.question;
  if (step.error !== undefined && step.error !== error) payload[error === undefined ? "signal" : "stack"] = step.error;
  return {
    type,
    time: time === undefined ? undefined : isoOf(time),
    data,
    payload: Object.keys(payload).length === 0 ? undefined : payload,
  };
}
