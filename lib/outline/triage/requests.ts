// What makes two pieces of work the same request. Null says that a payload cannot tell.
import { canonicalJson } from "../../json/canonical";
import { asObject, isObject, type Json } from "../../json/value";
import { MARKS } from "../../masking/marks";
import { textOf, type Message, type ToolCallPart } from "../conversation/message";
import { partOf } from "../conversation/parts";
import { conversationOf } from "../conversation/read";
import { toolCallsIn } from "../turn/asks";
import { inputOfCall } from "../turn/input";
import { closingWordsOf } from "../turn/reply";
import { parsed } from "../turn/state";

const MAX_DEPTH = 8;

export interface PromptedQuestion {
  /** The user's last words. */
  words: Json;
  /** Whether its prompt shows the model making the same call: in this turn, or before an answer that the user took up. */
  repeats: "turn" | "conversation" | null;
}

function holdsToolCall(value: Json, depth: number): boolean {
  if (depth > MAX_DEPTH || !(isObject(value) || Array.isArray(value))) return false;
  return partOf(value).type === "tool_call" || Object.values(value).some((inner) => holdsToolCall(inner, depth + 1));
}

/** A step that is given a model's tool call is given work in progress, which has new ids each time. */
export function requestOfStep(payload: Json | undefined): Json {
  const input = parsed(asObject(payload).input ?? null);
  return holdsToolCall(input, 0) ? null : input;
}

function repeatsIn(prompt: readonly Message[], calls: readonly ToolCallPart[]): PromptedQuestion["repeats"] {
  const isAsked = ({ name, args }: ToolCallPart): boolean =>
    calls.some((call) => call.name === name && canonicalJson(call.args) === canonicalJson(args));
  const made = prompt.findLastIndex(({ parts }) => parts.some((part) => part.type === "tool_call" && isAsked(part)));
  if (made === -1) return null;
  const answered = prompt.findLastIndex(
    (message, at) => prompt[at + 1]?.role === "user" && closingWordsOf([message]) !== null,
  );
  return answered < made ? "turn" : "conversation";
}

/** Only for a model call that asked for a tool. An agent that calls tools in plain text is told their results as the user. */
export function questionOfCall(payload: Json | undefined): PromptedQuestion | null {
  const calls = toolCallsIn(payload);
  const said = calls.length > 0 ? inputOfCall(payload)?.messages : undefined;
  if (!said?.length) return null;
  const words = said.flatMap(({ role, parts }) =>
    parts.map((part) => textOf([{ role, parts: [part] }]) || JSON.stringify(part)),
  );
  return { words, repeats: repeatsIn(conversationOf(payload).request, calls) };
}

/** Whether the later is the earlier with nothing changed, and perhaps more words, items or keys after it. */
function growsInto(earlier: Json | undefined, later: Json | undefined, depth: number): boolean {
  if (typeof earlier === "string" && typeof later === "string")
    return later.startsWith(earlier) && /^(?:\s|$)/.test(later.slice(earlier.length));
  if (depth < MAX_DEPTH && Array.isArray(earlier) && Array.isArray(later))
    return earlier.every((item, at) => growsInto(item, later[at], depth + 1));
  if (depth < MAX_DEPTH && isObject(earlier) && isObject(later)) {
    // A message is given a new id each time that it is sent.
    const keys = Object.keys(earlier).filter((key) => key !== "id" || !("content" in earlier));
    return keys.every((key) => growsInto(earlier[key], later[key], depth + 1));
  }
  return later !== undefined && canonicalJson(earlier ?? null) === canonicalJson(later);
}

/** Numbers requests in the order they were made. A retry that only adds to one, such as its error, has its number. */
export class RequestNumbers {
  private readonly known: Json[] = [];

  of(request: Json): number | null {
    if (request === null) return null;
    // Requests about three people read alike once they are masked.
    const text = canonicalJson(request);
    const isMasked = Object.values(MARKS).some((mark) => text.includes(mark));
    const at = this.known.findIndex((earlier) =>
      isMasked ? typeof request === "object" && earlier === request : growsInto(earlier, request, 0),
    );
    return at === -1 ? this.known.push(request) - 1 : at;
  }
}
