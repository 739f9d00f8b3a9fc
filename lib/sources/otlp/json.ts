import { asArray, asFinite, asObject, asString, isNumber, isObject, type Json } from "../../json/value";
import { checkStepCount } from "../batch";
import type { Micros } from "../fact";
import { countOf, jsonOf, labelTextOf, malformed } from "../fields";
import { Attributes } from "./attributes";
import { checkDepth, checkedTime, doubleOf, integerOf } from "./wire";
import type { Decoder, Framed, Linked, LogRecord, Span, SpanEvent } from "./wire";

/** 64-bit integers come as strings or as numbers. */
function digitsOf(value: Json | undefined): string | undefined {
  const text = labelTextOf(value);
  return text !== undefined && /^-?\d{1,20}$/.test(text) ? text : undefined;
}

function time(nanos: Json | undefined): Micros {
  if (nanos === undefined || nanos === null) return 0;
  const digits = digitsOf(nanos);
  return checkedTime(
    digits === undefined ? Math.floor((asFinite(nanos) ?? NaN) / 1000) : Number(BigInt(digits) / 1000n),
  );
}

function anyValue(wrapped: Json | undefined, depth: number): Json {
  checkDepth(depth);
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue, bytesValue } = asObject(wrapped);
  if (isObject(arrayValue)) return asArray(arrayValue.values).map((value) => anyValue(value, depth + 1));
  if (isObject(kvlistValue)) return keyValues(kvlistValue.values, depth + 1).toObject();
  if (typeof doubleValue === "string") return doubleOf(Number(doubleValue));

  const digits = digitsOf(intValue);
  if (digits !== undefined) return integerOf(digits);
  const scalar = stringValue ?? boolValue ?? intValue ?? doubleValue ?? bytesValue ?? null;
  return typeof scalar !== "object" || isNumber(scalar) ? scalar : null;
}

function keyValues(list: Json | undefined, depth = 0): Attributes {
  const pairs = asArray(list).map(asObject);
  return new Attributes(pairs.map(({ key, value }) => [asString(key) ?? "", anyValue(value, depth)]));
}

/** The protocol asks for hex, but protobuf's own JSON printer writes the 8 or 16 bytes in base64. */
function id(value: Json | undefined): string {
  const text = asString(value) ?? "";
  return /^([\w+/-]{11}=|[\w+/-]{22}==)$/.test(text) ? Buffer.from(text, "base64").toString("hex") : text.toLowerCase();
}

function link(value: Json): Linked {
  const { traceId, spanId, attributes } = asObject(value);
  return { traceId: id(traceId), spanId: id(spanId), attributes: keyValues(attributes) };
}

function event(value: Json): SpanEvent {
  const { name, timeUnixNano, attributes } = asObject(value);
  return { name: asString(name) ?? "", time: time(timeUnixNano), attributes: keyValues(attributes) };
}

function span(value: Json): Span {
  const fields = asObject(value);
  const { code, message } = asObject(fields.status);
  return {
    ...link(value),
    parentSpanId: id(fields.parentSpanId),
    flags: asFinite(fields.flags) ?? 0,
    name: asString(fields.name) ?? "",
    start: time(fields.startTimeUnixNano),
    end: time(fields.endTimeUnixNano),
    events: asArray(fields.events).map(event),
    links: asArray(fields.links).map(link),
    failed: countOf(code) === 2 || code === "STATUS_CODE_ERROR",
    statusMessage: asString(message) ?? "",
  };
}

function logRecord(value: Json): LogRecord {
  const { eventName, timeUnixNano, observedTimeUnixNano, body } = asObject(value);
  return {
    ...link(value),
    name: asString(eventName) ?? "",
    time: time(timeUnixNano) || time(observedTimeUnixNano),
    body: anyValue(body, 0),
  };
}

const BESIDE_LISTS = ["resource", "scope", "instrumentationLibrary", "schemaUrl"];

/** An empty list may be left out. Where an unknown key stands in its place, taking the body would lose what that holds. */
function listAt(holder: Json, keys: readonly string[]): readonly Json[] {
  const isEmpty = (): boolean =>
    Object.keys(asObject(holder)).every((name) => keys.includes(name) || BESIDE_LISTS.includes(name));
  const list = isObject(holder) ? (holder[keys.find((key) => key in holder) ?? ""] ?? (isEmpty() ? [] : null)) : null;
  if (Array.isArray(list)) return list;
  throw malformed(`The body is not OTLP JSON: an object with the list ${keys[0]} was expected.`);
}

type Names = [groups: string[], scopes: string[], items: string[]];

// Grafana Tempo's export has names of its own, and those from before OTLP 0.15.
const SPANS: Names = [["resourceSpans", "batches"], ["scopeSpans", "instrumentationLibrarySpans"], ["spans"]];
const LOGS: Names = [["resourceLogs"], ["scopeLogs", "instrumentationLibraryLogs"], ["logRecords"]];

const requestIn = (body: Buffer): Json => (body.length === 0 ? {} : jsonOf(body.toString(), "The body"));

function frame<Item>(request: Json, [groups, scopes, names]: Names, read: (value: Json) => Item): Framed<Item>[] {
  const items: Framed<Item>[] = [];
  for (const group of listAt(request, groups)) {
    const resource = keyValues(asObject(asObject(group).resource).attributes);
    for (const scoped of listAt(group, scopes)) {
      const { scope, instrumentationLibrary } = asObject(scoped);
      const origin = { resource, library: asString(asObject(scope ?? instrumentationLibrary).name) ?? "" };
      for (const item of listAt(scoped, names)) checkStepCount(items.push({ origin, read: () => read(item) }));
    }
  }
  return items;
}

export function spansIn(request: Json): Framed<Span>[] {
  return frame(request, SPANS, span);
}

export function logsIn(request: Json): Framed<LogRecord>[] {
  return frame(request, LOGS, logRecord);
}

export const jsonDecoder: Decoder = {
  spans: (body) => spansIn(requestIn(body)),
  logs: (body) => logsIn(requestIn(body)),
};
