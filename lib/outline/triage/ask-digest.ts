// What makes two pieces of work the same request. Null says that a payload cannot tell.
import { sha256 } from "../../evidence/hash";
import { canonicalJson } from "../../json/canonical";
import { asObject, isObject, type Json } from "../../json/value";
import { partOf } from "../conversation/parts";
import { toolCallsIn } from "../turn/asks";
import { inputOfCall } from "../turn/input";
import { parsed } from "../turn/state";

const MAX_DEPTH = 8;

function holdsToolCall(value: Json, depth: number): boolean {
  if (depth > MAX_DEPTH || !(isObject(value) || Array.isArray(value))) return false;
  return partOf(value).type === "tool_call" || Object.values(value).some((inner) => holdsToolCall(inner, depth + 1));
}

/** A step that is given a model's tool call is given work in progress, which has new ids each time. */
export function inputDigestOf(payload: Json | undefined): string | null {
  const input = parsed(asObject(payload).input ?? null);
  return input === null || holdsToolCall(input, 0) ? null : sha256(canonicalJson(input));
}

/** Only for a model call that asked for a tool. An agent that calls tools in plain text is told their results as the user. */
export function questionDigestOf(payload: Json | undefined): string | null {
  const said = toolCallsIn(payload).length > 0 ? inputOfCall(payload)?.messages : undefined;
  return said?.length ? sha256(JSON.stringify(said)) : null;
}
