// What went into a step and what came out, as plain text. Ids of calls are left out, since no two runs share them.
import { stringifyJson } from "../../json/stringify";
import { isObject, type Json } from "../../json/value";
import { BACKGROUND_KEYS } from "../conversation/background";
import type { Message, Part } from "../conversation/message";
import { conversationOf } from "../conversation/read";
import type { StepPhase } from "../step-event";

export interface Sides {
  input: string | null;
  output: string | null;
}

export const NO_SIDES: Sides = { input: null, output: null };

function valueText(value: Json | undefined): string | null {
  return value === undefined ? null : typeof value === "string" ? value : stringifyJson(value, 2);
}

function partText(part: Part): string {
  switch (part.type) {
    case "text":
    case "document":
      return part.text;
    case "reasoning":
      return `(reasoning) ${part.text}`;
    case "tool_call":
      return `${part.name ?? "tool"}(${stringifyJson(part.args)})`;
    case "tool_result":
      return valueText(part.result) ?? "";
    case "media":
      return `[${part.mediaType ?? "file"}: ${part.name ?? part.url ?? `${part.base64?.length ?? 0} encoded characters`}]`;
    case "other":
      return stringifyJson(part.value);
  }
}

function messagesText(messages: readonly Message[]): string | null {
  return messages.map(({ role, parts }) => `${role}: ${parts.map(partText).join("\n")}`).join("\n\n") || null;
}

export function sidesOf(payload: Json | undefined, phase: StepPhase): Sides {
  if (payload === undefined || payload === null) return NO_SIDES;
  const { request, response } = conversationOf(payload);
  const whole = (text: string | null): Sides => ({ ...NO_SIDES, [phase === "start" ? "input" : "output"]: text });
  if (!isObject(payload)) return whole(messagesText(request) ?? valueText(payload));

  const input = messagesText(request) ?? valueText(payload.args ?? payload.input ?? payload.query ?? payload.request);
  const output =
    messagesText(response) ?? valueText(payload.result ?? payload.output ?? payload.documents ?? payload.response);
  if (input !== null || output !== null) return { input, output };
  const rest = Object.entries(payload).filter(([key]) => !BACKGROUND_KEYS.includes(key));
  return whole(rest.length === 0 ? null : valueText(Object.fromEntries(rest)));
}

/** A step's end has the last word, whatever order its events arrived in. */
export function mergeSides(known: Sides, said: Sides, phase: StepPhase): Sides {
  const [first, second] = phase === "end" ? [said, known] : [known, said];
  return { input: first.input ?? second.input, output: first.output ?? second.output };
}
