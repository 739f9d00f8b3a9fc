import { asObject, asString } from "../../../json/value";
import { callText } from "../../../outline/turn/pause";
import { wordOf } from "../../fields";
import type { Attributes } from "../attributes";
import type { Convention } from "./convention";
import { readGenAi } from "./gen-ai";
import { hasGenAiUsage } from "./gen-ai-usage";

const PLUMBING = new Set(["model_chunk", "processor_run", "generic", "workflow_conditional_eval"]);

/** After a pause the call that led to it is reported again with its tokens, though nothing was sent or streamed. */
function isReplay(attributes: Attributes): boolean {
  const wasMade = attributes.has("gen_ai.input.messages") || attributes.has("mastra.completion_start_time");
  return attributes.has("mastra.metadata.resumedFromSpanId") && !wasMade && hasGenAiUsage(attributes);
}

/** Mastra follows the GenAI conventions for calls and tools, and has keys of its own for every other step's bodies. */
export const readMastra: Convention = (span, library) => {
  const { attributes } = span;
  const type = attributes.word("mastra.span.type");
  if (type === undefined) return undefined;
  if (type === "model_inference" && isReplay(attributes)) return { kind: "plumbing" };

  const [input, output] = [attributes.json(`mastra.${type}.input`), attributes.json(`mastra.${type}.output`)];
  const reading = readGenAi(span, library) ?? { kind: "chain" };
  const { text, object, status, toolName } = asObject(type === "agent_run" ? output : undefined);
  const isRun = type === "agent_run" || type === "workflow_run";
  // A run that goes on from a pause is put below the step that paused, which has ended long before.
  const resumes = isRun && span.parentSpanId === attributes.get("mastra.metadata.resumedFromSpanId");
  const isSuspended = (status ?? attributes.get(`mastra.${type}.status`)) === "suspended";
  if (input !== undefined && reading.input !== undefined) attributes.set("gen_ai.system_instructions", reading.input);
  return {
    ...reading,
    // A failed guardrail is no plumbing.
    kind: PLUMBING.has(type) && !span.failed ? "plumbing" : reading.kind,
    agent:
      reading.agent ?? (type === "workflow_run" ? wordOf(/^invoke_workflow (.+)/.exec(span.name)?.[1]) : undefined),
    isParentless: resumes,
    deferred: isSuspended,
    question: isSuspended && typeof toolName === "string" ? callText(toolName, undefined) : undefined,
    // When a guardrail blocks the reply, the agent's span still ends well and holds that reply.
    hidesFailure: type === "agent_run",
    fatal: type === "processor_run" && span.failed,
    input: resumes ? { resume: input ?? null } : (input ?? reading.input),
    output: object ?? (asString(text) || (output ?? reading.output)),
  };
};
