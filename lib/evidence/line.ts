import { MAX_JSON_DEPTH } from "../errors/limits";
import { canonicalJson } from "../json/canonical";
import { parseJson } from "../json/parse";
import { isInteger, isObject, type Json, type JsonObject } from "../json/value";
import type { EvidenceEvent } from "./event";

const FIELDS: ReadonlySet<string> = new Set<keyof EvidenceEvent>([
  "actor",
  "component",
  "confidence",
  "data",
  "payload",
  "prev",
  "refs",
  "run_id",
  "seq",
  "time",
  "type",
]);

function wrongField(name: string, value: Json | undefined, expected: string): Error {
  return new Error(value === undefined ? `${name} is missing` : `${name} is not ${expected}`);
}

function text(name: string, value: Json | undefined): string {
  if (typeof value !== "string") throw wrongField(name, value, "a string");
  return value;
}

function isTextList(value: Json): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function eventOf(fields: JsonObject): EvidenceEvent {
  for (const key in fields) if (!FIELDS.has(key)) throw new Error(`${JSON.stringify(key)} is not a field of an event`);

  const { seq, refs = [], data = {}, payload = null, confidence = "observed", prev = null } = fields;
  if (!isInteger(seq)) throw wrongField("seq", seq, "an integer");
  if (!isTextList(refs)) throw wrongField("refs", refs, "a list of strings");
  if (!isObject(data)) throw wrongField("data", data, "an object");
  return {
    run_id: text("run_id", fields.run_id),
    seq,
    time: text("time", fields.time),
    type: text("type", fields.type),
    component: text("component", fields.component),
    actor: text("actor", fields.actor),
    refs,
    data,
    payload: payload === null ? null : text("payload", payload),
    confidence: text("confidence", confidence),
    prev: prev === null ? null : text("prev", prev),
  };
}

/** Reads one line of `events.jsonl`, canonical or not. Throws an error that says why it is not an event. */
export function parseLine(line: string): EvidenceEvent {
  // The limit is on the event's data, which sits one level down.
  const fields = parseJson(line, MAX_JSON_DEPTH + 1);
  if (!isObject(fields)) throw new Error("it is not a JSON object");
  return eventOf(fields);
}

/** The event's canonical line, without the line feed. */
export function lineOf(event: EvidenceEvent): string {
  const json = canonicalJson;
  return (
    `{"actor":${json(event.actor)},"component":${json(event.component)},"confidence":${json(event.confidence)}` +
    `,"data":${json(event.data)},"payload":${json(event.payload)},"prev":${json(event.prev)}` +
    `,"refs":${json(event.refs)},"run_id":${json(event.run_id)},"seq":${json(event.seq)}` +
    `,"time":${json(event.time)},"type":${json(event.type)}}`
  );
}
