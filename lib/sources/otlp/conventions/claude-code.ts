import { asFinite, asString, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { wordOf } from "../../fields";
import { dollarsOf, type UsageSpelling } from "../../usage";
import type { Span } from "../wire";
import { takeUsage, type Convention, type Reading } from "./convention";
import { genAiCallOf } from "./gen-ai";

const USAGE: UsageSpelling = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  cacheRead: ["cache_read_tokens"],
  cacheWrite: ["cache_creation_tokens"],
  habit: { cacheIsApart: true },
};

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

function toolOf(span: Span): Reading {
  const { attributes } = span;
  const said = span.events.find(({ name }) => name === "tool.output");
  span.events = span.events.filter((event) => event !== said);
  const only = said?.attributes.size === 1 ? [...said.attributes.values()][0] : said?.attributes.toObject();
  const input = bodyOf(attributes.take("tool_input") ?? attributes.get("full_command") ?? attributes.get("file_path"));
  return {
    kind: "tool",
    tool: attributes.word("tool_name"),
    input: input && unwrapJson(input),
    output: only ?? bodyOf(attributes.take("new_context")),
  };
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
    default:
      return { kind: "chain" };
  }
}

/** The spans of Claude Code, and so of the Claude Agent SDK, which runs it. */
export const readClaudeCode: Convention = (span, library) => {
  if (!span.name.startsWith("claude_code.")) return undefined;
  const { attributes } = span;
  const hasFailed = attributes.get("success") === false || attributes.get("success") === "false";
  const error = hasFailed ? asString(attributes.take("error")) || `${wordOf(span.name)} failed.` : undefined;
  return { ...readingOf(span, library), error };
};
