import { tryParseJson } from "../../../json/parse";
import { asString, type Json } from "../../../json/value";
import { wordOf } from "../../fields";
import { agentOfRoot, bodiesOf, isPlumbingName, kindOfRunType } from "../../langchain/run";
import { mergedCall } from "../../reply";
import { usageOf } from "../../usage";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import type { Convention } from "./convention";
import { genAiCallOf } from "./gen-ai";

/** Python's client writes these as bytes, which OTLP's JSON gives in base64. */
function bodyAt(attributes: Attributes, key: string): Json | undefined {
  const body = attributes.json(key);
  if (typeof body !== "string" || !body.startsWith("eyJ")) return body;
  return tryParseJson(Buffer.from(body, "base64").toString()) ?? body;
}

/**
 * The client wraps a run's own error, with its class and stack, in a new exception that says nothing more. It marks a
 * span as OK if it sends the run's start apart from its end, and OpenTelemetry then ignores the failure's status.
 */
function unwrapError(span: Span): void {
  const wrapper = span.events.findLast(({ name }) => name === "exception");
  const error = asString(wrapper?.attributes.get("exception.message"));
  if (error === null || wrapper?.attributes.get("exception.type") !== "Exception") return;
  span.failed = true;
  span.statusMessage = error;
  span.events = span.events.filter((event) => event !== wrapper);
}

/** LangSmith's OpenTelemetry mode, which puts LangChain's own inputs and outputs on every span. */
export const readLangSmith: Convention = (span, library) => {
  const { attributes, name, traceId, parentSpanId } = span;
  const type = attributes.word("langsmith.span.kind")?.toLowerCase();
  if (type === undefined) return undefined;
  unwrapError(span);

  // Python's client gives a root a parent that it never sends, with an id made from the run's own.
  const isParentless = parentSpanId !== "" && traceId.startsWith(parentSpanId);
  const isTop = isParentless || /^0*$/.test(parentSpanId);
  const isNoise = isPlumbingName(name) || asString(attributes.get("langsmith.span.tags"))?.includes("langsmith:hidden");
  const kind = type === "chain" && !isTop && isNoise ? "plumbing" : kindOfRunType(type);
  const { rest: _, ...bodies } = bodiesOf(
    kind,
    bodyAt(attributes, "gen_ai.prompt"),
    bodyAt(attributes, "gen_ai.completion"),
  );
  const agent = isTop ? agentOfRoot(name, attributes.get("langsmith.trace.session_name")) : undefined;
  const declared = agent === name || agent === undefined ? undefined : false;
  // A chain that hands a reply on is given the reply's counts, so only a call's are read.
  if (kind !== "model" && kind !== "embedding")
    return {
      ...bodies,
      kind: kind === "span" ? "chain" : kind,
      tool: wordOf(name),
      agent,
      declared,
      isParentless,
    };

  // Its `gen_ai.system` is only a guess from the model's name.
  const provider = wordOf(attributes.get("langsmith.metadata.ls_provider"));
  const call = genAiCallOf(attributes, library, kind);
  const noted = usageOf(attributes.json("langsmith.usage_metadata", "langsmith.metadata.usage_metadata"), call.model);
  return {
    ...mergedCall(
      { ...call, provider: provider ?? bodies.provider ?? call.provider, usage: noted ?? call.usage },
      bodies,
    ),
    kind,
    agent,
    declared,
    input: bodies.input ?? call.input,
    output: bodies.output ?? call.output,
    isParentless,
  };
};
