// What a paused run waits on, as each framework reports it.
import { tryParseJson } from "../../json/parse";
import { literalOf } from "../../json/python-repr";
import { stringifyJson } from "../../json/stringify";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { toolCallOf } from "../conversation/parts";
import { outputOf } from "./reply";
import { parsed } from "./state";

const MAX_SIGNAL_LENGTH = 64 * 1024;
const AFTER_VALUE = /, (?:id='|resumable=|when=')|\),?\)\)$/;

/** A question or a decision as text. A value of several parts is given whole, since each may matter to who approves. */
export function plainTextOf(value: Json): string {
  const [only, ...others] = isObject(value) ? Object.values(value) : [value];
  return typeof only === "string" && others.length === 0 ? only : stringifyJson(value, 2);
}

export function callText(name: string | null, args: Json | undefined): string {
  return `${name ?? "A tool"}(${args === undefined || args === null ? "" : stringifyJson(args)})`;
}

/** Python prints `Interrupt(value=…, id='…')`. */
function printedValuesIn(text: string): Json[] {
  return text
    .split("Interrupt(value=")
    .slice(1)
    .map((rest) => rest.split(AFTER_VALUE, 1)[0] ?? "")
    .map((printed) => asArray(literalOf(`[${printed}]`))[0] ?? printed);
}

function valuesOf(interrupts: Json | undefined): Json[] {
  return asArray(interrupts).flatMap((each) =>
    typeof each === "string" ? printedValuesIn(each) : "value" in asObject(each) ? [asObject(each).value ?? null] : [],
  );
}

/** Clients report LangGraph's pause as an error. JavaScript's message is the interrupts as JSON. */
function valuesInSignal(signal: string): Json[] {
  const [head = ""] = signal.slice(0, MAX_SIGNAL_LENGTH).split("Traceback (most recent call last)", 1);
  const json = /^(?:\w+: )?(\[\n[^]*?\n\])/.exec(head)?.[1];
  return json === undefined ? printedValuesIn(head.trim()) : valuesOf(tryParseJson(json));
}

/** The AI SDK puts a request for approval beside the call, and the response too if the program gave it on the spot. */
function unapprovedIn(output: Json): JsonObject[] {
  const parts = asArray(asObject(asArray(output).at(-1)).parts).map(asObject);
  const ofType = (wanted: string): JsonObject[] => parts.filter(({ type }) => type === wanted);
  const requests = ofType("tool_approval_request");
  if (requests.length === 0) return [];
  const answered = new Set(ofType("tool_approval_response").map((response) => response.approval_id));
  const open = new Set(requests.filter((each) => !answered.has(each.approval_id)).map((each) => each.tool_call_id));
  return ofType("tool_call").filter(({ id }) => open.has(id));
}

/** What an agent's output says that it stopped for: LangGraph's interrupts, or calls that are put off. */
export function pendingIn(payload: Json | undefined): string[] {
  const output = parsed(outputOf(payload) ?? null);
  const { __interrupt__: interrupts, calls, approvals } = asObject(output);
  const deferred = Array.isArray(calls) && Array.isArray(approvals) ? [...approvals, ...calls].map(asObject) : [];
  const asked = [...deferred.filter((call) => "tool_call_id" in call), ...unapprovedIn(output)].map(toolCallOf);
  return [...valuesOf(interrupts).map(plainTextOf), ...asked.map(({ name, args }) => callText(name, args))];
}

/** The question in the payload of a step that paused, of its root, or of the run's ending. */
export function questionIn(payload: Json | undefined): string | null {
  const { question, interrupts, signal } = asObject(payload);
  const values = [question ?? [], valuesOf(interrupts), valuesInSignal(asString(signal) ?? "")].flat();
  const questions = values.length > 0 ? values.map(plainTextOf) : pendingIn(payload);
  return questions.join("\n\n") || null;
}
