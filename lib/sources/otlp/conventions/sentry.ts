import { asArray, asObject, asString, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { listOf, wordOf } from "../../fields";
import type { Attributes } from "../attributes";
import type { Convention, Reading } from "./convention";
import { readGenAi } from "./gen-ai";

/** The text is bare for a stream, and otherwise a JSON list with a string for each choice. */
function replyOf(attributes: Attributes): Json | undefined {
  const text = asString(attributes.take("gen_ai.response.text")) ?? "";
  const list = attributes.get("gen_ai.response.streaming") === true ? [] : asArray(unwrapJson(text));
  const texts = list.length > 0 && list.every((item) => typeof item === "string") ? list : [text];
  // A stream of the Responses API lists all its items here.
  const calls = asArray(attributes.json("gen_ai.response.tool_calls")).filter(
    (item) => !["message", "reasoning"].includes(asString(asObject(item).type) ?? ""),
  );
  if (calls.length === 0 && text === "") return undefined;
  return texts.map((content, at) => ({ role: "assistant", content, tool_calls: at === 0 ? [...calls] : [] }));
}

/** Sentry ends a stream's span well however the stream ended. For the Responses API it lists each status in turn. */
function endingOf(attributes: Attributes, { finishReason: first, usage }: Reading): Partial<Reading> {
  if (attributes.get("sentry.origin") !== "auto.ai.openai" || attributes.get("gen_ai.response.streaming") !== true)
    return {};
  const isOpen = (reason: string | undefined): boolean => [undefined, "queued", "in_progress"].includes(reason);
  const last = isOpen(first) ? wordOf(listOf(attributes.get("gen_ai.response.finish_reasons")).at(-1)) : first;
  if (last === "failed") return { finishReason: last, error: "The reply failed." };
  if (!isOpen(last)) return { finishReason: last };
  // Counts come last, so a stream that has them was read to its end.
  const error = usage === undefined ? "CancelledError: The stream was dropped, or broke off." : undefined;
  return { finishReason: undefined, error };
}

/** Sentry's spans follow the GenAI conventions, with keys of their own for the operation and for some bodies. */
export const readSentry: Convention = (span, library) => {
  const { attributes } = span;
  const operation = /^gen_ai\.(\w+)$/.exec(asString(attributes.get("sentry.op")) ?? "")?.[1];
  if (operation === undefined) return undefined;
  if (!attributes.has("gen_ai.operation.name")) attributes.set("gen_ai.operation.name", operation);
  const reading = readGenAi(span, library);
  if (reading === undefined) return undefined;

  return {
    ...reading,
    ...endingOf(attributes, reading),
    input: reading.input ?? attributes.json("gen_ai.tool.input", "gen_ai.embeddings.input"),
    output: reading.output ?? (reading.kind === "tool" ? attributes.json("gen_ai.tool.output") : replyOf(attributes)),
  };
};
