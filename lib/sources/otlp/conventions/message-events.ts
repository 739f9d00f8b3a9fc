import { asArray, asObject, isObject, type Json, type JsonObject } from "../../../json/value";
import { partOf, unwrapJson } from "../../../outline/conversation/parts";
import { messagesOf } from "../../../outline/conversation/messages";
import { isEmpty, wordOf } from "../../fields";
import type { Span, SpanEvent } from "../wire";
import type { Reading } from "./convention";
import { genAiBodiesOf } from "./gen-ai";

const MESSAGE = /^gen_ai\.(system|user|assistant|tool)\.message$/;

export interface MessageTurns {
  input: Json[];
  output: Json[];
  finishReason?: string;
}

/** Strands writes a message's blocks as JSON text. */
function withBlocks(fields: Readonly<JsonObject>): JsonObject {
  const blocks = unwrapJson(fields.content ?? null);
  const isBlock = (block: Json): boolean => isObject(block) && partOf(block).type !== "other";
  return Array.isArray(blocks) && blocks.some(isBlock) ? { ...fields, content: blocks } : fields;
}

/**
 * Older GenAI instrumentation reports each message as an event, on the span or as a log record. Gives false for an
 * event that is no such thing.
 */
export function addTurns(turns: MessageTurns, { name, attributes }: SpanEvent, body: Json = null): boolean {
  if (!name.startsWith("gen_ai.")) return false;
  const fields = asObject(unwrapJson(body ?? attributes.get("gen_ai.event.content") ?? attributes.toObject()));
  const role = MESSAGE.exec(name)?.[1];

  if (role !== undefined) {
    // botocore's instrumentation gives each tool result by itself, and then again in the user's turn that holds it.
    const held = new Set(
      asArray(fields.content).flatMap((block) => asObject(asObject(block).toolResult).toolUseId ?? []),
    );
    while (asObject(turns.input.at(-1)).role === "tool" && held.has(asObject(turns.input.at(-1)).id ?? ""))
      turns.input.pop();
    turns.input.push({ role, ...withBlocks(fields) });
  } else if (name === "gen_ai.choice") {
    turns.finishReason = wordOf(fields.finish_reason);
    // A reply that was not recorded is not a blank one.
    if (fields.message === undefined) return true;
    const message = unwrapJson(fields.message ?? null);
    // An object with none of a message's keys is the reply's own text, as JSON.
    const isMessage =
      isObject(message) && ["role", "content", "parts", "tool_calls", "refusal"].some((key) => key in message);
    const isNone = isEmpty(message);
    turns.output.push({
      role: "assistant",
      ...(isMessage ? message : isNone ? {} : withBlocks({ content: fields.message ?? null })),
    });
  } else {
    const { input, output } = genAiBodiesOf(attributes);
    if (input === undefined && output === undefined) return false;
    turns.input = turns.input.concat(input ?? []);
    turns.output = turns.output.concat(output ?? []);
  }
  return true;
}

/** A tool's arguments or result, from the message that carries them. */
function toolBodyOf(turn: Json | undefined): Json | undefined {
  if (turn === undefined) return undefined;
  const parts = messagesOf({ ...asObject(turn), role: "assistant" }, null).flatMap((message) => message.parts);
  const [only] = parts.length === 1 ? parts : [];
  if (only?.type === "tool_call") return only.args;
  if (only?.type === "tool_result") return only.result;
  return only?.type === "text" ? unwrapJson(only.text) : (asObject(turn).content ?? turn);
}

/** Strands prints an agent's result, which puts a line break after the reply. */
function asReturned(turn: Json): Json {
  const fields = asObject(turn);
  return typeof fields.content === "string" ? { ...fields, content: fields.content.replace(/\n$/, "") } : turn;
}

/** Moves the messages among a span's events into its input and output, unless its attributes gave those. */
export function takeMessageEvents(span: Span, reading: Reading): Reading {
  if (span.events.length === 0) return reading;
  const turns: MessageTurns = { input: [], output: [] };
  span.events = span.events.filter((event) => !addTurns(turns, event));
  const bodyOf = (messages: Json[]): Json | undefined =>
    reading.kind === "tool" ? toolBodyOf(messages[0]) : messages.length > 0 ? messages : undefined;
  return Object.assign(reading, {
    input: reading.input ?? bodyOf(turns.input),
    output: reading.output ?? bodyOf(reading.kind === "agent" ? turns.output.map(asReturned) : turns.output),
    finishReason: reading.finishReason ?? (reading.kind === "model" ? turns.finishReason : undefined),
  });
}
