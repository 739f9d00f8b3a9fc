// What one event says of a run's flags. They are noted as events come, so no run is read again to find them.
import { isCancellation } from "../../evidence/error";
import { asObject, type Json } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import { isDeferral } from "../deferral";
import { finishReasonsOf } from "../finish-reasons";
import { parsed } from "../turn/state";

const TOKEN_LIMIT =
  /^(?:\w+\.)?(?:length|max_?(?:output_?|completion_?)?tokens|model_length|model_context_window_exceeded)$/i;
// The Responses API's status, from a client that leaves out the reason, and the AI SDK's word for a stream with no end.
const INCOMPLETE = ["incomplete", "interrupted"];

/** A step that was put off or cancelled has not failed. */
export function isFailedStep(event: ShownEvent): boolean {
  if (event.event !== "step_failed" && event.data.status !== "ERROR") return false;
  return !isDeferral(event) && !isCancellation(event.data);
}

export function isCutShort(event: ShownEvent): boolean {
  return finishReasonsOf(event).some((reason) => TOKEN_LIMIT.test(reason) || INCOMPLETE.includes(reason));
}

/** A retriever whose documents were not recorded may well have found some. */
export function isEmptyRetrieval(event: ShownEvent, payload: Json | undefined): boolean {
  if (asObject(event.data.runglass).kind !== "retriever" || isFailedStep(event)) return false;
  const { documents, output = null } = asObject(payload);
  const found = documents ?? asObject(parsed(output)).documents ?? parsed(output);
  return Array.isArray(found) && found.length === 0;
}
