import { asObject, type Json } from "../../json/value";
import { textOf, type Message } from "../conversation/message";
import { conversationOf, responseOf } from "../conversation/read";
import { conversationIn, isWords, parsed } from "./state";

/** What a step gave back. `text` is null for a conversation that ends without a reply. */
export interface Reply {
  text: string | null;
}

/** Where applications and frameworks keep a reply. The first outrank a conversation, and the others give way to one. */
export const ANSWER_KEYS = ["answer", "final_answer", "finalAnswer", "final_output", "finalOutput", "final_response"];
const OUTPUT_KEYS = "output outputs response reply result generation completion message text content raw".split(" ");
const MAX_DEPTH = 4;

/** Words that come before a tool's call or result announce it, and are no reply. */
export function closingWordsOf(messages: readonly Message[]): string | null {
  const last = messages.at(-1);
  if (last?.role !== "assistant") return null;
  const acted = last.parts.findLastIndex(({ type }) => type === "tool_call" || type === "tool_result");
  return textOf([{ ...last, parts: last.parts.slice(acted + 1) }]) || null;
}

function replyOfValue(given: Json | undefined, depth: number): Reply | null {
  if (given === undefined || depth > MAX_DEPTH) return null;
  const value = parsed(given);
  if (isWords(value)) return { text: value };
  const fields = asObject(value);
  const isModelReply = "choices" in fields || "generations" in fields || "candidates" in fields;
  const own = isModelReply ? responseOf(value) : conversationIn(typeof value === "string" ? [value] : value, null);
  if (own?.length) return { text: closingWordsOf(own) };

  const messages = conversationIn(fields.messages, null);
  const under = (keys: readonly string[]): Reply | null =>
    keys.reduce<Reply | null>((found, key) => found ?? replyOfValue(fields[key], depth + 1), null);
  const text = messages && closingWordsOf(messages);
  return under(ANSWER_KEYS) ?? (text === null ? null : { text }) ?? under(OUTPUT_KEYS) ?? (messages && { text });
}

export function outputOf(payload: Json | undefined): Json | undefined {
  const { output, response, result } = asObject(payload);
  return output ?? response ?? result ?? undefined;
}

/** The reply in the payload of a step that is no model call, or of a run's ending. Null if none can be read. */
export function replyOfStep(payload: Json | undefined): Reply | null {
  const { response } = asObject(payload);
  return typeof response === "string" && response !== "" ? { text: response } : replyOfValue(outputOf(payload), 0);
}

/** A model call's words, and whether they end its turn or only come before a tool call. */
export function wordsOfCall(payload: Json | undefined): { text: string; isFinal: boolean } | null {
  const { response } = conversationOf(payload);
  const text = textOf(response);
  return text === "" ? null : { text, isFinal: closingWordsOf(response) !== null };
}
