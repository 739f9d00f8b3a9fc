import { asArray, asObject, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import type { Convention } from "./convention";
import { genAiSumOf, genAiToolOf } from "./gen-ai";

const OF_A_WHOLE_CHAT = ["tanstack.ai.iterations", "tanstack.ai.completion.reason", "langfuse.trace.input"];

function contentOf(messages: Json | undefined): Json | undefined {
  const { content } = asObject(asArray(messages)[0]);
  return content === undefined ? undefined : unwrapJson(content);
}

/** TanStack AI uses the program's own tracer. Its span for a whole `chat()` looks like one more model call. */
export const readTanStack: Convention = ({ attributes, name }, library) => {
  if (attributes.has("tanstack.ai.tool.outcome")) {
    attributes.take("langfuse.observation.input", "langfuse.observation.output");
    return {
      ...genAiToolOf(attributes, name),
      input: contentOf(attributes.json("gen_ai.input.messages")),
      output: contentOf(attributes.json("gen_ai.output.messages")),
    };
  }
  if (!name.startsWith("chat ") || attributes.has("gen_ai.operation.name")) return undefined;
  const isWhole = !attributes.has("langfuse.observation.type") && OF_A_WHOLE_CHAT.some((key) => attributes.has(key));
  if (!isWhole) return undefined;
  return { kind: "agent", agent: attributes.word("gen_ai.agent.name"), ...genAiSumOf(attributes, library) };
};
