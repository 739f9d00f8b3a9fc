import type { EventItem } from "../../feed/items";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { stepEventOf } from "../step-event";
import { replacesEnd, type Step, type StepRecord } from "./step";

const MOST_RECORDS = 24;
const STACK_KEYS = ["stack", "stacktrace", "traceback", "exception.stacktrace"];

/** The events that make up a step's body, with its end last, since the end's word is final. */
export function bodyRecords({ records }: Step): StepRecord[] {
  const ordered = records.toSorted((left, right) => Number(left.phase === "end") - Number(right.phase === "end"));
  return ordered.length > MOST_RECORDS ? [...ordered.slice(0, 1), ...ordered.slice(1 - MOST_RECORDS)] : ordered;
}

/** The payloads of a step's events as one. Undefined if there were none. */
export function bodyOf(events: readonly EventItem[]): Json | undefined {
  // An end that was given anew has all that still holds of those before it.
  const newest = events.findLastIndex(replacesEnd);
  const standing = events.filter((event, at) => at >= newest || stepEventOf(event)?.phase !== "end");
  const told = standing.filter(({ payload }) => payload !== undefined && payload !== null);
  if (told.length <= 1) return told[0]?.payload;
  const named = told.map(({ event, payload = null }) =>
    isObject(payload) ? payload : { [event === "step_started" ? "input" : "output"]: payload },
  );
  return Object.fromEntries(named.flatMap((payload) => Object.entries(payload)));
}

export function stackOf(body: Json | undefined): string | null {
  const { error, attributes, events } = asObject(body);
  const holders: Readonly<JsonObject>[] = [
    body,
    error,
    attributes,
    ...asArray(events).map((event) => asObject(event).attributes),
  ].map(asObject);
  return holders.flatMap((holder) => STACK_KEYS.flatMap((key) => asString(holder[key]) ?? []))[0] ?? null;
}
