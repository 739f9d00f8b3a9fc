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

/** One span covers an agent's whole loop of calls and tools, and has the tokens of only the last call. */
function callOf(attributes: Attributes, failed: boolean): Reading {
  if (attributes.has("llm.attempt") && !failed) return { kind: "plumbing" };
  const model = attributes.word("llm.model");
  return {
    kind: "model",
    model,
    provider: attributes.word("llm.provider"),
    usage: takeUsage(attributes, OF_CALL, model),
    finishReason: attributes.word("llm.finish_reason"),
    input: attributes.json("llm.messages"),
  };
}

function agentNamed(name: string | undefined): Reading {
  return { kind: "agent", name, agent: name, declared: true };
}

/** Only the agent has the tokens of all its calls and their reply, so it stands for them with one call. */
function agentOf({ attributes, end }: Span, { input, output }: Reading): Reading {
  const model = attributes.word("ai.model.name");
  const usage = takeUsage(attributes, OF_AGENT, model);
  const finishReason = attributes.word("ai.response.finish_reason");
  const reply = finishReason === "tool-calls" && output === "" ? undefined : output;
  // The span of a call that was aborted never ends. The agent has messages once it has come as far as a call.
  const wasAborted = attributes.get("agent.state") === "cancelled" && attributes.has("agent.messages");
  const call = (): InnerCall => ({
    kind: "model",
    endedAt: end,
    model,
    usage,
    finishReason,
    error: wasAborted ? STOPPED : undefined,
    input: attributes.json("agent.messages"),
    output: reply,
  });
  return {
    ...agentNamed(attributes.word("subagent.name") ?? attributes.word("entity.name")),
    input,
    output: reply,
    calls: usage !== undefined || wasAborted ? [call()] : [],
  };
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
  if (attributes.has("workflow.state")) {
    const input = attributes.get("workflow.resumed") === true ? { resume: step.input ?? null } : step.input;
    return { ...step, ...agentNamed(attributes.word("entity.name")), input };
  }
  const guardrail = type === "guardrail" ? attributes.word("guardrail.name") : undefined;
  if (guardrail !== undefined) return { ...step, name: guardrail, declared: true };
  return { ...step, kind: failed ? "span" : "plumbing" };
}

/** VoltAgent's keys have no prefix of their own, so it is known by its library's name. */
export const readVoltAgent: Convention = (span, library) => {
  if (library !== "@voltagent/core") return undefined;
  const { attributes } = span;
  const isStopped = ["agent.state", "workflow.state"].some((key) => attributes.get(key) === "cancelled");
  span.failed &&= !isStopped;
  return {
    ...readingOf(span),
    error: isStopped ? STOPPED : undefined,
    context: { thread_id: attributes.word("conversation.id") },
  };
};
