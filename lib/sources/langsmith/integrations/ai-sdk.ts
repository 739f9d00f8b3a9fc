import { asArray, asObject, type Json } from "../../../json/value";
import { toolCallOf } from "../../../outline/conversation/parts";
import { callText } from "../../../outline/turn/pause";
import type { Integration } from "./integration";

function approvalsAskedIn(output: Json | undefined): string[] {
  return asArray(asObject(output).content)
    .map(asObject)
    .filter(({ type }) => type === "tool-approval-request")
    .map(({ toolCall }) => toolCallOf(asObject(toolCall)))
    .map(({ name, args }) => callText(name, args));
}

/** `wrapAISDK`. A stream hands its error to a callback, so the step around the call ends well. */
export const readWrappedAiSdk: Integration = ({ kind, output }, { ai_sdk_method: method }) => {
  if (kind === "model") return { fatal: method === "ai.doStream" };
  if (kind !== "chain") return {};
  const hidesFailure = typeof method === "string" && /stream/i.test(method);
  const question = approvalsAskedIn(output);
  return question.length === 0 ? { hidesFailure } : { hidesFailure, deferred: true, question };
};
