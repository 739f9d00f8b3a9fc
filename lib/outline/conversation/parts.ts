import { tryParseJson } from "../../json/parse";
import { stringifyJson } from "../../json/stringify";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { documentOf } from "./documents";
import { mediaOf } from "./media";
import type { Part, ToolCallPart, ToolResultPart } from "./message";

type Fields = Readonly<JsonObject>;

/** Text that holds a JSON object or array gives that value. Anything else is left as it is. */
export function unwrapJson(value: Json): Json {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
}

function callIdOf(part: Fields): string | null {
  return asString(
    part.tool_call_id ??
      part.toolCallId ??
      part.tool_use_id ??
      part.toolUseId ??
      part.callId ??
      part.call_id ??
      part.id ??
      part.ref,
  );
}

function toolNameOf(part: Fields): string | null {
  return asString(part.tool_name ?? part.toolName ?? part.name);
}

export function toolCallOf(part: Fields): ToolCallPart {
  const call = { ...part, ...asObject(part.function) };
  const args = unwrapJson(call.args ?? call.arguments ?? call.input ?? null);
  return { type: "tool_call", id: callIdOf(call), name: toolNameOf(call), args };
}

export function toolResultOf(part: Fields): ToolResultPart {
  // The AI SDK wraps a result as {type: "json" | "text" | "error-text" | …, value}.
  const wrapper = asObject(part.output);
  const wrappedAs = "value" in wrapper ? asString(wrapper.type) : null;
  const result = wrappedAs === null ? (part.result ?? part.response ?? part.output ?? part.content) : wrapper.value;
  const isError = part.is_error === true || part.status === "error" || wrappedAs?.startsWith("error") === true;
  return { type: "tool_result", id: callIdOf(part), name: toolNameOf(part), result: result ?? null, isError };
}

function wordsOf(part: Fields, type: "text" | "reasoning"): Part | null {
  const summary = asArray(part.summary)
    .concat(asArray(part.content))
    .flatMap((item) => asString(asObject(item).text) ?? []);
  const text = asString(part.text ?? part.thinking ?? part.reasoning ?? part.refusal ?? part.content);
  return text === null && summary.length === 0 ? null : { type, text: text ?? summary.join("\n\n") };
}

/** Anthropic's `document` is plain text or an attached file. */
function attachedOf(part: Fields): Part | null {
  const source = asObject(part.source);
  if (source.type === "text") return documentOf({ ...part, text: source.data ?? null });
  return documentOf(part) ?? mediaOf(part, "document");
}

type Reader = (part: Fields, kind: string) => Part | null;

const KINDS: [kinds: string, Reader][] = [
  ["text input_text output_text refusal", (part) => wordsOf(part, part.thought === true ? "reasoning" : "text")],
  ["thinking reasoning reasoning_text", (part) => wordsOf(part, "reasoning")],
  ["reasoning_content", (part) => wordsOf(asObject(part.reasoning_content), "reasoning")],
  ["tool_call tool-call tool_use function function_call server_tool_use builtin-tool-call", toolCallOf],
  ["toolUse custom_tool_call mcp_call mcp_tool_use", toolCallOf],
  ["function_call_result custom_tool_call_output mcp_tool_result web_search_tool_result", toolResultOf],
  ["tool_result tool-result tool-return tool_call_response function_call_output builtin-tool-return", toolResultOf],
  ["retry-prompt", (part) => ({ ...toolResultOf(part), isError: true })],
  ["image image_url input_image audio input_audio video file input_file blob uri binary media", mediaOf],
  ["image-url audio-url video-url document-url", mediaOf],
  ["document", attachedOf],
];
const READERS = new Map(KINDS.flatMap(([kinds, read]) => kinds.split(" ").map((kind) => [kind, read] as const)));

/** Bedrock's Converse has no word for an attachment's type but its `format`. */
function converseMediaOf(block: Fields, kind: string): Part {
  const { bytes, s3Location } = asObject(block.source);
  const format = asString(block.format);
  const family = kind === "document" ? "application" : kind;
  return {
    type: "media",
    mediaType: format === null ? null : `${family}/${format}`,
    base64: asString(bytes),
    url: asString(asObject(s3Location).uri),
    name: asString(block.name),
  };
}

/** Genkit adds retrieved documents and the rules of a format to the message of the user, who wrote neither. */
export function isAddedByGenkit({ purpose }: Fields): boolean {
  return purpose === "context" || purpose === "output";
}

/** Genkit's keys are ordinary words, which a program's own reply may have among others. */
function holdsOnly(part: Fields, key: string): boolean {
  return key in part && Object.keys(part).every((each) => each === key || each === "metadata" || each === "custom");
}

/** Gemini, Genkit and Bedrock's Converse name a part's kind by the key that holds it. */
function untypedPartOf(part: Fields): Part | null {
  const call = part.functionCall ?? part.function_call ?? part.toolUse ?? part.toolRequest;
  const result = part.functionResponse ?? part.function_response ?? part.toolResult ?? part.toolResponse;
  if (isObject(call)) return toolCallOf(call);
  if (isObject(result)) return toolResultOf(result);
  if (isObject(part.inlineData ?? part.inline_data ?? part.fileData ?? part.file_data)) return mediaOf(part, "file");
  if (isObject(part.media) && holdsOnly(part, "media")) return mediaOf(part, "media");
  if (typeof part.reasoning === "string" && holdsOnly(part, "reasoning")) return wordsOf(part, "reasoning");
  const thought = asObject(part.reasoningContent);
  if (isObject(part.reasoningContent)) return wordsOf(asObject(thought.reasoningText ?? thought), "reasoning");
  const attached = ["image", "document", "video", "audio"].find((kind) => "source" in asObject(part[kind]));
  if (attached !== undefined) return converseMediaOf(asObject(part[attached]), attached);
  if (isAddedByGenkit(asObject(part.metadata))) return documentOf(part);
  return typeof part.text === "string" ? wordsOf(part, part.thought === true ? "reasoning" : "text") : null;
}

export function partOf(value: Json): Part {
  if (typeof value === "string") return { type: "text", text: value };

  const part = asObject(value);
  const kind = asString(part.part_kind ?? part.type ?? part.kind ?? part.block_type);
  return (kind === null ? untypedPartOf(part) : READERS.get(kind)?.(part, kind)) ?? { type: "other", value };
}

/** Genkit keeps a typed reply parsed. Only inside a message is that shape sure to be one. */
function blockOf(block: Json): Part {
  const part = asObject(block);
  return holdsOnly(part, "data") ? { type: "text", text: stringifyJson(part.data ?? null) } : partOf(block);
}

/** Bedrock's cache point, and the AI SDK's note of where a stream of Anthropic's began, only mark a place. */
function isMarker({ cachePoint, kind }: Fields): boolean {
  return Boolean(cachePoint) || kind === "anthropic.message_start";
}

/** A message's content, whether it is text or a list of blocks. */
export function partsOf(content: Json | undefined): Part[] {
  if (content === undefined || content === null) return [];
  const blocks = (Array.isArray(content) ? content : [content]).filter((block) => !isMarker(asObject(block)));
  return blocks.map(Array.isArray(content) ? blockOf : partOf).filter((part) => !("text" in part) || part.text);
}
