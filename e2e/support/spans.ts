import { randomBytes } from "node:crypto";
import type { Client } from "./client";

export const newTraceId = () => randomBytes(16).toString("hex");

const spanIdOf = (number: number) => number.toString(16).padStart(16, "0");

type Value = string | number | string[];

interface SpanOptions {
  parent?: number;
  /** Seconds into the trace. */
  start?: number;
  end?: number;
  attributes?: Record<string, Value>;
  [field: string]: unknown;
}

function anyValueOf(value: Value): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValueOf) } };
  return typeof value === "string" ? { stringValue: value } : { intValue: value };
}

export function keyValues(attributes: Record<string, Value>) {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: anyValueOf(value) }));
}

/** A span in OTLP's JSON form, known within its trace by a small number. */
export function span(
  traceId: string,
  number: number,
  { parent, start = 0, end = 1, attributes = {}, ...fields }: SpanOptions = {},
) {
  const nanos = (seconds: number) => `${1_790_000_000 + seconds}000000000`;
  return {
    traceId,
    spanId: spanIdOf(number),
    parentSpanId: parent && spanIdOf(parent),
    name: "step",
    startTimeUnixNano: nanos(start),
    endTimeUnixNano: nanos(end),
    attributes: keyValues(attributes),
    ...fields,
  };
}

export function chat(model: string, input: number, output: number, more: Record<string, string | number> = {}) {
  const usage = { "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output };
  return { "gen_ai.operation.name": "chat", "gen_ai.request.model": model, ...usage, ...more };
}

export function exportOf(...spans: unknown[]) {
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
}

/** Sends spans, which must be answered with a 200, and gives the reply. */
export async function exportSpans(client: Client, ...spans: unknown[]) {
  const init = { method: "POST", headers: { "content-type": "application/json; charset=utf-8" } };
  return JSON.parse(await client.text("/v1/traces", { ...init, body: JSON.stringify(exportOf(...spans)) }));
}
