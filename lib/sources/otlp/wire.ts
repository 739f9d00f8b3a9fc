import { ExactNumber, type Json, type JsonNumber } from "../../json/value";
import type { Micros } from "../fact";
import { malformed } from "../fields";
import { isTime } from "../time";
import type { Attributes } from "./attributes";

export const MAX_VALUE_DEPTH = 64;

// A span's flags, which speak of its parent.
export const SAYS_IF_REMOTE = 0x100;
export const IS_REMOTE = 0x200;

/** The process and the library that some spans or records came from. */
export interface Origin {
  resource: Attributes;
  library: string;
}

/** What spans, their links and log records have in common. Ids are lower-case hex, and empty where absent. */
export interface Linked {
  traceId: string;
  spanId: string;
  attributes: Attributes;
}

export interface SpanEvent {
  name: string;
  time: Micros;
  attributes: Attributes;
}

/** A time of 0 is the protocol's way to leave it out. */
export interface Span extends Linked {
  parentSpanId: string;
  flags: number;
  name: string;
  start: Micros;
  end: Micros;
  events: SpanEvent[];
  links: Linked[];
  failed: boolean;
  statusMessage: string;
}

export interface LogRecord extends Linked, SpanEvent {
  body: Json;
}

/** One span or record, found in a request but not yet read. */
export interface Framed<Item> {
  origin: Origin;
  read(): Item;
}

export interface Decoder {
  spans(body: Buffer): Framed<Span>[];
  logs(body: Buffer): Framed<LogRecord>[];
}

export function integerOf(digits: string): JsonNumber {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : new ExactNumber(BigInt(digits).toString());
}

export function doubleOf(value: number): JsonNumber {
  return Number.isFinite(value) ? value : new ExactNumber(String(value));
}

export function checkedTime(micros: number): Micros {
  if (!isTime(micros)) throw malformed("A time must be nanoseconds since 1970.");
  return micros;
}

export function checkDepth(depth: number): void {
  if (depth > MAX_VALUE_DEPTH) throw malformed(`An attribute is nested more than ${MAX_VALUE_DEPTH} deep.`);
}
