import { asArray, asObject, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import type { Details, SourceStepKind } from "../../fact";
import { wordOf } from "../../fields";
import type { Attributes } from "../attributes";
import { argumentsOf, type Convention } from "./convention";
import { genAiCallOf, genAiKindOf, genAiSumOf } from "./gen-ai";

const KINDS = new Map<string, SourceStepKind>([
  ["workflow", "agent"],
  ["agent", "agent"],
  ["tool", "tool"],
]);

function messagesAt(attributes: Attributes, prefix: string, role: string): Json[] | undefined {
  const messages = attributes.tree(prefix);
  if (!Array.isArray(messages)) return undefined;
  return messages.map(asObject).map(({ content = null, ...message }) => {
    // Content is JSON text unless it was a string: "null" for a turn with none, a list for blocks.
    const blocks = unwrapJson(content);
    const isBlocks = Array.isArray(blocks) && blocks.length > 0 && blocks.every((block) => "type" in asObject(block));
    const isNone = content === "null" && message.role === "assistant" && role === "user";
    return { role, ...message, content: isBlocks ? blocks : isNone ? null : content };
  });
}

function callOf(attributes: Attributes, library: string, requestType: string | undefined): Details {
  const call = genAiCallOf(attributes, library, requestType?.includes("embedding") ? "embedding" : "model");
  const output = messagesAt(attributes, "gen_ai.completion.", "assistant");
  return {
    ...call,
    input: messagesAt(attributes, "gen_ai.prompt.", "user") ?? call.input,
    output: output ?? call.output,
    finishReason: call.finishReason ?? wordOf(asObject(asArray(output)[0]).finish_reason),
  };
}

/**
 * A workflow or an agent gives its name to every span that its own process begins inside it. In JavaScript one that
 * throws is never sent, and what it leaves behind must not pass for a whole run.
 */
export function isInsideWorkflow(attributes: Attributes): boolean {
  const kind = KINDS.get(wordOf(attributes.get("traceloop.span.kind")) ?? "");
  return kind !== "agent" && attributes.has("traceloop.workflow.name");
}

/** Traceloop's workflow spans, and the numbered prompts of its older model spans. */
export const readOpenLlmetry: Convention = ({ attributes }, library) => {
  const requestType = attributes.word("llm.request.type");
  if (requestType !== undefined || attributes.has("gen_ai.prompt.0.content"))
    return callOf(attributes, library, requestType);

  const declared = attributes.word("traceloop.span.kind");
  if (declared === undefined) return undefined;
  // Under LlamaIndex a model call is a task as well.
  const operation = genAiKindOf(attributes);
  if (operation === "model" || operation === "embedding") return callOf(attributes, library, operation);

  const name = attributes.word("traceloop.entity.name");
  // `withConversation` names a workflow for the thread's id, which is no agent and must not show below `bodies`.
  const isConversation =
    declared === "workflow" && name?.startsWith("conversation.") === true && attributes.has("gen_ai.conversation.id");
  const kind = isConversation ? "chain" : (KINDS.get(declared) ?? "chain");
  return {
    kind,
    name: isConversation ? "conversation" : undefined,
    agent: kind === "agent" ? name : undefined,
    tool: name,
    ...genAiSumOf(attributes, library),
    input: argumentsOf(attributes.json("traceloop.entity.input")),
    output: attributes.json("traceloop.entity.output"),
  };
};
