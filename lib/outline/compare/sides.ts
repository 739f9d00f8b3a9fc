// What went into a step and what came out, as plain text. It leaves out what no two runs share: the ids of messages
// and calls, the times that a framework stamps on them, and the order of keys.
import { sha256 } from "../../evidence/hash";
import { stringifyJson } from "../../json/stringify";
import { asObject, isObject, type Json, type JsonObject } from "../../json/value";
import { BACKGROUND_KEYS } from "../conversation/background";
import type { MediaPart, Message, Part } from "../conversation/message";
import { messagesOf } from "../conversation/messages";
import { unwrapJson } from "../conversation/parts";
import { conversationOf } from "../conversation/read";
import type { StepPhase } from "../step-event";
import { settingsOf } from "./settings";

export const SIDES = ["input", "settings", "output"] as const;

export type Sides = Record<(typeof SIDES)[number], string | null>;

export const NO_SIDES: Sides = { input: null, settings: null, output: null };

/** A tool call in a graph's state, LangGraph's interrupt and a LangChain document each get a random id. */
function hasRandomId(value: Readonly<JsonObject>, holder: string): boolean {
  return value.type === "tool_call" || holder === "__interrupt__" || "pageContent" in value || "page_content" in value;
}

/** The ids of calls and of approvals, and those that Mastra makes up for each call of a sub-agent. */
const RANDOM_IDS = new Set(
  "tool_call_id toolCallId toolUseId tool_use_id approval_id approvalId subAgentThreadId subAgentResourceId".split(" "),
);

/** Mastra stamps a stored message's content with its trace, and each of its parts with the time. */
function unstamped(value: Readonly<JsonObject>): Readonly<JsonObject> {
  if (value.format !== 2 || !Array.isArray(value.parts)) return value;
  const without = (fields: Json | undefined, ...keys: string[]): Json =>
    isObject(fields)
      ? Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)))
      : (fields ?? null);
  const parts = value.parts.map((part) => without(part, "createdAt", "updatedAt"));
  return { ...value, parts, metadata: without(value.metadata, "traceId") };
}

/** Anything may have a `role`. A message also has words, calls or a class. */
function messagesIn(value: Readonly<JsonObject>): Message[] {
  const isMessage = ["content", "parts", "tool_calls", "kwargs"].some((key) => key in value);
  return isMessage ? messagesOf([value], null) : [];
}

function comparable(given: Json, holder = ""): Json {
  if (Array.isArray(given)) return given.map((item) => comparable(item, holder));
  if (!isObject(given)) return given;
  const value = unstamped(given);
  const said = messagesText(messagesIn(value));
  if (said !== null) return said;
  const keys = Object.keys(value).filter((key) => (key === "id" ? !hasRandomId(value, holder) : !RANDOM_IDS.has(key)));
  return Object.fromEntries(keys.sort().map((key) => [key, comparable(value[key] as Json, key)]));
}

export function valueText(value: Json | undefined): string | null {
  const plain = value === undefined ? undefined : comparable(unwrapJson(value));
  return plain === undefined ? null : typeof plain === "string" ? plain : stringifyJson(plain, 2);
}

function mediaText({ mediaType, name, url, base64 }: MediaPart): string {
  const content = base64 && `${base64.length} encoded characters, digest ${sha256(base64).slice(0, 12)}`;
  return `[${mediaType ?? "file"}: ${[name ?? url, content].filter(Boolean).join(", ")}]`;
}

function partText(part: Part): string {
  switch (part.type) {
    case "text":
    case "document":
      return part.text;
    case "reasoning":
      return `(reasoning) ${part.text}`;
    case "tool_call":
      return `${part.name ?? "tool"}(${stringifyJson(comparable(part.args))})`;
    case "tool_result":
      return valueText(part.result) ?? "";
    case "media":
      return mediaText(part);
    case "other":
      return stringifyJson(comparable(part.value));
  }
}

export function messageText({ role, parts }: Message): string {
  return `${role}: ${parts.map(partText).join("\n")}`;
}

function messagesText(messages: readonly Message[]): string | null {
  return messages.map(messageText).join("\n\n") || null;
}

function bodiesOf(payload: Json | undefined, phase: StepPhase): Partial<Sides> {
  if (payload === undefined || payload === null) return {};
  const { request, response } = conversationOf(payload);
  const whole = (text: string | null): Partial<Sides> => ({ [phase === "start" ? "input" : "output"]: text });
  if (!isObject(payload)) return whole(messagesText(request) ?? valueText(payload));

  const input = messagesText(request) ?? valueText(payload.args ?? payload.input ?? payload.query ?? payload.request);
  const output =
    messagesText(response) ?? valueText(payload.result ?? payload.output ?? payload.documents ?? payload.response);
  if (input !== null || output !== null) return { input, output };
  const rest = Object.entries(payload).filter(([key]) => !BACKGROUND_KEYS.includes(key));
  return whole(rest.length === 0 ? null : valueText(Object.fromEntries(rest)));
}

/** `data` is given for a model call, whose settings may stand there too. */
export function sidesOf(payload: Json | undefined, phase: StepPhase, data?: Readonly<JsonObject>): Sides {
  const settings = data && settingsOf(asObject(payload), data);
  return { ...NO_SIDES, ...bodiesOf(payload, phase), settings: valueText(settings) };
}

export function mapSides(sides: Sides, change: (text: string) => string): Sides {
  return Object.fromEntries(SIDES.map((side) => [side, sides[side] && change(sides[side])])) as Sides;
}

/** A step's end has the last word, whatever order its events arrived in. */
export function mergeSides(known: Sides, said: Sides, phase: StepPhase): Sides {
  const [first, second] = phase === "end" ? [said, known] : [known, said];
  return Object.fromEntries(SIDES.map((side) => [side, first[side] ?? second[side]])) as Sides;
}
