// An agent sends its whole conversation with every model call. What came before the last reply is history.
import { asObject, isObject, type Json } from "../../json/value";
import type { Message } from "./message";
import { messagesOf } from "./messages";

const LISTS = ["messages", "input", "contents", "prompt"];

/** A request with no reply in it is all new. */
export function splitHistory(request: readonly Message[]): { history: Message[]; fresh: Message[] } {
  const at = request.findLastIndex(({ role }) => role === "assistant") + 1;
  return { history: request.slice(0, at), fresh: request.slice(at) };
}

function hasRole(item: Json, role: Message["role"]): boolean {
  return messagesOf([item], "user").some((message) => message.role === role);
}

function trimmed(request: Json): Json {
  if (isObject(request)) {
    const key = LISTS.find((name) => Array.isArray(request[name]));
    return key === undefined ? request : { ...request, [key]: trimmed(request[key] as Json) };
  }
  if (!Array.isArray(request)) return request;
  // LangChain sends a list of prompts.
  if (request.length === 1 && Array.isArray(request[0])) return [trimmed(request[0])];
  const reply = request.findLastIndex((item) => hasRole(item, "assistant"));
  return request.filter((item, at) => at >= reply || hasRole(item, "system"));
}

/** A model call's payload with only its instructions, the last reply and what follows that. */
export function withoutHistory(payload: Json): Json {
  const { request } = asObject(payload);
  return request === undefined ? payload : { ...asObject(payload), request: trimmed(request) };
}
