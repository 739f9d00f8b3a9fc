// The AI SDK makes no span for a tool call that has invalid arguments or names no known tool. It only tells the model.
import { asArray, asString, type Json } from "../../../json/value";
import { responseOf } from "../../../outline/conversation/read";
import type { Micros } from "../../fact";
import type { InnerCall } from "./convention";

// Version 6 marks the result as an error, and version 7 puts the error's class in front of its words.
const REFUSAL = /^(?:AI_\w+: )?(?:(Invalid input for tool )|Model tried to call unavailable tool )/;

/** The refused calls among the results that these messages end with. Earlier ones belong to earlier spans. */
export function refusedCallsIn(messages: Json | undefined, endedAt: Micros): InnerCall[] {
  const parts = responseOf(asArray(messages).slice(-2)).flatMap((message) => message.parts);
  return parts.slice(parts.findLastIndex(({ type }) => type !== "tool_result") + 1).flatMap((part): InnerCall[] => {
    if (part.type !== "tool_result" || part.id === null) return [];
    const error = asString(part.result) ?? "";
    const [said, isKnown] = REFUSAL.exec(error) ?? [];
    if (said === undefined || !(part.isError || said.startsWith("AI_"))) return [];
    const call = parts.filter((other) => other.type === "tool_call").findLast(({ id }) => id === part.id);
    if (call === undefined) return [];
    // An unknown tool's name is the model's own words, which only `bodies` may show.
    const tool = isKnown ? (call.name ?? undefined) : undefined;
    const errorType = isKnown ? "AI_InvalidToolInputError" : "AI_NoSuchToolError";
    return [{ kind: "tool", tool, input: call.args, error, errorType, endedAt, callId: part.id }];
  });
}
