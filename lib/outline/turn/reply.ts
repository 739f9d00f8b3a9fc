import { stringifyJson } from "../../json/stringify";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { textOf, type Message } from "../conversation/message";
import { conversationOf, responseOf } from "../conversation/read";
import { conversationIn, isStateWithText, isWords, parsed } from "./state";

/** What a step gave back. `text` is null for a conversation that ends without a reply. */
export interface Reply {
  text: string | null;
}

/** Where applications and frameworks keep a reply. The first outrank a conversation, and the others give way to one. */
export const ANSWER_KEYS =
  "final_answer finalAnswer final_output finalOutput final_response finalResponse answer".split(" ");
const OUTPUT_KEYS = "output outputs response reply result generation completion message text content raw".split(" ");
const MAX_DEPTH = 4;

/** Words that come before a tool's call or result announce it, and are no reply. */
export function closingWordsOf(messages: readonly Message[]): string | null {
  const last = messages.at(-1);
  if (last?.role !== "assistant") return null;
  const acted = last.parts.findLastIndex(({ type }) => type === "tool_call" || type === "tool_result");
  return textOf([{ ...last, parts: last.parts.slice(acted + 1) }]) || null;
}

/** A state's `choices` or `candidates` may be documents, so a model's are known by what stands in them. */
function isModelReply({ choices, candidates, generations }: Readonly<JsonObject>): boolean {
  return asArray(choices ?? candidates ?? generations).some((choice) => {
    const fields = asObject(choice);
    return Array.isArray(choice) || isObject(fields.message ?? fields.content) || "finish_reason" in fields;
  });
}

/** The messages that a value is, as against those that it holds as a state. */
function messagesIn(value: Json): Message[] | null {
  const fields = asObject(value);
  if (isModelReply(fields)) return responseOf(value);
  if (isStateWithText(fields, [...ANSWER_KEYS, ...OUTPUT_KEYS, "messages"])) return null;
  return conversationIn(typeof value === "string" ? [value] : value, null);
}

function replyOfValue(given: Json | undefined, depth: number): Reply | null {
  if (given === undefined || depth > MAX_DEPTH) return null;
  const value = parsed(given);
  if (isWords(value)) return { text: value };
  const fields = asObject(value);
  const own = messagesIn(value);
  if (own?.length) return { text: closingWordsOf(own) };

  const messages = conversationIn(fields.messages, null);
  const under = (keys: readonly string[]): Reply | null =>
    keys.reduce<Reply | null>((found, key) => found ?? replyOfValue(fields[key], depth + 1), null);
  const text = messages && closingWordsOf(messages);
  // LangChain's agents put a typed result beside a conversation that ends with a tool's message.
  const said = text ?? (messages && textOfData(fields.structured_response ?? fields.structuredResponse));
  return under(ANSWER_KEYS) ?? (said === null ? null : { text: said }) ?? under(OUTPUT_KEYS) ?? (messages && { text });
}

function textOfData(value: Json | undefined): string | null {
  if (value === undefined || value === null || typeof value === "string") return null;
  return typeof value === "object" && Object.keys(value).length === 0 ? null : stringifyJson(value);
}

/** A step's output as JSON, if it is data: neither text, nor the holder of a reply that is blank. */
export function dataOf(payload: Json | undefined): string | null {
  const output = outputOf(payload);
  const isBlank = (key: string): boolean => asString(asObject(output)[key])?.trim() === "";
  return [...ANSWER_KEYS, ...OUTPUT_KEYS].some(isBlank) ? null : textOfData(output);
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
