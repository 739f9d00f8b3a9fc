// Jaeger's own JSON, as its page downloads it, put into OTLP's shape.
import { asArray, asObject, asString, type Json, type JsonObject } from "../../../json/value";
import { malformed } from "../../fields";
import { numberIn, type Fields } from "../item";

const VALUE_KEYS = new Map<Json | undefined, string>([
  ["bool", "boolValue"],
  ["int64", "intValue"],
  ["float64", "doubleValue"],
]);

export function isJaegerTrace(record: Fields): boolean {
  return typeof record.traceID === "string" && Array.isArray(record.spans);
}

function attributesOf(tags: Json | undefined): Json[] {
  return asArray(tags).map((tag) => {
    const { key = null, type, value = null } = asObject(tag);
    return { key, value: { [VALUE_KEYS.get(type) ?? "stringValue"]: value } };
  });
}

const tagIn = (tags: Json | undefined, key: string): Json | undefined =>
  asObject(asArray(tags).find((tag) => asObject(tag).key === key)).value;

/** Jaeger drops the zeros in front of an id. */
const padded = (id: Json | undefined, length: number): string =>
  id ? (asString(id)?.padStart(length, "0") ?? "") : "";
const nanosOf = (micros: number | null): string => `${Math.round(micros ?? 0)}000`;

function spanOf(span: Fields, traceId: Json | undefined): JsonObject {
  const { tags } = span;
  const [start, duration] = [numberIn(span.startTime), numberIn(span.duration)];
  if (start === null) throw malformed("A span's startTime is not a number of microseconds.");
  const references = asArray(span.references).map(asObject);
  const parent =
    references.find(({ refType }) => refType === "CHILD_OF") ?? references.find((ref) => ref.traceID === traceId);
  const hasFailed = String(tagIn(tags, "error")) === "true" || tagIn(tags, "otel.status_code") === "ERROR";
  return {
    traceId: padded(span.traceID ?? traceId, 32),
    spanId: padded(span.spanID, 16),
    parentSpanId: padded(parent?.spanID ?? span.parentSpanID, 16),
    name: span.operationName ?? "",
    startTimeUnixNano: nanosOf(start),
    endTimeUnixNano: nanosOf(start + (duration ?? 0)),
    attributes: attributesOf(tags),
    status: hasFailed ? { code: 2, message: tagIn(tags, "otel.status_description") ?? "" } : {},
    links: references
      .filter((reference) => reference !== parent)
      .map(({ traceID, spanID }) => ({ traceId: padded(traceID, 32), spanId: padded(spanID, 16) })),
    events: asArray(span.logs).map((log) => {
      const { timestamp, fields } = asObject(log);
      return {
        name: tagIn(fields, "event") ?? "",
        timeUnixNano: nanosOf(numberIn(timestamp)),
        attributes: attributesOf(fields),
      };
    }),
  };
}

export function requestOfJaeger({ traceID, spans, processes }: Fields): Fields {
  const resourceSpans = asArray(spans).map((value) => {
    const span = asObject(value);
    const { serviceName = "", tags } = asObject(span.process ?? asObject(processes)[asString(span.processID) ?? ""]);
    const scope = { name: tagIn(span.tags, "otel.scope.name") ?? tagIn(span.tags, "otel.library.name") ?? "" };
    return {
      resource: { attributes: attributesOf([{ key: "service.name", value: serviceName }, ...asArray(tags)]) },
      scopeSpans: [{ scope, spans: [spanOf(span, traceID)] }],
    };
  });
  return { resourceSpans };
}
