// LangChain's messages, read by their shape, since the tracer does not import LangChain.
import { fieldsOf, listOf, unlessEmpty, type Fields } from "../common/fields";

const ROLES = new Map<unknown, string>([
  ["human", "user"],
  ["ai", "assistant"],
]);

export function isMessage(value: unknown): boolean {
  const { _getType: getType, content } = fieldsOf(value);
  return typeof getType === "function" && content !== undefined;
}

export function roleOf(message: unknown): unknown {
  const fields = fieldsOf(message);
  const type: unknown = typeof fields._getType === "function" ? fields._getType() : undefined;
  return ROLES.get(type) ?? fields.role ?? type;
}

/** A fraction of the size of LangChain's own form, which matters as a graph repeats its messages at every step. */
export function plainMessageOf(message: unknown): Fields {
  const fields = fieldsOf(message);
  const { tool_calls: _parsedAlready, __raw_response: _raw, ...additional } = fieldsOf(fields.additional_kwargs);
  return {
    role: roleOf(message),
    content: fields.content,
    name: fields.name,
    id: fields.id,
    tool_calls: unlessEmpty(fields.tool_calls),
    invalid_tool_calls: unlessEmpty(fields.invalid_tool_calls),
    tool_call_id: fields.tool_call_id,
    status: fields.status,
    artifact: fields.artifact,
    additional_kwargs: unlessEmpty(additional),
  };
}

/** `@langchain/google` gives Gemini's thinking as text, with a mark. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return listOf(content)
    .map(fieldsOf)
    .filter(({ thought }) => thought !== true)
    .map(({ type, text }) => ((type === "text" || type === "text_delta") && typeof text === "string" ? text : ""))
    .join("");
}

/** What an invocation finally said, where its output makes that plain. */
export function answerIn(output: unknown): string | undefined {
  const { messages, answer, output: wrapped } = fieldsOf(output);
  const last = answer ?? listOf(messages).at(-1) ?? wrapped ?? output;
  if (typeof last === "string") return last;
  return (roleOf(last) === "assistant" && textOf(fieldsOf(last).content)) || undefined;
}
