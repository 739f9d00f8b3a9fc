// On a span of the program's own, a call that failed leaves only an exception, and every call sets the status.
import { asString } from "../../../json/value";
import type { Details } from "../../fact";
import type { Span, SpanEvent } from "../wire";
import type { InnerCall } from "./convention";

const textOf = ({ attributes }: SpanEvent, key: string): string => asString(attributes.get(`exception.${key}`)) ?? "";

/** Python's SDK records what leaves a span from within this function. */
function hasEscaped(event: SpanEvent): boolean {
  return /^[^\n]*\n {2}File "[^\n]*opentelemetry[^\n]*, in use_span$/m.test(textOf(event, "stacktrace"));
}

function isOfCall(event: SpanEvent): boolean {
  return event.name === "exception" && textOf(event, "type").startsWith("litellm.") && !hasEscaped(event);
}

/** Takes the failed calls out of the span, and leaves it its own outcome. `last` is what it says of the last of them. */
export function takeFailedCalls(span: Span, last: Details | undefined): InnerCall[] {
  const failures = span.events.filter(isOfCall);
  const escaped = span.events.some(hasEscaped);
  // LiteLLM fails the span without a word, and so might the program. The exception that stays leaves that open.
  const isInDoubt = span.failed && span.statusMessage === "" && !escaped && failures.length > 0;
  if (!isInDoubt) span.events = span.events.filter((event) => !isOfCall(event));
  // Once a call has set the status to OK, the SDK refuses to change it.
  span.failed = escaped || (span.failed && !isInDoubt);
  if (failures.length > 0) span.attributes.delete("error.type");

  return failures.map((event) => {
    const errorType = textOf(event, "type").split(".").at(-1);
    return {
      kind: "model",
      ...(event === failures.at(-1) && last),
      endedAt: event.time || undefined,
      error: textOf(event, "message") || errorType,
      errorType,
      rest: { attributes: event.attributes.toObject() },
    };
  });
}
