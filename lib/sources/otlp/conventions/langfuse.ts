import { WORDLESS_ERRORS } from "../../../evidence/error";
import { asObject, asString, isObject, type Json } from "../../../json/value";
import { tokensOf, type Tokens } from "../../../outline/tokens";
import type { SourceStepKind } from "../../fact";
import { countOf, wordOf } from "../../fields";
import { isPlumbingName, toolBodiesOf } from "../../langchain/run";
import { callOfReply, mergedCall } from "../../reply";
import { dollarsOf, reportedBy, usageOf, type UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import { IS_REMOTE, SAYS_IF_REMOTE, type Span } from "../wire";
import { argumentsOf, prefixed, type Reading } from "./convention";

const KINDS = new Map<string | undefined, SourceStepKind>([
  ["generation", "model"],
  ["embedding", "embedding"],
  ["tool", "tool"],
  ["retriever", "retriever"],
  ["agent", "agent"],
]);

// Its integrations flatten a provider's details, with `input_` or `output_` in front of each.
const DETAILS: UsageSpelling = {
  input: ["input"],
  output: ["output"],
  total: ["total"],
  cacheRead: [
    ...prefixed("input_", "cached_tokens", "cache_read", "cached", "flex_cache_read", "priority_cache_read"),
    "cache_read_input_tokens",
  ],
  cacheWrite: [...prefixed("input_", "cache_creation", "cache_write_tokens"), "cache_creation_input_tokens"],
  cacheWriteMinutes: prefixed("input_", "ephemeral_5m_input_tokens", "cache_creation_5m"),
  cacheWriteHour: prefixed("input_", "ephemeral_1h_input_tokens", "cache_creation_1h"),
  inputAudio: prefixed("input_", "audio_tokens", "audio"),
  inputImage: prefixed("input_", "image_tokens", "image"),
  reasoning: prefixed("output_", "reasoning_tokens", "reasoning", "flex_reasoning", "priority_reasoning"),
  outputAudio: prefixed("output_", "audio_tokens", "audio"),
  outputImage: prefixed("output_", "image_tokens", "image"),
};

/** Langfuse counts each token under one key, so its `input` and `output` are only what is left over. */
function detailedUsageOf(details: Json | undefined, model: string | undefined): Tokens | undefined {
  if (!isObject(details) || !("input" in details || "output" in details)) return usageOf(details, model);
  const reported = reportedBy(DETAILS, (keys) => {
    const counts = keys.map((key) => details[key]);
    return counts.find(countOf) ?? counts.find((count) => countOf(count) === 0);
  });
  const sumOf = (keys: RegExp): number =>
    Object.entries(details).reduce((sum, [key, count]) => sum + (keys.test(key) ? (countOf(count) ?? 0) : 0), 0);
  const [input, output] = [countOf(details.input), countOf(details.output)];
  if (reported.total === (input ?? 0) + (output ?? 0)) return tokensOf({ ...reported, input, output }, {}, model);

  const wholeOutput = sumOf(/^output(_|$)/);
  // Writes that are listed both as a sum and by lifetime would be added twice.
  const wholeInput = Math.min(
    sumOf(/^input(_|$)|^cache_\w+_input_tokens$/),
    (reported.total ?? Infinity) - wholeOutput,
  );
  const wholes = { input: Math.max(wholeInput, input ?? 0), output: output === undefined ? undefined : wholeOutput };
  return tokensOf({ ...reported, ...wholes }, {}, model);
}

function costOf(details: Json | undefined): number | undefined {
  const { total, ...parts } = asObject(details);
  return dollarsOf(total ?? Object.values(parts).reduce((sum: number, part) => sum + (dollarsOf(part) ?? 0), 0));
}

function firstTokenMsOf(attributes: Attributes, start: number): number | undefined {
  const ms = Date.parse(asString(attributes.json("langfuse.observation.completion_start_time")) ?? "") - start / 1000;
  return ms >= 0 ? Math.round(ms) : undefined;
}

/** Its LangChain handler calls a graph an agent only if the graph's name has that word in it. */
function traceNameOf({ attributes, name }: Span): string | undefined {
  const isGraph = attributes.get("langfuse.observation.metadata.is_langchain_root") === true && name !== "LangGraph";
  return wordOf(attributes.get("langfuse.trace.name") ?? (isGraph ? name : undefined));
}

/** That handler reports LangGraph's pause as a remark, without the class that was thrown. A breakpoint's is `()`. */
function pauseIn(attributes: Attributes): string | undefined {
  const remark = asString(attributes.get("langfuse.observation.status_message"));
  return remark !== null && /^(?:[([]Interrupt\(value=|\(\)$)/.test(remark) ? `GraphInterrupt(${remark})` : undefined;
}

const SIGNS = prefixed("langfuse.", "observation.type", "observation.input", "observation.output", "trace.input");
const ROOT_MARKS = prefixed("langfuse.internal.", "is_app_root", "as_root");
const MODEL = prefixed("langfuse.observation.", "model.name", "model");

/**
 * Langfuse's SDKs, and spans written for its endpoint. These attributes may be added to a span of any convention, so
 * they go over what `other` made of it.
 */
export function readLangfuse(span: Span, other: Reading | undefined): Reading | undefined {
  const { attributes, name, start } = span;
  // Its exporter drops spans with no AI in them, such as the request's, and marks the highest that it sends.
  if (ROOT_MARKS.some((key) => attributes.get(key) === true)) span.flags |= SAYS_IF_REMOTE | IS_REMOTE;
  if (![...SIGNS, ...MODEL].some((key) => attributes.has(key))) return other;
  const type = attributes.word("langfuse.observation.type")?.toLowerCase();
  const model = attributes.word(...MODEL);
  const implied = model !== undefined ? "model" : isPlumbingName(name) ? "plumbing" : "chain";
  const kind = KINDS.get(type) ?? other?.kind ?? implied;
  const input = argumentsOf(attributes.json("langfuse.observation.input", "langfuse.trace.input")) ?? other?.input;
  const output = attributes.json("langfuse.observation.output", "langfuse.trace.output") ?? other?.output;
  const declared = {
    model,
    usage: detailedUsageOf(attributes.json("langfuse.observation.usage_details"), model),
    cost: costOf(attributes.json("langfuse.observation.cost_details")),
  };
  const call = mergedCall(declared, kind === "model" && !other?.usage ? callOfReply(asObject(output)) : (other ?? {}));
  const hasFailed = attributes.get("langfuse.observation.level") === "ERROR";
  const message = hasFailed ? asString(attributes.take("langfuse.observation.status_message")) : null;
  const agent = other?.agent ?? (kind === "agent" ? wordOf(name) : undefined);
  const traceName = kind === "chain" ? traceNameOf(span) : undefined;
  const bodies = kind === "tool" ? toolBodiesOf(input, output) : { input, output };

  return {
    ...other,
    ...call,
    model: call.model ?? other?.model,
    kind,
    agent: agent ?? traceName,
    declared: agent === undefined && traceName !== undefined ? false : other?.declared,
    tool: other?.tool ?? wordOf(name),
    firstTokenMs: firstTokenMsOf(attributes, start) ?? other?.firstTokenMs,
    input: bodies.input,
    output: kind === "retriever" && Array.isArray(output) ? { documents: output } : bodies.output,
    outputIsError: bodies.outputIsError ?? other?.outputIsError,
    // Its handler for Python sends `str(error)`, which is empty for a dropped stream and a cancelled task.
    mayBeStopped: message === "",
    error: hasFailed ? message || WORDLESS_ERRORS.step : (pauseIn(attributes) ?? other?.error),
  };
}
