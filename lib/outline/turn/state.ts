// Reads what an agent or a graph was given or returned. Unlike a model call's bodies, that can be any value.
import { fieldsOf, literalOf } from "../../json/python-repr";
import { asArray, asObject, isObject, type Json, type JsonObject } from "../../json/value";
import type { Message } from "../conversation/message";
import { messagesOf } from "../conversation/messages";
import { unwrapJson } from "../conversation/parts";

// Text that was meant as data: JSON or a Python value that did not parse, or the way Python prints an object.
const DATA_TEXT = /^(?:\[?\{\s*["']|<[\w.]+ object |[A-Z]\w*\((?:\w+=|\)$)|content=["'])/;
const MESSAGE_KEYS = ["content", "parts", "blocks", "tool_calls", "toolCalls"];

/** The value that a text spells, if it is JSON or a Python literal. */
export function parsed(value: Json): Json {
  const json = unwrapJson(value);
  return typeof json === "string" && /^\[?\{'/.test(json) ? (literalOf(json) ?? json) : json;
}

export function isWords(value: Json | undefined): value is string {
  return typeof value === "string" && value.trim() !== "" && !DATA_TEXT.test(value);
}

/** More than an id, a route or a grade. Some scripts have no spaces. */
export function isPhrase(value: Json | undefined): boolean {
  return isWords(value) && /[^!-~]/.test(value.trim());
}

/** More than a label: it ends as a sentence does, or has more letters than a few words have. */
export function isSentence(text: string): boolean {
  return isPhrase(text) && /\p{Sentence_Terminal}$|^(?:\P{L}*\p{L}){17}/u.test(text.trim());
}

/** A printed LangChain message names no role, so its fields have to tell. */
export function printedMessageOf(value: Json): JsonObject | undefined {
  const fields = typeof value === "string" && value.startsWith("content=") ? fieldsOf(value) : undefined;
  if (fields === undefined) return undefined;
  const isReply =
    "tool_calls" in fields || "usage_metadata" in fields || Object.keys(asObject(fields.response_metadata)).length > 0;
  return { ...fields, role: "tool_call_id" in fields ? "tool" : isReply ? "assistant" : "user" };
}

/** A state may have a `role`, and a document under `text`. It is told from a message by having one of the other keys. */
export function isStateWithText(fields: Readonly<JsonObject>, keys: readonly string[]): boolean {
  const isMessage = fields.role === "tool" || MESSAGE_KEYS.some((key) => key in fields);
  return "text" in fields && !isMessage && keys.some((key) => key !== "text" && (fields[key] ?? null) !== null);
}

/** The messages of a list, or of one message. Null if its last item is no message, so that its end cannot be read. */
export function conversationIn(value: Json | undefined, bareText: "user" | null): Message[] | null {
  const items = isObject(value) ? [value] : asArray(value);
  const read = items.map((item) => {
    if (typeof item !== "string") return messagesOf([item], null);
    return messagesOf(printedMessageOf(item) ?? item, isWords(item) ? bareText : null);
  });
  return read.at(-1)?.length ? read.flat() : null;
}
