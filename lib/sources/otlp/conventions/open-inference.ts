import { asArray, asObject, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import type { Details, SourceStepKind } from "../../fact";
import { defined, wordOf } from "../../fields";
import { bodiesOf, isPlumbingName, toolBodiesOf } from "../../langchain/run";
import { mergedCall, type CallDetails } from "../../reply";
import { dollarsOf, type UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import { prefixed, takeUsage, type Convention } from "./convention";

const KINDS = new Map<string, SourceStepKind>([
  ["LLM", "model"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["RETRIEVER", "retriever"],
  ["AGENT", "agent"],
]);

// Under LlamaIndex every method of a model has a model's kind, those that call nothing too.
const BESIDE_A_CALL = /\._(prepare_chat_with_tools|validate_chat_with_tools_response)$/;

const count = (...keys: string[]): string[] => prefixed("llm.token_count.", ...keys);

const USAGE: UsageSpelling = {
  input: count("prompt"),
  output: count("completion"),
  total: count("total"),
  cacheRead: count("prompt_details.cache_read", "prompt_details.cache_input"),
  cacheWrite: count("prompt_details.cache_write"),
  inputAudio: count("prompt_details.audio"),
  reasoning: count("completion_details.reasoning"),
  outputAudio: count("completion_details.audio"),
};

/** Each item of a list sits under a key that says what it is. */
function itemsOf(list: Json | undefined, key: string): Json[] | undefined {
  return Array.isArray(list) ? list.map((item) => asObject(item)[key] ?? item) : undefined;
}

function messagesAt(attributes: Attributes, prefix: string): Json[] | undefined {
  return itemsOf(attributes.tree(prefix), "message")?.map((item) => {
    const { contents, tool_calls: calls, ...message } = asObject(item);
    const blocks = itemsOf(contents, "message_content")?.map((block) => {
      const { image } = asObject(asObject(block).image);
      return image === undefined ? block : { type: "image", image };
    });
    return defined({ ...message, content: blocks ?? message.content, tool_calls: itemsOf(calls, "tool_call") });
  });
}

function valueAt(attributes: Attributes, side: "input" | "output"): Json | undefined {
  const isText = attributes.take(`${side}.mime_type`) === "text/plain";
  return isText ? attributes.take(`${side}.value`) : attributes.json(`${side}.value`);
}

function declaredCallOf(attributes: Attributes): CallDetails {
  const model = attributes.word("llm.response.model_name", "llm.model_name", "embedding.model_name");
  return {
    model,
    provider: attributes.word("llm.provider", "llm.system"),
    usage: takeUsage(attributes, USAGE, model),
    cost: dollarsOf(attributes.take("llm.cost.total")),
    responseId: wordOf(attributes.get("gen_ai.response.id")),
    finishReason: attributes.word("llm.finish_reason"),
  };
}

/** `input.value` and `output.value` say again what the message attributes say, in the framework's own form. */
function callOf(
  attributes: Attributes,
  kind: SourceStepKind,
  input: Json | undefined,
  output: Json | undefined,
): Details {
  const raw = bodiesOf(kind, input, output, wordOf(attributes.get("llm.model_name")));
  const settings = attributes.json("llm.invocation_parameters");
  // Parsed, so that a credential among the settings is seen and removed.
  if (settings !== undefined) attributes.set("llm.invocation_parameters", settings);
  return {
    kind,
    ...mergedCall(declaredCallOf(attributes), raw),
    input: messagesAt(attributes, "llm.input_messages.") ?? raw.input,
    output: messagesAt(attributes, "llm.output_messages.") ?? raw.output,
  };
}

function documentsAt(attributes: Attributes): Json | undefined {
  const documents = asArray(itemsOf(attributes.tree("retrieval.documents."), "document")).map(asObject);
  if (documents.length === 0) return undefined;
  return { documents: documents.map((document) => ({ ...document, metadata: unwrapJson(document.metadata ?? {}) })) };
}

export const readOpenInference: Convention = ({ attributes, name: spanName }) => {
  const declared = attributes.word("openinference.span.kind");
  if (declared === undefined) return undefined;

  const known = BESIDE_A_CALL.test(spanName) ? "plumbing" : KINDS.get(declared.toUpperCase());
  const kind = known ?? (isPlumbingName(spanName) ? "plumbing" : "chain");
  const [input, output] = [valueAt(attributes, "input"), valueAt(attributes, "output")];
  if (kind === "model" || kind === "embedding") return callOf(attributes, kind, input, output);
  if (kind === "tool") {
    const { rest: _, ...bodies } = toolBodiesOf(input, output);
    return { ...bodies, kind, tool: attributes.word("tool.name") ?? wordOf(spanName) };
  }
  // OpenAI's agents are the nodes of a graph, with their names for ids.
  const node = attributes.get("graph.node.id") === spanName ? wordOf(spanName) : undefined;
  const agent = kind === "agent" ? (attributes.word("agent.name") ?? node) : undefined;
  const hasSum = [...count("prompt", "completion"), "llm.cost.total"].some((key) => attributes.has(key));
  return { kind, agent, ...(hasSum && declaredCallOf(attributes)), input, output: documentsAt(attributes) ?? output };
};
