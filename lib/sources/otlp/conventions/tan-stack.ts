import { asArray, asObject, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import type { Convention } from "./convention";
import { genAiSumOf, genAiToolOf } from "./gen-ai";

const OF_A_WHOLE_CHAT = ["tanstack.ai.iterations", "tanstack.ai.completion.reason"];
/** A chat that threw has none of its own keys, and any program may set one of these. */
const OF_A_FAILED_CHAT = [
  "gen_ai.system",
  "gen_ai.request.model",
  "langfuse.trace.input",
  "langfuse.observation.input",
];

function contentOf(messages: Json | undefined): Json | undefined {
  const { content } = asObject(asArray(messages)[0]);
  return content === undefined ? undefined : unwrapJson(content);
}

/** TanStack AI uses the program's own tracer. Its span for a whole `chat()` looks like one more model call. */
export const readTanStack: Convention = ({ attributes, name, failed }, library) => {
  if (attributes.has("tanstack.ai.tool.outcome")) {
    attributes.take("langfuse.observation.input", "langfuse.observation.output");
    return {
      ...genAiToolOf(attributes, name),
      input: contentOf(attributes.json("gen_ai.input.messages")),
      output: contentOf(attributes.json("gen_ai.output.messages")),
    };
  }
  if (!name.startsWith("chat ") || attributes.has("gen_ai.operation.name")) return undefined;
  const has = (key: string): boolean => attributes.has(key);
  const isWhole = OF_A_WHOLE_CHAT.some(has) || (failed && OF_A_FAILED_CHAT.every(has));
  if (!isWhole || has("langfuse.observation.type")) return undefined;
  return { kind: "agent", agent: attributes.word("gen_ai.agent.name"), ...genAiSumOf(attributes, library) };
};
