// Agents also rewrite what they resend: a clock in the prompt, old results cleared, early turns dropped or summed up.
import { stringifyJson } from "../../json/stringify";
import { splitHistory } from "./history";
import { textOf, type Conversation, type Message, type Part } from "./message";

export interface HistoryEdits {
  /** Messages of the history that the call before did not have. */
  changed: Message[];
  /** How many more of that call's messages are gone. */
  dropped: number;
}

// Clients move this mark to the end of the history at every call.
const CACHE_MARK = /,?"cache_control":\{[^{}]*\}/g;

/** Many clients resend a reply without its reasoning. */
function keyOf({ role, parts }: Message): string {
  return stringifyJson([role, parts.filter(({ type }) => type !== "reasoning")]).replace(CACHE_MARK, "");
}

/** A reply is recorded in one form and resent in another, so only its words and the tools that it asked for count. */
function gistOf(reply: readonly Message[]): string {
  const tools = (part: Part): (string | null)[] => (part.type === "tool_call" ? [part.name] : []);
  return JSON.stringify([textOf(reply).trim(), reply.flatMap(({ parts }) => parts.flatMap(tools))]);
}

/** Null unless `request` goes on from the reply of the call `before`. */
export function editsSince(before: Conversation, request: readonly Message[]): HistoryEdits | null {
  const { history } = splitHistory(request);
  const replyAt = history.findLastIndex(({ role }) => role !== "assistant") + 1;
  if (before.request.length === 0 || gistOf(history.slice(replyAt)) !== gistOf(before.response)) return null;

  const unmatched = new Map<string, number>();
  for (const key of before.request.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const changed = history.slice(0, replyAt).filter((message) => {
    const key = keyOf(message);
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
  return { changed, dropped: Math.max(0, before.request.length - replyAt) };
}
