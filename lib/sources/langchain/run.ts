import { asArray, asObject, isObject, type Json, type JsonObject } from "../../json/value";
import type { Details, StepKind } from "../fact";
import { filled, wordOf } from "../fields";
import { usageOf } from "../usage";
import { modelInputOf } from "./prompt";
import { fieldsOf, literalOf } from "./python-repr";

export type Bodies = Omit<Details, "kind"> & { rest?: JsonObject };

const KINDS = new Map<Json | undefined, StepKind>([
  ["chain", "chain"],
  ["llm", "model"],
  ["tool", "tool"],
  ["retriever", "retriever"],
  ["embedding", "embedding"],
  ["prompt", "chain"],
  ["parser", "chain"],
]);
const PLUMBING =
  /^(__start__|__end__|_write|_route|Channel(Read|Write)|Branch(<|$)|Runnable(Lambda|Sequence|Callable)$)/;

export function isPlumbing(name: string | undefined): boolean {
  return name !== undefined && PLUMBING.test(name);
}

export function kindOf(runType: Json | undefined): StepKind {
  return KINDS.get(runType) ?? "span";
}

/** The value of an object's only member, if it has that name. */
function unwrapped(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && key in value && Object.keys(value).length === 1 ? value[key] : value;
}

/** Reads a LangChain result, or the provider's own reply that a wrapped client reports. */
function modelBodiesOf(inputs: Json | undefined, outputs: Json | undefined): Bodies {
  const reply = asObject(unwrapped(outputs, "output"));
  const { generations, choices, content: _blocks, output: _items, ...others } = reply;
  const first = asObject(asArray(generations ?? choices).flat()[0]);
  const message = asObject(asObject(first.message).kwargs ?? first.message);
  const about = asObject(message.response_metadata);
  const summary = asObject(reply.llm_output ?? reply.llmOutput);
  const info = asObject(first.generation_info ?? first.generationInfo);
  const counts = [message.usage_metadata, reply.usage_metadata, reply.usage, about.usage, about.token_usage];

  return {
    input: modelInputOf(inputs),
    output: unwrapped(outputs, "output"),
    model: wordOf(about.model_name ?? about.model ?? summary.model_name ?? reply.model ?? asObject(inputs).model),
    provider: wordOf(about.model_provider),
    finishReason: wordOf(
      info.finish_reason ?? about.finish_reason ?? about.stop_reason ?? first.finish_reason ?? reply.stop_reason,
    ),
    usage: [...counts, summary.token_usage, summary.tokenUsage, summary.usage].map(usageOf).find(Boolean),
    rest: filled({
      response_metadata: generations === undefined ? others : { ...summary, ...info, ...about },
      invalid_tool_calls: message.invalid_tool_calls,
    }),
  };
}

export function toolBodiesOf(inputs: Json | undefined, outputs: Json | undefined): Bodies {
  const args = unwrapped(inputs, "input");
  const result = unwrapped(outputs, "output");
  const message = asObject(typeof result === "string" ? fieldsOf(result) : (asObject(result).kwargs ?? result));
  const input = typeof args === "string" ? (literalOf(args) ?? args) : args;
  if (!("tool_call_id" in message && "content" in message)) return { input, output: result };

  const rest = filled({ tool_call_id: message.tool_call_id, artifact: message.artifact });
  return { input, output: message.content, tool: wordOf(message.name), rest };
}

function withDocuments(outputs: Json | undefined): Json | undefined {
  const { documents } = asObject(outputs);
  if (!Array.isArray(documents)) return outputs;
  const read = documents.map((document) => (typeof document === "string" && fieldsOf(document)) || document);
  return { ...asObject(outputs), documents: read };
}

/** What the inputs and outputs of a LangChain run say, whichever protocol carried them. */
export function bodiesOf(kind: StepKind, inputs: Json | undefined, outputs: Json | undefined): Bodies {
  if (kind === "model") return modelBodiesOf(inputs, outputs);
  if (kind === "tool") return toolBodiesOf(inputs, outputs);
  return { input: inputs, output: kind === "retriever" ? withDocuments(outputs) : outputs };
}
