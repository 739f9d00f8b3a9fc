// Langfuse files a span's attributes, resource and scope under its observation's metadata, beside the application's own.
import { WORDLESS_ERRORS } from "../../../evidence/error";
import { asObject, asString, type Json, type JsonObject } from "../../../json/value";
import type { SourceStep } from "../../fact";
import { Attributes } from "../../otlp/attributes";
import { aiSdkOutcomeOf } from "../../otlp/conventions/ai-sdk-outcome";
import { readSpan } from "../../otlp/conventions/read";
import type { Span } from "../../otlp/wire";
import type { Fields } from "../item";
import { decoded } from "./langfuse-rows";

const OF_SPAN = /^(?:attributes|resourceAttributes|scope)(?:\.|$)/;

export function ownMetadataOf(metadata: Fields): JsonObject {
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => !OF_SPAN.test(key)));
}

/** Newer exports spell an object with dots. */
function entriesUnder(metadata: Fields, name: string): [string, Json][] {
  const dotted = Object.entries(metadata).filter(([key]) => key.startsWith(`${name}.`));
  const members = dotted.map(([key, value]): [string, Json] => [key.slice(name.length + 1), value]);
  return [...Object.entries(asObject(decoded(metadata[name]))), ...members];
}

type Ending = Pick<SourceStep, "finishReason" | "error" | "fatal" | "hidesFailure" | "mayBeStopped">;

/** How a span ended, where only its attributes tell. Its bodies and events are not among them. */
export function endingIn(metadata: Fields, error: string | undefined): Ending {
  const attributes = entriesUnder(metadata, "attributes");
  if (attributes.length === 0) return { error };
  const library = asString(new Map(entriesUnder(metadata, "scope")).get("name")) ?? "";
  const spanOf = (): Span => ({
    ...{ traceId: "", spanId: "", parentSpanId: "", flags: 0, name: "", start: 0, end: 0, events: [], links: [] },
    attributes: new Attributes(attributes),
    failed: error !== undefined,
    statusMessage: "",
  });
  const span = spanOf();
  // Version 7 of the AI SDK shows an abort by a missing result, and Langfuse takes every result out.
  const { fatal, hidesFailure, mayBeStopped } = (library === "ai" && aiSdkOutcomeOf(span, library)) || {};
  const found = span.failed ? span.statusMessage || WORDLESS_ERRORS.span : undefined;
  const { finishReason } = readSpan(spanOf(), library);
  return { finishReason, error: error ?? found, fatal, hidesFailure, mayBeStopped };
}
