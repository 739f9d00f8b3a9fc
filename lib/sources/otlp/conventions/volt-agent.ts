import { asObject, asString, type Json } from "../../../json/value";
import { wordOf } from "../../fields";
import type { UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import { STOPPED, takeUsage, type Convention, type InnerCall, type Reading } from "./convention";

function spellingOf(prefix: string): UsageSpelling {
  return {
    input: [`${prefix}prompt_tokens`],
    output: [`${prefix}completion_tokens`],
    total: [`${prefix}total_tokens`],
    cacheRead: [`${prefix}cached_tokens`],
    reasoning: [`${prefix}reasoning_tokens`],
  };
}

const [OF_AGENT, OF_CALL] = [spellingOf("usage."), spellingOf("llm.usage.")];
/** A sub-agent's answer can end its supervisor's loop, which VoltAgent does by throwing. */
const BAILED = /^Subagent '.*' bailed - early termination$/;

/** One span covers an agent's whole loop of calls and tools, and has the tokens of only the last call. */
function callOf(attributes: Attributes, failed: boolean): Reading {
  if (attributes.has("llm.attempt") && !failed) return { kind: "plumbing" };
  const model = attributes.word("llm.model");
  return {
    kind: "model",
    model,
    provider: attributes.word("llm.provider"),
    usage: takeUsage(attributes, OF_CALL, model),
    // With tools, the loop may have paid for calls before the one that failed.
    sumsCalls: failed && Boolean(attributes.get("llm.tools.count")),
    finishReason: attributes.word("llm.finish_reason"),
    input: attributes.json("llm.messages"),
    output: attributes.json("output"),
  };
}

function agentNamed(name: string | undefined): Reading {
  return { kind: "agent", name, agent: name, declared: true };
}

/** Only the agent has the tokens of all its calls and their reply, so it stands for them with one call. */
function agentOf({ attributes, end, failed }: Span, { input, output }: Reading): Reading {
  const model = attributes.word("ai.model.name");
  const usage = takeUsage(attributes, OF_AGENT, model);
  const finishReason = attributes.word("ai.response.finish_reason");
  const reply = finishReason === "tool-calls" && output === "" ? undefined : output;
  const name = attributes.word("subagent.name") ?? attributes.word("entity.name");
  const agent = { ...agentNamed(name), input, output: reply };
  // An error for a reply of the wrong shape brings its tokens, which a failed call below may have too.
  if (failed && finishReason !== undefined) return { ...agent, model, usage };

  // The span of a call that was aborted never ends. The agent has messages once it has come as far as a call.
  const wasAborted = attributes.get("agent.state") === "cancelled" && attributes.has("agent.messages");
  const bailed = attributes.get("bailed") === true;
  if (usage === undefined && !wasAborted && !bailed) return agent;
  const call: InnerCall = {
    kind: "model",
    endedAt: end,
    model,
    usage,
    sumsCalls: true,
    // Claude charges more for writing to its cache, and only the reads are reported.
    omitsCache: Boolean(usage?.cacheRead) && /claude/i.test(model ?? ""),
    // The tools that it last asked for have run, so nothing waits for an approval.
    finishReason: attributes.get("voltagent.stopped_by_max_steps") === true ? "max_steps" : finishReason,
    error: wasAborted ? STOPPED : undefined,
    input: attributes.json("agent.messages"),
    output: bailed ? undefined : reply,
  };
  return { ...agent, calls: [call] };
}

function eventValueOf({ events }: Span, name: string, key: string): Json | undefined {
  return events.findLast((event) => event.name === name)?.attributes.json(key);
}

/** A resumed workflow repeats its first input. What it asked and was told are in events. */
function workflowOf(span: Span, { input, output }: Reading): Reading {
  const { attributes } = span;
  const resumes = attributes.get("workflow.resumed") === true;
  const pauses = resumes || attributes.get("workflow.state") === "suspended";
  return {
    ...agentNamed(attributes.word("entity.name")),
    input: resumes ? { resume: eventValueOf(span, "workflow.resumed", "resume.data") ?? null } : input,
    output,
    question: eventValueOf(span, "workflow.suspended", "suspension.data"),
    // Only a thread joins a pause to the run that goes on from it.
    context: { thread_id: pauses ? wordOf(attributes.get("workflow.execution.id")) : undefined },
  };
}

/** Calls that VoltAgent makes and reports no tokens of. They are shown so that the cost is known to be short. */
function uncountedOf({ attributes, start }: Span, type: string | undefined, step: Reading): Partial<Reading> {
  if (type === "embedding") {
    const model = attributes.word("embedding.model") ?? asString(asObject(step.input).model) ?? undefined;
    return { kind: "embedding", model };
  }
  if (attributes.get("agent.summary.action") === "generate") return { kind: "model" };
  // After a middleware asks for another try, the agent has the tokens of only the last.
  const isFirst = attributes.get("middleware.direction") === "output" && attributes.get("middleware.index") === 0;
  const isRetry = isFirst && Boolean(attributes.get("middleware.retry_count"));
  return isRetry ? { calls: [{ kind: "model", name: "discarded_reply", endedAt: start }] } : {};
}

function readingOf(span: Span): Reading {
  const { attributes, failed } = span;
  const type = attributes.word("span.type");
  if (type === "llm") return callOf(attributes, failed);
  const step: Reading = { kind: "chain", input: attributes.json("input"), output: attributes.json("output") };
  if (attributes.has("agent.state")) return agentOf(span, step);
  if (type === "tool") return { ...step, kind: "tool", tool: attributes.word("tool.name") };
  if (type === "workflow-step") {
    const deferred = attributes.get("workflow.step.state") === "suspended";
    return { ...step, name: attributes.word("workflow.step.name"), declared: true, deferred };
  }
  if (type === "retriever") {
    const output = attributes.get("retriever.document_count") === 0 ? { documents: [] } : step.output;
    return { ...step, kind: "retriever", name: attributes.word("retriever.name"), declared: true, output };
  }
  if (attributes.has("workflow.state")) return workflowOf(span, step);
  const guardrail = type === "guardrail" ? attributes.word("guardrail.name") : undefined;
  if (guardrail !== undefined) return { ...step, name: guardrail, declared: true };
  return { ...step, kind: failed ? "span" : "plumbing", ...uncountedOf(span, type, step) };
}

/** VoltAgent's keys have no prefix of their own, so it is known by its library's name. */
export const readVoltAgent: Convention = (span, library) => {
  if (library !== "@voltagent/core") return undefined;
  const { attributes } = span;
  const isStopped = ["agent.state", "workflow.state"].some((key) => attributes.get(key) === "cancelled");
  span.failed &&= !isStopped && !BAILED.test(span.statusMessage);
  const reading = readingOf(span);
  return {
    ...reading,
    error: isStopped ? STOPPED : undefined,
    context: { thread_id: attributes.word("conversation.id") ?? reading.context?.thread_id },
  };
};
