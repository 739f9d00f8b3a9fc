import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import type { Message, Part, Role } from "./message";
import { partOf, partsOf, toolCallOf, toolResultOf } from "./parts";

type Fields = Readonly<JsonObject>;

const ROLES = new Map<string, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

/** Also reads the name of a LangChain class, such as `AIMessageChunk`. */
function roleOf(name: Json | undefined): Role | undefined {
  return typeof name === "string" ? ROLES.get(name.replace(/Message(Chunk)?$/, "").toLowerCase()) : undefined;
}

/** Providers differ on whose turn a tool's result is. Here it is always the tool's. */
function turnOf(role: Role, parts: Part[]): Message {
  const onlyResults = parts.length > 0 && parts.every((part) => part.type === "tool_result");
  return { role: onlyResults ? "tool" : role, parts };
}

function chatMessageOf(fields: Fields, role: Role): Message {
  const parts = partsOf(fields.parts ?? fields.content ?? fields.blocks ?? asString(fields.text));
  if (role === "tool" && !parts.some((part) => part.type === "tool_result")) {
    return { role, parts: [toolResultOf({ content: fields.parts ?? null, ...fields })] };
  }

  const reasoning = asString(fields.reasoning_content ?? asObject(fields.additional_kwargs).reasoning_content);
  if (reasoning) parts.unshift({ type: "reasoning", text: reasoning });
  if (typeof fields.refusal === "string") parts.push({ type: "text", text: fields.refusal });
  // LangChain lists Anthropic's calls both among the blocks and under tool_calls.
  if (!parts.some((part) => part.type === "tool_call")) {
    const calls = isObject(fields.function_call) ? [fields.function_call] : (fields.tool_calls ?? fields.toolCalls);
    for (const call of asArray(calls)) parts.push(toolCallOf(asObject(call)));
  }
  return turnOf(role, parts);
}

/** One PydanticAI request holds the turns of several roles. */
function pydanticRequestOf(fields: Fields): Message[] {
  const turns = asArray(fields.parts).map((value): Message => {
    const { part_kind: kind, content, tool_name: tool } = asObject(value);
    if (kind === "system-prompt") return { role: "system", parts: partsOf(content) };
    if (kind === "user-prompt" || (kind === "retry-prompt" && !tool)) return { role: "user", parts: partsOf(content) };
    return turnOf("user", [partOf(value)]);
  });
  return [...instructionsOf(fields.instructions), ...turns];
}

function messageOf(value: Json, fallback: Role | null): Message[] {
  if (typeof value === "string") return fallback === null ? [] : [{ role: fallback, parts: partsOf(value) }];
  if (Array.isArray(value)) {
    const role = value.length === 2 ? roleOf(value[0]) : undefined;
    return role === undefined ? messagesOf(value, fallback) : [{ role, parts: partsOf(value[1]) }];
  }

  const outer = asObject(value);
  if (outer.kind === "request") return pydanticRequestOf(outer);
  if (outer.kind === "response") return [{ role: "assistant", parts: partsOf(outer.parts) }];

  const fields = asObject(outer.kwargs ?? value);
  const className = outer.lc === undefined ? undefined : asArray(outer.id).at(-1);
  const typed = "content" in fields ? roleOf(fields.type) : undefined;
  const role = roleOf(fields.role) ?? roleOf(className) ?? typed ?? (typeof fields.role === "string" ? "user" : null);
  if (role !== null) return [chatMessageOf(fields, role)];
  // Langfuse keeps a streamed reply that only calls tools without its role, and Gemini's turns may leave theirs out.
  if (fallback !== null && Array.isArray(fields.tool_calls ?? fields.toolCalls ?? fields.parts))
    return [chatMessageOf(fields, fallback)];

  // OpenAI's Responses API lists calls, results and reasoning beside the messages.
  const part = partOf(value);
  if (fallback === null || part.type === "other") return [];
  return [turnOf(part.type === "tool_call" || part.type === "reasoning" ? "assistant" : fallback, [part])];
}

/** Reads a message or a list of them, in any known shape. What names no role gets `fallback`, or is left out. */
export function messagesOf(value: Json | undefined, fallback: Role | null): Message[] {
  if (value === undefined || value === null || value === "") return [];
  return (Array.isArray(value) ? value : [value]).flatMap((item) => messageOf(item, fallback));
}

export function instructionsOf(value: Json | undefined): Message[] {
  // Gemini's instructions may be a whole turn.
  const parts = partsOf(asObject(value).parts ?? value);
  return parts.length === 0 ? [] : [{ role: "system", parts }];
}
