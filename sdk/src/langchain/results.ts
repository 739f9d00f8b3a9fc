import { fieldsOf, listOf, unlessEmpty, wordOf, type Fields } from "../common/fields";
import { Encoded } from "../record/encode";
import type { Ending } from "../record/ending";
import type { SpanResult } from "../record/span";
import { isMessage, textOf } from "../record/messages";
import { spendOf, type Asked } from "./spend";

/** Tool calls that are also among a message's blocks are taken from its `tool_calls` alone. */
function partsOfBlock(block: unknown): unknown[] {
  const { thought, text: words } = fieldsOf(block);
  if (thought === true && typeof words === "string") return [{ part_kind: "thinking", content: words }];
  const text = textOf([block]);
  if (text !== "") return [{ part_kind: "text", content: text }];
  return /^(text|text_delta|tool_use|tool_call|tool_call_chunk|input_json_delta)$/.test(String(fieldsOf(block).type))
    ? []
    : [block];
}

/** A reply in one of the two forms that evidence gives an answer in: bare text, or a message of parts. */
function responseOf({ message, text }: Fields): unknown {
  const { content = text, tool_calls: calls, additional_kwargs: additional } = fieldsOf(message);
  const reasoning = wordOf(fieldsOf(additional).reasoning_content);
  if (typeof content === "string" && listOf(calls).length === 0 && reasoning === undefined) return content;

  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : listOf(content);
  const parts = [
    ...(reasoning === undefined ? [] : [{ part_kind: "thinking", content: reasoning }]),
    ...blocks.flatMap(partsOfBlock),
    ...listOf(calls)
      .map(fieldsOf)
      .map(({ name, id, args }) => ({ part_kind: "tool-call", tool_name: name, tool_call_id: id, args })),
  ];
  return [{ kind: "response", parts }];
}

export function modelResultOf(result: unknown, asked: Asked = {}): SpanResult {
  const { generations, llmOutput } = fieldsOf(result);
  const [first = {}, ...others] = listOf(generations).flat().map(fieldsOf);
  const message = fieldsOf(first.message);
  const about = { ...fieldsOf(first.generationInfo), ...fieldsOf(message.response_metadata) };
  const ofBedrock = about.stopReason ?? fieldsOf(about.messageStop).stopReason;
  return {
    output: responseOf(first),
    ...spendOf(message, about, fieldsOf(llmOutput), asked),
    finishReason: wordOf(
      about.finish_reason ?? about.stop_reason ?? about.finishReason ?? ofBedrock ?? about.done_reason,
    ),
    rest: {
      other_responses: unlessEmpty(others.map(responseOf)),
      invalid_tool_calls: unlessEmpty(message.invalid_tool_calls),
      response_metadata: unlessEmpty(about),
    },
  };
}

export function toolResultOf(output: unknown): SpanResult {
  if (!isMessage(output)) return { output };
  const { content, artifact } = fieldsOf(output);
  return { output: content, rest: { artifact } };
}

/** A tool that handles its own error returns it as a message. */
export function toolEndingOf(output: unknown): Ending {
  const { status, content } = fieldsOf(output);
  if (!isMessage(output) || status !== "error") return { outcome: "completed" };
  return { outcome: "failed", name: "ToolError", message: textOf(content) };
}

/** LangChain hands over a tool's arguments as JSON text, which is kept as it is written. */
export function argumentsOf(input: string): unknown {
  try {
    return typeof JSON.parse(input) === "object" ? new Encoded(input) : input;
  } catch {
    return input;
  }
}
