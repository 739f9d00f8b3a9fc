import type { JsonObject } from "../../lib/json/value";
import { Attributes } from "../../lib/sources/otlp/attributes";
import type { Span } from "../../lib/sources/otlp/wire";

export const SPAN_START = 1_800_000_000_000_000;

export const attributesOf = (values: JsonObject) => new Attributes(Object.entries(values));

/** A span as the decoders hand it to the readers. Unless `fields` say otherwise, it is a root that went well. */
export function decodedSpan(attributes: JsonObject, fields: Partial<Span> = {}): Span {
  return {
    traceId: "ab".repeat(16),
    spanId: "cd".repeat(8),
    parentSpanId: "",
    flags: 0,
    name: "step",
    start: SPAN_START,
    end: SPAN_START + 1_000_000,
    attributes: attributesOf(attributes),
    events: [],
    links: [],
    failed: false,
    statusMessage: "",
    ...fields,
  };
}
