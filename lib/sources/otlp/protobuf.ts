import protobuf, { type Reader } from "protobufjs/minimal.js";
import { isRefusal } from "../../errors/refusal";
import type { Json } from "../../json/value";
import { checkStepCount } from "../batch";
import type { Micros } from "../fact";
import { malformed } from "../fields";
import { Attributes } from "./attributes";
import { checkDepth, checkedTime, doubleOf, integerOf } from "./wire";
import type { Decoder, Framed, Linked, LogRecord, Origin, Span, SpanEvent } from "./wire";

// Fields are read one by one, with no generated messages between, so that one broken span can be stepped over.
// A tag is the field's number times 8, plus how its value is framed.
const VARINT = 0;
const FIXED64 = 1;
const SIZED = 2;
const FIXED32 = 5;

const SCHEMA_URL = 3;

/** `read` consumes the value of a field that it knows, and gives false for any other. */
function eachField(reader: Reader, end: number, read: (field: number, framing: number) => unknown): void {
  while (reader.pos < end) {
    const tag = reader.tag();
    if (read(tag >>> 3, tag & 7) === false) reader.skipType(tag & 7, 0, tag >>> 3);
  }
  if (reader.pos !== end) throw new RangeError("A field runs past the end of its message");
}

function endOf(reader: Reader): number {
  const end = reader.uint32() + reader.pos;
  if (end > reader.len) throw new RangeError("A message runs past the end of its parent");
  return end;
}

function hex(reader: Reader): string {
  return (reader.bytes() as Buffer).toString("hex");
}

function time(reader: Reader): Micros {
  const [low, high] = [reader.fixed32(), reader.fixed32()];
  // 2^32 is 4,294,967,296. Dividing it in two steps keeps every product within a double's integers.
  return checkedTime(high * 4_294_967 + Math.floor((high * 296 + low) / 1000));
}

function anyValue(reader: Reader, depth: number): Json {
  checkDepth(depth);
  let value: Json = null;
  eachField(reader, endOf(reader), (field, framing) => {
    if (field === 1 && framing === SIZED) value = reader.string();
    else if (field === 2 && framing === VARINT) value = reader.bool();
    else if (field === 3 && framing === VARINT) value = integerOf(String(reader.int64()));
    else if (field === 4 && framing === FIXED64) value = doubleOf(reader.double());
    else if (field === 5 && framing === SIZED) value = list(reader, depth + 1);
    else if (field === 6 && framing === SIZED) value = keyValues(reader, depth + 1).toObject();
    else if (field === 7 && framing === SIZED) value = (reader.bytes() as Buffer).toString("base64");
    else return false;
  });
  return value;
}

function list(reader: Reader, depth: number): Json[] {
  const values: Json[] = [];
  eachField(
    reader,
    endOf(reader),
    (field, framing) => field === 1 && framing === SIZED && values.push(anyValue(reader, depth)),
  );
  return values;
}

function keyValue(reader: Reader, into: Attributes, depth = 0): void {
  let key = "";
  let value: Json = null;
  eachField(reader, endOf(reader), (field, framing) => {
    if (field === 1 && framing === SIZED) key = reader.string();
    else if (field === 2 && framing === SIZED) value = anyValue(reader, depth);
    else return false;
  });
  into.set(key, value);
}

/** Both a Resource and a KeyValueList. */
function keyValues(reader: Reader, depth = 0): Attributes {
  const attributes = new Attributes();
  eachField(
    reader,
    endOf(reader),
    (field, framing) => field === 1 && framing === SIZED && keyValue(reader, attributes, depth),
  );
  return attributes;
}

function event(reader: Reader): SpanEvent {
  const read: SpanEvent = { name: "", time: 0, attributes: new Attributes() };
  eachField(reader, endOf(reader), (field, framing) => {
    if (field === 1 && framing === FIXED64) read.time = time(reader);
    else if (field === 2 && framing === SIZED) read.name = reader.string();
    else return field === 3 && framing === SIZED && keyValue(reader, read.attributes);
  });
  return read;
}

function link(reader: Reader): Linked {
  const read: Linked = { traceId: "", spanId: "", attributes: new Attributes() };
  eachField(reader, endOf(reader), (field, framing) => {
    if (framing !== SIZED) return false;
    if (field === 1) read.traceId = hex(reader);
    else if (field === 2) read.spanId = hex(reader);
    else return field === 4 && keyValue(reader, read.attributes);
  });
  return read;
}

function status(reader: Reader, into: Span): void {
  eachField(reader, endOf(reader), (field, framing) => {
    if (field === 2 && framing === SIZED) into.statusMessage = reader.string();
    else if (field === 3 && framing === VARINT) into.failed = reader.int32() === 2;
    else return false;
  });
}

function span(reader: Reader): Span {
  const read: Span = {
    traceId: "",
    spanId: "",
    parentSpanId: "",
    flags: 0,
    name: "",
    start: 0,
    end: 0,
    attributes: new Attributes(),
    events: [],
    links: [],
    failed: false,
    statusMessage: "",
  };
  eachField(reader, reader.len, (field, framing) => {
    if (field === 7 && framing === FIXED64) read.start = time(reader);
    else if (field === 8 && framing === FIXED64) read.end = time(reader);
    else if (field === 16 && framing === FIXED32) read.flags = reader.fixed32();
    else if (framing !== SIZED) return false;
    else if (field === 9) keyValue(reader, read.attributes);
    else if (field === 1) read.traceId = hex(reader);
    else if (field === 2) read.spanId = hex(reader);
    else if (field === 4) read.parentSpanId = hex(reader);
    else if (field === 5) read.name = reader.string();
    else if (field === 11) read.events.push(event(reader));
    else if (field === 13) read.links.push(link(reader));
    else return field === 15 && status(reader, read);
  });
  return read;
}

function logRecord(reader: Reader): LogRecord {
  const read: LogRecord = { traceId: "", spanId: "", name: "", time: 0, body: null, attributes: new Attributes() };
  eachField(reader, reader.len, (field, framing) => {
    if ((field === 1 || (field === 11 && read.time === 0)) && framing === FIXED64) read.time = time(reader);
    else if (framing !== SIZED) return false;
    else if (field === 5) read.body = anyValue(reader, 0);
    else if (field === 9) read.traceId = hex(reader);
    else if (field === 10) read.spanId = hex(reader);
    else if (field === 12) read.name = reader.string();
    else return field === 6 && keyValue(reader, read.attributes);
  });
  return read;
}

function decode<Value>(bytes: Uint8Array, what: string, read: (reader: Reader) => Value): Value {
  try {
    return read(protobuf.Reader.create(bytes));
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw malformed(`${what} is not OTLP protobuf. Check the exporter's content type and compression.`);
  }
}

/** Traces and logs are wrapped alike: resources (1), each with scopes (2), each with items (2). */
function frame<Item>(body: Buffer, what: string, readItem: (reader: Reader) => Item): Framed<Item>[] {
  const items: Framed<Item>[] = [];
  let hasUnknown = false;

  function unknown(): false {
    hasUnknown = true;
    return false;
  }

  function scope(reader: Reader, resource: Attributes): void {
    const origin: Origin = { resource, library: "" };
    eachField(reader, endOf(reader), (field, framing) => {
      if (framing !== SIZED || field > 2 || field < 1) return false;
      if (field === 1) {
        return eachField(
          reader,
          endOf(reader),
          (inner, its) => inner === 1 && its === SIZED && (origin.library = reader.string()),
        );
      }
      const bytes = reader.bytes();
      checkStepCount(items.push({ origin, read: () => decode(bytes, what, readItem) }));
    });
  }

  function group(reader: Reader): void {
    const resource = new Attributes();
    eachField(reader, endOf(reader), (field, framing) => {
      if (field === 1 && framing === SIZED) keyValues(reader).forEach((value, key) => resource.set(key, value));
      else if (field === 2 && framing === SIZED) scope(reader, resource);
      else return field !== SCHEMA_URL && unknown();
    });
  }

  decode(body, "The body", (reader) => {
    eachField(reader, reader.len, (field, framing) => (field === 1 && framing === SIZED ? group(reader) : unknown()));
  });
  // Unknown fields are allowed beside known ones. Alone, they would be acknowledged and lost.
  if (hasUnknown && items.length === 0) throw malformed("The body is protobuf, but not an OTLP export request.");
  return items;
}

export const protobufDecoder: Decoder = {
  spans: (body) => frame(body, "A span", span),
  logs: (body) => frame(body, "A log record", logRecord),
};
