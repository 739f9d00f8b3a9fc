import { asString, type Json } from "../../../json/value";
import { errorOfExit, exitCodeIn } from "../../exit-code";
import { defined, labelTextOf, wordOf } from "../../fields";
import type { UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import { takeUsage, type Convention, type LogConvention, type Logged, type Reading } from "./convention";
import { genAiCallOf } from "./gen-ai";
import { hasGenAiUsage } from "./gen-ai-usage";

const TURN = "codex.turn.token_usage.";

const USAGE: UsageSpelling = {
  input: [`${TURN}input_tokens`],
  output: [`${TURN}output_tokens`],
  total: [`${TURN}total_tokens`],
  cacheRead: [`${TURN}cached_input_tokens`],
  cacheWrite: [`${TURN}cache_write_input_tokens`],
  reasoning: [`${TURN}reasoning_output_tokens`],
};

const ABORTED = "CancelledError: The turn was interrupted.";
const TURN_OPERATIONS = new Set<Json | undefined>(["turn_input", "user_input", "user_turn"]);

function lastEvent({ events }: Span, name: string): Attributes | undefined {
  return events.findLast(({ attributes }) => attributes.get("event.name") === name)?.attributes;
}

/** Its calls have the GenAI counts but no model, which they take from a span above them. */
function turnOf(span: Span, isOfCodex: boolean): Reading {
  const { attributes } = span;
  const model = attributes.word("model");
  // On its other spans, as in OpenTelemetry at large, `thread.id` is the operating system's.
  const context = { thread_id: labelTextOf(attributes.take("thread.id")) };
  const isSubAgent = lastEvent(span, "codex.multi_agent.turn.lifecycle") !== undefined;
  const usage = takeUsage(attributes, USAGE, model);
  return { kind: "agent", model, usage, context, hidesFailure: true, isParentless: isOfCodex && !isSubAgent };
}

function toolOf(span: Span): Reading | undefined {
  const { attributes } = span;
  if (String(attributes.get("aborted")) === "true" && attributes.has("tool_name")) {
    return { kind: "tool", tool: attributes.word("tool_name"), error: ABORTED, fatal: true };
  }
  const result = lastEvent(span, "codex.tool_result");
  if (result === undefined) return undefined;
  const error = String(result.get("success")) === "false" ? "The tool gave an error." : undefined;
  return { kind: "tool", tool: wordOf(result.get("tool_name")), error };
}

/** No span fails when a request does. The event of its last attempt has the error. */
function failedCallOf(span: Span): Reading | undefined {
  const attempt = lastEvent(span, "codex.api_request");
  const error = asString(attempt?.get("error.message"));
  if (!error || attempt?.get("endpoint") !== "/responses") return undefined;
  return { kind: "model", model: wordOf(attempt.get("model")), error, fatal: true };
}

function innerOf(span: Span, library: string): Reading {
  const { attributes, name } = span;
  if (hasGenAiUsage(attributes)) return genAiCallOf(attributes, library, "model");
  if (name === "run_sampling_request") return { kind: "chain", model: attributes.word("model") };
  // The call for a summary has no span with counts, and nor has a stream that broke off.
  if (name === "codex.compaction") return { kind: "chain", sumsCalls: true };
  if (name === "receiving_stream") return { kind: "plumbing", sumsCalls: true };
  const onlyDispatches = name === "turn/start" || TURN_OPERATIONS.has(attributes.get("codex.op"));
  return toolOf(span) ?? failedCallOf(span) ?? { kind: "plumbing", isChore: true, onlyDispatches };
}

/** Codex exports a span for each of its own functions, some hundreds a turn. */
export const readCodex: Convention = (span, library) => {
  const { attributes, name } = span;
  const isOfCodex = asString(attributes.get("target"))?.startsWith("codex_") === true;
  if (name === "session_task.turn" || attributes.has(`${TURN}input_tokens`)) return turnOf(span, isOfCodex);
  return isOfCodex ? innerOf(span, library) : undefined;
};

export const readCodexLog: LogConvention = (name, attributes): Logged | undefined => {
  const textAt = (key: string): string | null =>
    attributes.get(key) === "[REDACTED]" ? null : asString(attributes.get(key));
  switch (name) {
    case "codex.user_prompt": {
      const input = textAt("prompt");
      return input === null ? undefined : { relays: true, payload: { input } };
    }
    case "codex.agent_response": {
      const text = textAt("response");
      const isCut = String(attributes.get("response_truncated")) === "true";
      return text === null ? undefined : { relays: true, payload: { reply: { text: isCut ? `${text}…` : text } } };
    }
    case "codex.tool_result": {
      const payload = defined({ args: attributes.json("arguments"), result: attributes.get("output") });
      // Codex reports a success for any command that it could start.
      const error = errorOfExit(exitCodeIn(textAt("output") ?? "") ?? 0);
      return { payload, failure: error === undefined ? undefined : { error } };
    }
    default:
      return undefined;
  }
};
