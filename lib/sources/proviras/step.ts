import { WORDLESS_ERRORS } from "../../evidence/error";
import { asArray, asFinite, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import type { StepFact, SourceStepKind } from "../fact";
import { filled, idOf, isEmpty, malformed, optionalId, wordOf } from "../fields";
import { promptsOf } from "../langchain/prompt";
import { bodiesOf, isPlumbingName, kindOfRunType, type Bodies } from "../langchain/run";
import { isTime, timeOf } from "../time";
import { usageOf } from "../usage";
import { readCutJson } from "./cut-json";

type Fields = Readonly<JsonObject>;

/** A reply gives its text first, and then again inside its message, which a cut therefore harms sooner. */
function cutReplyOf(output: Json | undefined): Json | undefined {
  const { text, message } = asObject(asArray(asObject(output).generations).flat()[0]);
  if (typeof text !== "string") return output;
  return { role: "assistant", content: text, tool_calls: asObject(asObject(message).kwargs).tool_calls ?? [] };
}

function unlessCut(name: string | undefined): string | undefined {
  return name?.endsWith("…") ? undefined : name;
}

/** 2.1.1 sends LangChain's own inputs and outputs. */
function bodiesOfStrings(kind: SourceStepKind, fields: Fields): Bodies & { truncated: boolean } {
  const [input, output] = [readCutJson(fields.input), readCutJson(fields.output)];
  const bodies = bodiesOf(kind, input.value, isEmpty(output.value) ? undefined : output.value);
  return {
    ...bodies,
    output: kind === "model" && output.isCut ? cutReplyOf(bodies.output) : bodies.output,
    model: wordOf(fields.model) ?? unlessCut(bodies.model),
    provider: unlessCut(bodies.provider),
    tool: unlessCut(bodies.tool),
    finishReason: unlessCut(bodies.finishReason),
    // The output's counts are the fuller ones, unless the cut took some of them.
    usage: (output.isCut ? usageOf(fields.tokens) : undefined) ?? bodies.usage ?? usageOf(fields.tokens),
    truncated: input.isCut || output.isCut,
  };
}

function replyOf(content: Json | undefined): Json | undefined {
  if (content === undefined || content === null) return undefined;
  return isObject(content) ? { role: "assistant", ...content } : { role: "assistant", content };
}

/** Later versions describe a model call, and send no input or output for any other step. */
function bodiesOfCall(call: Fields): Bodies {
  const { model, systemPrompt, messages, responseContent, stopReason, tools, parameters } = call;
  const turns = typeof messages === "string" ? promptsOf([messages]) : promptsOf(asArray(messages).flat());
  if (systemPrompt && !turns.some((turn) => asObject(turn).role === "system")) {
    turns.unshift({ role: "system", content: systemPrompt });
  }
  return {
    input: turns.length === 0 ? undefined : turns,
    output: replyOf(responseContent),
    model: wordOf(model),
    finishReason: wordOf(stopReason),
    usage: usageOf(call),
    rest: filled({ tools, parameters: asObject(parameters) }),
  };
}

/** The reply to a step gives its `stepId` back as `traceId`, so `parentTraceId` is the parent's own id. */
export function stepFactOf(sessionId: string, fields: Fields): StepFact {
  const id = idOf(fields.stepId, "stepId");
  const parentId = optionalId(fields.parentTraceId, "parentTraceId");
  const name = wordOf(fields.name);
  const kind = kindOfRunType(fields.runType);
  const call = fields.llmCall ?? fields.llm;
  const bodies = isObject(call) ? bodiesOfCall(call) : bodiesOfStrings(kind, fields);

  const startedAt = timeOf(fields.startedAt ?? fields.timestamp, "startedAt");
  const lasted = Math.round(Math.max(0, asFinite(fields.latencyMs) ?? 0) * 1000);
  const endedAt = timeOf(fields.completedAt, "completedAt") ?? (startedAt && startedAt + lasted);
  if (endedAt !== undefined && !isTime(endedAt)) throw malformed("latencyMs is too large to be a step's duration.");

  const step = {
    ...bodies,
    id,
    parentId,
    isRoot: parentId === undefined,
    kind: kind === "chain" && parentId !== undefined && isPlumbingName(name) ? ("plumbing" as const) : kind,
    name,
    tool: name ?? bodies.tool,
    // With one moment only, its duration is unknown.
    startedAt: (fields.completedAt ?? fields.latencyMs ?? null) === null && kind !== "chain" ? undefined : startedAt,
    endedAt,
    error: asString(fields.error) || (fields.status === "error" ? WORDLESS_ERRORS.step : undefined),
    rest: { ...bodies.rest, ...filled({ node_path: fields.nodePath }) },
  };
  return { phase: "end", runId: idOf(sessionId, "The session's id"), step };
}
