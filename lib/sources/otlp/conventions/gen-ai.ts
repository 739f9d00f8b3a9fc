import { asFinite, type Json } from "../../../json/value";
import type { Details, StepKind, Usage } from "../../fact";
import { wordOf } from "../../fields";
import { withCacheIncluded } from "../../usage";
import type { Attributes } from "../attributes";

const KINDS = new Map<Json | undefined, StepKind>([
  ["chat", "model"],
  ["text_completion", "model"],
  ["generate_content", "model"],
  ["embeddings", "embedding"],
  ["execute_tool", "tool"],
  ["retrieval", "retriever"],
  ["invoke_agent", "agent"],
  ["invoke_workflow", "agent"],
]);

export function genAiUsageOf(attributes: Attributes): Usage {
  return withCacheIncluded({
    input: attributes.count("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    output: attributes.count("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    cacheRead: attributes.count(
      "gen_ai.usage.cache_read.input_tokens",
      "gen_ai.usage.cache_read_input_tokens",
      "gen_ai.usage.cache_read_tokens",
      "gen_ai.usage.details.cache_read_tokens",
    ),
    cacheWrite: attributes.count(
      "gen_ai.usage.cache_creation.input_tokens",
      "gen_ai.usage.cache_creation_input_tokens",
      "gen_ai.usage.cache_write_tokens",
      "gen_ai.usage.details.cache_write_tokens",
    ),
    reasoning: attributes.count(
      "gen_ai.usage.reasoning.output_tokens",
      "gen_ai.usage.reasoning_tokens",
      "gen_ai.usage.details.reasoning_tokens",
    ),
  });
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
export function genAiCallOf(attributes: Attributes, kind: StepKind): Details {
  const reasons = [attributes.get("gen_ai.response.finish_reasons") ?? []].flat();
  if (reasons.length === 1) attributes.delete("gen_ai.response.finish_reasons");
  const seconds = asFinite(
    attributes.take("gen_ai.response.time_to_first_chunk", "gen_ai.client.operation.time_to_first_chunk"),
  );
  return {
    kind,
    model: attributes.word("gen_ai.response.model", "gen_ai.request.model"),
    provider: attributes.word("gen_ai.provider.name", "gen_ai.system")?.toLowerCase(),
    usage: genAiUsageOf(attributes),
    finishReason: wordOf(reasons[0]),
    firstTokenMs: seconds === null ? undefined : Math.round(seconds * 1000),
    ...genAiBodiesOf(attributes),
  };
}

export function genAiToolOf(attributes: Attributes, spanName: string): Details {
  return {
    kind: "tool",
    tool: attributes.word("gen_ai.tool.name") ?? wordOf(/^execute_tool (\S+)$/.exec(spanName)?.[1]),
    input: attributes.json("gen_ai.tool.call.arguments"),
    output: attributes.json("gen_ai.tool.call.result"),
  };
}

/** Early instrumentation names no operation. */
function impliedKindOf(attributes: Attributes): StepKind | undefined {
  if (attributes.has("gen_ai.tool.name")) return "tool";
  return attributes.has("gen_ai.request.model") || attributes.has("gen_ai.response.model") ? "model" : undefined;
}

/** OpenTelemetry's own conventions for generative AI, old and new. */
export function readGenAi(attributes: Attributes, spanName: string): Details | undefined {
  const operation = attributes.get("gen_ai.operation.name");
  const kind = operation === undefined ? impliedKindOf(attributes) : (KINDS.get(operation) ?? "chain");
  if (KINDS.has(operation)) attributes.delete("gen_ai.operation.name");

  switch (kind) {
    case undefined:
      return undefined;
    case "model":
    case "embedding":
      return genAiCallOf(attributes, kind);
    case "tool":
      return genAiToolOf(attributes, spanName);
    case "retriever": {
      const documents = attributes.json("gen_ai.retrieval.documents");
      return { kind, input: attributes.take("gen_ai.retrieval.query.text"), output: documents && { documents } };
    }
    default: {
      const agent = kind === "agent" ? attributes.word("gen_ai.agent.name") : undefined;
      return { kind, agent, ...genAiBodiesOf(attributes) };
    }
  }
}
