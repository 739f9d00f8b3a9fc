import { asFinite, asObject, type Json } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import type { ToolCallPart } from "../conversation/message";
import { responseOf } from "../conversation/read";
import { finishReasonsOf } from "../finish-reasons";
import { closingWordsOf } from "./reply";

const FOR_TOOLS = /^(?:tool[-_]?(?:calls?|use)|function_call)$/i;

/** The tool calls that a model's reply ends with. */
export function toolCallsIn(payload: Json | undefined): ToolCallPart[] {
  const { response } = asObject(payload);
  const messages = typeof response === "object" ? responseOf(response) : [];
  const calls = messages.flatMap(({ parts }) => parts).filter((part) => part.type === "tool_call");
  return calls.length > 0 && closingWordsOf(messages) === null ? calls : [];
}

/** How many tools a model call asked for, at least. A log without bodies says so itself. */
export function asksOf(event: ShownEvent, payload: Json | undefined): number {
  const counted = toolCallsIn(payload).length || asFinite(asObject(event.data.runglass).asks);
  return counted ?? Number(finishReasonsOf(event).some((reason) => FOR_TOOLS.test(reason)));
}
