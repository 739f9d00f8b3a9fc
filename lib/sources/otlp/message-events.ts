import { asObject, type Json } from "../../json/value";
import { unwrapJson } from "../../outline/conversation/parts";
import { genAiBodiesOf } from "./conventions/gen-ai";
import type { SpanEvent } from "./wire";

const MESSAGE = /^gen_ai\.(system|user|assistant|tool)\.message$/;

export interface Turns {
  input: Json[];
  output: Json[];
}

/**
 * Older GenAI instrumentation reports each message as an event, on the span or as a log record. Gives false for an
 * event that is no such thing.
 */
export function addTurns(turns: Turns, { name, attributes }: SpanEvent, body: Json = null): boolean {
  if (!name.startsWith("gen_ai.")) return false;
  const fields = asObject(unwrapJson(body ?? attributes.get("gen_ai.event.content") ?? attributes.toObject()));
  const role = MESSAGE.exec(name)?.[1];

  if (role !== undefined) {
    turns.input.push({ role, ...fields });
  } else if (name === "gen_ai.choice") {
    const message = unwrapJson(fields.message ?? null);
    turns.output.push({
      role: "assistant",
      ...(typeof message === "string" ? { content: message } : asObject(message)),
    });
  } else {
    const { input, output } = genAiBodiesOf(attributes);
    if (input === undefined && output === undefined) return false;
    turns.input = turns.input.concat(input ?? []);
    turns.output = turns.output.concat(output ?? []);
  }
  return true;
}
