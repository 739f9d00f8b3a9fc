import { asArray, asObject, asString, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { tokensOf } from "../../../outline/tokens";
import { callText } from "../../../outline/turn/pause";
import { whoIn } from "../../context";
import { countOf, textIn, wordOf } from "../../fields";
import { callOfReply, mergedCall, type CallDetails } from "../../reply";
import type { Span } from "../wire";
import { STOPPED, type Convention, type Reading } from "./convention";

/** What every Genkit span has. An action is what the program or a plugin defined, under a name that it chose. */
interface Action {
  name: string | undefined;
  input: Json | undefined;
  output: Json | undefined;
}

const TURN = /^runTurn-\d+$/;
/** The path of a step directly inside `generate`, whatever name that was given. */
const IN_GENERATE = /,t:util\}\/\{[^{}]*\}$/;
/** Genkit wraps a provider's abort in an error of its own, with the status of a server's fault. */
const ABORTED = /^(?:CANCELLED: |\w+: (?:Request|This operation) was aborted\.?$)/;

/** A model's name begins with its plugin's, as in `googleai/gemini-2.5-flash`. */
function modelIn(name: string | undefined): CallDetails {
  const [, provider, model = name] = /^([^/]+)\/(.+)/.exec(name ?? "") ?? [];
  return { provider, model };
}

/** Genkit's own counts lack the cached tokens of most providers, so the provider's reply is read too. */
function callOf({ name, input, output }: Action): Reading {
  const { usage, raw, custom, candidates, finishReason } = asObject(output);
  const { inputTokens, outputTokens, totalTokens, thoughtsTokens, cachedContentTokens } = asObject(usage);
  const asked = modelIn(name);
  const reported = {
    input: countOf(inputTokens),
    output: countOf(outputTokens),
    total: countOf(totalTokens),
    reasoning: countOf(thoughtsTokens),
    cacheRead: countOf(cachedContentTokens),
  };
  const replied = callOfReply(asObject(raw ?? custom), asked.model);
  const own = { ...asked, finishReason: wordOf(finishReason ?? asObject(asArray(candidates)[0]).finishReason) };
  const counts = replied.usage ?? tokensOf(reported, { reasoningIsApart: true }, asked.model);
  return { kind: "model", ...mergedCall({ ...own, usage: counts }, replied), input, output };
}

/** A tool asks for someone's answer by throwing. */
function isInterrupted({ events }: Span): boolean {
  return events.some(({ attributes }) => attributes.get("exception.type") === "ToolInterruptError");
}

/** The plugin for MCP returns a tool's failure to the model in this shape. */
function returnedErrorOf(output: Json | undefined): string | undefined {
  const { error, ...rest } = asObject(output);
  return Object.keys(rest).length === 0 ? asString(error) || undefined : undefined;
}

function toolOf({ name, input, output }: Action, span: Span): Reading {
  const tool: Reading = { kind: "tool", tool: name, declared: true, input, output };
  if (!isInterrupted(span)) return { ...tool, error: returnedErrorOf(output) };
  const asked = span.attributes.json("genkit:metadata:interrupt");
  return { ...tool, question: [callText(name ?? null, input), ...(asked === undefined ? [] : [asked])] };
}

function retrievalOf({ input, output }: Action): Reading {
  const documents = asArray(asObject(output).documents).map(asObject);
  const found = documents.map(({ content, metadata = null }) => ({ content: textIn(content), metadata }));
  return {
    kind: "retriever",
    declared: true,
    input: textIn(asObject(asObject(input).query).content) || input,
    output: output === undefined ? undefined : { documents: found },
  };
}

/** An agent's span ends well however its turn did. */
function agentOf({ name, input, output }: Action): Reading {
  const { finishReason, error } = asObject(output);
  const failure = finishReason === "failed" ? (asString(asObject(error).message) ?? "The turn failed.") : undefined;
  return {
    kind: "agent",
    agent: name,
    declared: true,
    input,
    output,
    error: finishReason === "aborted" ? STOPPED : failure,
  };
}

function readingOf(type: string, action: Action, span: Span): Reading {
  const { name, input, output } = action;
  if (type === "model") return callOf(action);
  if (type === "embedder") return { kind: "embedding", ...modelIn(name), input, output };
  if (type === "tool" || type === "tool.v2") return toolOf(action, span);
  if (type === "retriever" || type === "reranker") return retrievalOf(action);
  if (type === "agent") return agentOf(action);
  if (type === "flow") return { kind: "agent", agent: name, declared: true, input, output };
  if (type === "promptTemplate") return { kind: "plumbing", input, output };
  const isInGenerate = IN_GENERATE.test(asString(span.attributes.get("genkit:path")) ?? "");
  // The middleware for approvals stops a tool before it has a span, in a step of the tool's name.
  if (isInGenerate && type === "flowStep" && isInterrupted(span)) return toolOf(action, span);
  // Each round of tools runs inside the one before, and would be drawn a level deeper.
  if (isInGenerate && type === "util" && !span.failed) return { kind: "plumbing", input, output };
  // As nodes of the graph, Genkit's own steps would stand in for the tools that ran inside them.
  if (type === "flowStep" && TURN.test(name ?? "")) return { kind: "span", relays: true, input, output };
  return { kind: type === "util" ? "span" : "chain", input, output };
}

/** Google's Genkit, whose keys are parted by colons. */
export const readGenkit: Convention = (span) => {
  const { attributes } = span;
  const type = attributes.word("genkit:type");
  if (type === undefined) return undefined;
  const action = {
    name: attributes.word("genkit:name"),
    input: attributes.json("genkit:input"),
    output: attributes.json("genkit:output"),
  };
  const reading = readingOf(attributes.word("genkit:metadata:subtype") ?? type, action, span);
  const who = whoIn(asObject(unwrapJson(attributes.get("genkit:metadata:context") ?? null)));
  const isStopped = span.failed && ABORTED.test(span.statusMessage);
  const deferred = isInterrupted(span);
  span.failed &&= !isStopped && !deferred;
  return {
    ...reading,
    deferred,
    error: isStopped ? STOPPED : reading.error,
    context: { user: who.user, thread_id: attributes.word("genkit:metadata:agent:sessionId") ?? who.thread_id },
  };
};
