import { asObject, asString, type Json } from "../../../json/value";
import { callText } from "../../../outline/turn/pause";
import type { Details } from "../../fact";
import { labelTextOf, wordOf } from "../../fields";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import { STOPPED, type Convention } from "./convention";
import { readGenAi } from "./gen-ai";
import { hasGenAiUsage } from "./gen-ai-usage";

const PLUMBING = new Set(["model_chunk", "processor_run", "generic", "workflow_conditional_eval"]);
/** Mastra's own steps around the program's. As nodes of the graph they would stand in for what ran inside them. */
const FRAMES = new Set([
  "model_generation",
  "model_step",
  "memory_operation",
  "mapping",
  "workflow_parallel",
  "workflow_conditional",
  "workflow_loop",
]);
const NAMED = new Set(["workflow_step", "processor_run", "rag_vector_operation"]);

/** After a pause the call that led to it is reported again with its tokens, though nothing was sent or streamed. */
function isReplay(attributes: Attributes): boolean {
  const wasMade = attributes.has("gen_ai.input.messages") || attributes.has("mastra.completion_start_time");
  return attributes.has("mastra.metadata.resumedFromSpanId") && !wasMade && hasGenAiUsage(attributes);
}

/** A span is named for its operation, and then for what the program calls the step. */
function roleOf(type: string, { name, failed }: Span): Partial<Details> {
  const [, operation, own] = /^(\w+) (.+)/.exec(name) ?? [];
  if (FRAMES.has(type)) return { kind: "span", name: operation };
  // A failed guardrail is no plumbing.
  if (PLUMBING.has(type) && !failed) return { kind: "plumbing" };
  const isDeclared = operation === type && NAMED.has(type);
  return isDeclared ? { name: wordOf(own), declared: true } : {};
}

/** A query of a vector store reports how many documents it found, and not which. */
function retrievalOf(input: Json | undefined, output: Json | undefined): Partial<Details> {
  if (asObject(input).topK === undefined) return {};
  return { kind: "retriever", output: asObject(output).returned === 0 ? { documents: [] } : output };
}

/** A tool whose arguments or result do not fit its schema ends well, with the complaint as its result. */
function complaintOf({ kind, output }: Details): string | undefined {
  const { error, message, validationErrors } = asObject(output);
  return kind === "tool" && error === true && validationErrors !== undefined
    ? (asString(message) ?? undefined)
    : undefined;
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
  const state = status ?? attributes.get(`mastra.${type}.status`);
  const [isSuspended, isStopped] = [state === "suspended", state === "aborted" || state === "canceled"];
  if (input !== undefined && reading.input !== undefined) attributes.set("gen_ai.system_instructions", reading.input);
  return {
    ...reading,
    ...roleOf(type, span),
    // Memory calls the owner of a thread its resource.
    context: isRun ? { user: labelTextOf(attributes.get("mastra.metadata.resourceId")) } : undefined,
    error: isStopped ? STOPPED : complaintOf(reading),
    agent:
      reading.agent ?? (type === "workflow_run" ? wordOf(/^invoke_workflow (.+)/.exec(span.name)?.[1]) : undefined),
    isParentless: resumes,
    deferred: isSuspended,
    question: isSuspended && typeof toolName === "string" ? callText(toolName, undefined) : undefined,
    // When a guardrail blocks the reply, the agent's span still ends well and holds that reply.
    hidesFailure: type === "agent_run",
    fatal: type === "processor_run" && span.failed,
    input: resumes ? { resume: input ?? null } : (input ?? reading.input),
    output: isStopped ? undefined : (object ?? (asString(text) || (output ?? reading.output))),
    ...(type === "rag_vector_operation" && retrievalOf(input, output)),
  };
};
