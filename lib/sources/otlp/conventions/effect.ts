import type { Span } from "../wire";
import type { Convention } from "./convention";

/** Effect ends an interrupted span well. One of its exporters says so in the status, and the other in an attribute. */
function noteInterrupt(span: Span): void {
  if (span.failed) return;
  // Any program might have the first key, and Effect always sets both.
  const isMarked = span.attributes.get("status.interrupted") === true && span.attributes.has("span.label");
  if (!isMarked && !span.statusMessage.startsWith("All fibers interrupted")) return;
  span.failed = true;
  span.statusMessage = "CancelledError: The fiber was interrupted.";
}

/** The tools of `@effect/ai`. Its model calls follow the GenAI conventions. */
export const readEffect: Convention = (span) => {
  noteInterrupt(span);
  const { attributes, name } = span;
  const tool = name === "Toolkit.handle" ? attributes.word("tool") : undefined;
  return tool === undefined ? undefined : { kind: "tool", tool, input: attributes.json("parameters") };
};
