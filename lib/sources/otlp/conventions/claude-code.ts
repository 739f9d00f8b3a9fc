import { asFinite, asString, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { subjectOfCommand, subjectOfFiles } from "../../excerpt";
import { wordOf } from "../../fields";
import { dollarsOf, type UsageSpelling } from "../../usage";
import type { Span, SpanEvent } from "../wire";
import { takeUsage, type Convention, type LogConvention, type Logged, type Reading } from "./convention";
import { genAiCallOf } from "./gen-ai";

const USAGE: UsageSpelling = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  cacheRead: ["cache_read_tokens"],
  cacheWrite: ["cache_creation_tokens"],
  habit: { cacheIsApart: true },
};

const PARTS_OF_A_TOOL = new Set(["claude_code.tool.blocked_on_user", "claude_code.tool.execution"]);
const REFUSED = { error: "PermissionDenied: The tool was not allowed to run.", errorType: "PermissionDenied" };
/** Other calls write a title, a summary or a suggestion. */
const OF_AN_AGENT = /^(?:sdk$|repl_main_thread|agent:)/;

/** Detailed tracing heads a text with a line such as `[TOOL INPUT: Read]`. Without content, a prompt is a marker. */
function bodyOf(text: Json | undefined): Json | undefined {
  if (text === "<REDACTED>") return undefined;
  return typeof text === "string" ? text.replace(/^\[(?:USER PROMPT|TOOL (?:INPUT|RESULT): [^\n]*)\]\n/, "") : text;
}

function callOf({ attributes }: Span, library: string): Reading {
  const call = genAiCallOf(attributes, library, "model");
  const model = call.model ?? attributes.word("model");
  return {
    ...call,
    model,
    usage: takeUsage(attributes, USAGE, model) ?? call.usage,
    cost: dollarsOf(attributes.take("cost_usd")) ?? call.cost,
    finishReason: call.finishReason ?? attributes.word("stop_reason"),
    firstTokenMs: asFinite(attributes.take("ttft_ms")) ?? undefined,
    output: attributes.take("response.model_output") ?? call.output,
  };
}

/** The event says again what the tool was given. */
function resultOf({ attributes }: SpanEvent): Json {
  const results = [...attributes].filter(([key]) => key !== "file_path" && key !== "bash_command");
  return results.length === 1 ? (results[0]?.[1] ?? null) : attributes.toObject();
}

function toolOf(span: Span): Reading {
  const { attributes } = span;
  const said = span.events.find(({ name }) => name === "tool.output");
  span.events = span.events.filter((event) => event !== said);
  const [command, path] = [asString(attributes.take("full_command")), asString(attributes.get("file_path"))];
  const input = bodyOf(attributes.take("tool_input"));
  return {
    kind: "tool",
    tool: attributes.word("tool_name"),
    // A path is only one of the arguments, and three edits of one file are no loop.
    input: input === undefined ? (command === null ? undefined : { command }) : unwrapJson(input),
    subject: command !== null ? subjectOfCommand(command) : path !== null ? subjectOfFiles([path]) : undefined,
    output: said === undefined ? bodyOf(attributes.take("new_context")) : resultOf(said),
  };
}

function errorOf({ attributes, name, statusMessage }: Span): string | undefined {
  const hasFailed = attributes.get("success") === false || attributes.get("success") === "false";
  return hasFailed ? asString(attributes.take("error")) || statusMessage || `${wordOf(name)} failed.` : undefined;
}

/** A tool's own span ends well whatever came of it. Only the two below it tell. */
function partOfToolOf(span: Span): Reading {
  if (span.attributes.get("decision") === "reject") return { kind: "plumbing", parentFailure: REFUSED };
  const error = errorOf(span);
  if (error === undefined) return { kind: "plumbing" };
  span.failed = false;
  return { kind: "plumbing", parentFailure: { error, errorType: wordOf(span.attributes.get("error.type")) } };
}

function readingOf(span: Span, library: string): Reading {
  switch (span.name) {
    case "claude_code.interaction":
      return {
        kind: "agent",
        input: bodyOf(span.attributes.take("user_prompt")) ?? bodyOf(span.attributes.take("new_context")),
      };
    case "claude_code.llm_request":
      return callOf(span, library);
    case "claude_code.tool":
      return toolOf(span);
    case "claude_code.hook":
      return { kind: "plumbing" };
    default:
      return { kind: "chain" };
  }
}

/** The spans of Claude Code, and so of the Claude Agent SDK, which runs it. */
export const readClaudeCode: Convention = (span, library) => {
  if (!span.name.startsWith("claude_code.")) return undefined;
  // In a sub-agent this is the sub-agent's id.
  if (span.attributes.has("session.id")) span.attributes.delete("gen_ai.conversation.id");
  if (PARTS_OF_A_TOOL.has(span.name)) return partOfToolOf(span);
  return { ...readingOf(span, library), error: errorOf(span) };
};

/** The prompt is logged long before its span ends. A model's words are logged in the span around its call. */
export const readClaudeCodeLog: LogConvention = (name, attributes): Logged | undefined => {
  const input = name === "claude_code.user_prompt" ? bodyOf(attributes.get("prompt")) : undefined;
  if (input !== undefined) return { relays: true, payload: { input } };
  if (name !== "claude_code.assistant_response") return undefined;
  const text = asString(bodyOf(attributes.get("response")));
  if (text === null || !OF_AN_AGENT.test(asString(attributes.get("query_source")) ?? "")) return undefined;
  return { relays: true, payload: { reply: { text, request_id: attributes.get("request_id") ?? null } } };
};
