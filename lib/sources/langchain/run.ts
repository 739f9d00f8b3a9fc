import { asArray, asFinite, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import type { Details, SourceStepKind } from "../fact";
import { filled, wordOf } from "../fields";
import { callOfReply, placesIn } from "../reply";
import { modelInputOf } from "./prompt";
import { fieldsOf, literalOf } from "../../json/python-repr";

export type Bodies = Omit<Details, "kind"> & { rest?: JsonObject };

const KINDS = new Map<Json | undefined, SourceStepKind>([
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

export function isPlumbingName(name: string | undefined): boolean {
  return name !== undefined && PLUMBING.test(name);
}

/** The client's project names the agent where the graph has only its default name. */
export function agentOfRoot(name: Json | undefined, project: Json | undefined): string | undefined {
  const isDefault = name === "LangGraph" || isPlumbingName(wordOf(name));
  return wordOf(isDefault && project !== undefined && project !== "default" ? project : name);
}

/** All that runs in a node inherits its metadata, so only the name tells the node itself. */
export function roundOf(name: string | undefined, metadata: Readonly<JsonObject>): number | undefined {
  const { langgraph_node: node, langgraph_step: step } = metadata;
  if (name === undefined || name !== node) return undefined;
  return asFinite(typeof step === "string" ? Number(step) : step) ?? undefined;
}

/** The path of a task of the functional API holds its caller's, where that of a `Send` has a number. */
export function isTaskRun(name: string | undefined, metadata: Readonly<JsonObject>): boolean {
  return roundOf(name, metadata) !== undefined && Array.isArray(asArray(metadata.langgraph_path)[1]);
}

export function kindOfRunType(runType: Json | undefined): SourceStepKind {
  return KINDS.get(runType) ?? "span";
}

/** The value of an object's only member, if it has that name. */
function unwrapped(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && key in value && Object.keys(value).length === 1 ? value[key] : value;
}

/** `traceable` puts a result that is no object under `outputs` in JavaScript, and `output` in Python. */
function returnedIn(outputs: Json | undefined): Json | undefined {
  return unwrapped(unwrapped(outputs, "outputs"), "output");
}

/** The wrapper of Gemini's client joins a stream into bare `content`, beside its counts. */
function joinedStreamIn({ content, usage_metadata: _counts, ...others }: Readonly<JsonObject>): string | null {
  return Object.keys(others).length === 0 ? asString(content) : null;
}

/** Reads a LangChain result, or the provider's own reply that a wrapped client reports. */
function modelBodiesOf(inputs: Json | undefined, outputs: Json | undefined, askedModel: string | undefined): Bodies {
  const reply = asObject(unwrapped(outputs, "output"));
  const {
    generations,
    choices: _choices,
    candidates: _candidates,
    content: _blocks,
    output: _items,
    ...others
  } = reply;
  const { message, about, info, summary } = placesIn(reply);
  const asked = askedModel ?? wordOf(asObject(inputs).model ?? asObject(inputs).modelId);

  return {
    ...callOfReply(reply, asked),
    input: modelInputOf(inputs),
    output: joinedStreamIn(reply) ?? unwrapped(outputs, "output"),
    rest: filled({
      response_metadata: generations === undefined ? others : { ...summary, ...info, ...about },
      invalid_tool_calls: message.invalid_tool_calls,
    }),
  };
}

/** The AI SDK hands a tool its arguments, and then the call's id with the conversation, which the model's call has too. */
function toolInputOf(inputs: Json | undefined): { args: Json | undefined; handed?: JsonObject } {
  const [args, call, ...further] = asArray(unwrapped(inputs, "args"));
  const { toolCallId, messages, ...options } = asObject(call);
  const isOfAiSdk = "args" in asObject(inputs) && toolCallId !== undefined && Array.isArray(messages);
  if (!isOfAiSdk || further.length > 0) return { args: unwrapped(inputs, "input") };
  return { args, handed: filled({ tool_call_id: toolCallId, options }) };
}

export function toolBodiesOf(inputs: Json | undefined, outputs: Json | undefined): Bodies {
  const { args, handed } = toolInputOf(inputs);
  const result = returnedIn(outputs);
  const message = asObject(typeof result === "string" ? fieldsOf(result) : (asObject(result).kwargs ?? result));
  const input = typeof args === "string" ? (literalOf(args) ?? args) : args;
  if (!("tool_call_id" in message && "content" in message)) return { input, output: result, rest: handed };

  const rest = filled({ ...handed, tool_call_id: message.tool_call_id, artifact: message.artifact });
  return {
    input,
    output: message.content,
    outputIsError: message.status === "error",
    tool: wordOf(message.name),
    rest,
  };
}

function withDocuments(outputs: Json | undefined): Json | undefined {
  const returned = returnedIn(outputs);
  if (Array.isArray(returned)) return { documents: returned };
  const { documents } = asObject(outputs);
  if (!Array.isArray(documents)) return outputs;
  const read = documents.map((document) => (typeof document === "string" && fieldsOf(document)) || document);
  return { ...asObject(outputs), documents: read };
}

/** What the inputs and outputs of a LangChain run say, whichever protocol carried them. */
export function bodiesOf(
  kind: SourceStepKind,
  inputs: Json | undefined,
  outputs: Json | undefined,
  askedModel?: string,
): Bodies {
  if (kind === "model") return modelBodiesOf(inputs, outputs, askedModel);
  if (kind === "embedding") return { ...callOfReply(asObject(outputs), askedModel), input: inputs, output: outputs };
  if (kind === "tool") return toolBodiesOf(inputs, outputs);
  return { input: inputs, output: kind === "retriever" ? withDocuments(outputs) : outputs };
}
