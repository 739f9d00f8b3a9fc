import { asFinite, type Json } from "../../../json/value";
import type { Details, SourceStepKind } from "../../fact";
import { wordOf } from "../../fields";
import { modelOf } from "../../reply";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import type { Convention } from "./convention";
import { genAiBillOf, genAiUsageOf, hasGenAiUsage, omitsCache } from "./gen-ai-usage";

const OPERATIONS: [SourceStepKind, names: string][] = [
  ["model", "chat text_completion generate_content"],
  // Semantic Kernel's names.
  ["model", "chat.completions chat.streaming_completions text.completions text.streaming_completions"],
  // LiteLLM's are those of its own functions.
  ["model", "completion acompletion atext_completion responses aresponses agenerate_content anthropic_messages"],
  ["embedding", "embeddings embedding aembedding"],
  ["tool", "execute_tool"],
  ["retriever", "retrieval"],
  ["agent", "invoke_agent invoke_workflow invoke_swarm invoke_graph"],
];
const KINDS = new Map<Json | undefined, SourceStepKind>(
  OPERATIONS.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind] as const)),
);

export function genAiKindOf(attributes: Attributes): SourceStepKind | undefined {
  return KINDS.get(attributes.get("gen_ai.operation.name"));
}

export function genAiBodiesOf(attributes: Attributes): Pick<Details, "input" | "output"> {
  const system = attributes.json("gen_ai.system_instructions");
  const input = attributes.json("gen_ai.input.messages", "gen_ai.prompt");
  return {
    input: system === undefined ? input : [{ role: "system", parts: system }, ...[input ?? []].flat()],
    output: attributes.json("gen_ai.output.messages", "gen_ai.completion"),
  };
}

/** What the GenAI attributes say of a model call. Other conventions build on it. */
export function genAiCallOf(attributes: Attributes, library: string, kind: SourceStepKind): Details {
  const reasons = [attributes.json("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason") ?? []].flat();
  if (reasons.length > 1) attributes.set("gen_ai.response.finish_reasons", reasons);
  const seconds = asFinite(
    attributes.take("gen_ai.response.time_to_first_chunk", "gen_ai.client.operation.time_to_first_chunk"),
  );
  const asked = wordOf(attributes.get("gen_ai.request.model"));
  const model = modelOf(attributes.word("gen_ai.response.model", "gen_ai.request.model"), asked);
  const usage = genAiUsageOf(attributes, library, model);
  return {
    kind,
    model,
    provider: attributes.word("gen_ai.provider.name", "gen_ai.system")?.toLowerCase(),
    usage,
    omitsCache: omitsCache(library, model, usage),
    ...genAiBillOf(attributes),
    responseId: wordOf(attributes.get("gen_ai.response.id")),
    finishReason: wordOf(reasons[0]),
    firstTokenMs: seconds === null ? undefined : Math.round(seconds * 1000),
    wasAccepted: attributes.get("http.response.status_code") === 200,
    ...genAiBodiesOf(attributes),
  };
}

/** The tokens of a step that is no call. They count if no call below it has any. */
export function genAiSumOf(attributes: Attributes, library: string): Omit<Details, "kind"> {
  if (!hasGenAiUsage(attributes)) return {};
  const model = attributes.word("gen_ai.response.model", "gen_ai.request.model");
  const provider = attributes.word("gen_ai.provider.name", "gen_ai.system")?.toLowerCase();
  return { model, provider, usage: genAiUsageOf(attributes, library, model), ...genAiBillOf(attributes) };
}

export function genAiToolOf(attributes: Attributes, spanName: string): Details {
  return {
    kind: "tool",
    tool: attributes.word("gen_ai.tool.name") ?? wordOf(/^execute_tool (\S+)$/.exec(spanName)?.[1]),
    input: attributes.json("gen_ai.tool.call.arguments"),
    output: attributes.json("gen_ai.tool.call.result"),
  };
}

const OF_A_CALL = /^gen_ai\.(system|provider|prompt|completion|input|output|response|request\.(?!model$))/;
const OF_ANOTHER_SERVICE = ["db.system", "db.system.name", "http.route"];

/** Early instrumentation names no operation. A model's name alone is no sign of a call: proxies put it on every span. */
function impliedKindOf({ attributes, events, failed }: Span): SourceStepKind | undefined {
  if (attributes.has("gen_ai.tool.name")) return "tool";
  const hasModel = attributes.has("gen_ai.request.model") || attributes.has("gen_ai.response.model");
  if (hasGenAiUsage(attributes)) return attributes.has("gen_ai.agent.name") && !hasModel ? "agent" : "model";
  if (!hasModel || OF_ANOTHER_SERVICE.some((key) => attributes.has(key))) return undefined;
  const names = [...attributes.keys(), ...events.map(({ name }) => name)];
  return failed || names.some((name) => OF_A_CALL.test(name) || /^gen_ai\.(choice|\w+\.message)$/.test(name))
    ? "model"
    : undefined;
}

/** OpenTelemetry's own conventions for generative AI, old and new. */
export const readGenAi: Convention = (span, library) => {
  const { attributes } = span;
  const known = genAiKindOf(attributes);
  const kind = known ?? (attributes.has("gen_ai.operation.name") ? "chain" : impliedKindOf(span));
  if (known !== undefined) attributes.delete("gen_ai.operation.name");

  switch (kind) {
    case undefined:
      return undefined;
    case "model":
    case "embedding":
      return genAiCallOf(attributes, library, kind);
    case "tool": {
      // Strands gives a tool's failure back to the model, and marks it only so.
      const error = attributes.get("gen_ai.tool.status") === "error" ? "The tool gave an error." : undefined;
      return { ...genAiToolOf(attributes, span.name), error };
    }
    case "retriever": {
      const documents = attributes.json("gen_ai.retrieval.documents");
      return { kind, input: attributes.take("gen_ai.retrieval.query.text"), output: documents && { documents } };
    }
    default: {
      const agent = kind === "agent" ? attributes.word("gen_ai.agent.name", "gen_ai.workflow.name") : undefined;
      return { kind, agent, ...genAiSumOf(attributes, library), ...genAiBodiesOf(attributes) };
    }
  }
};
