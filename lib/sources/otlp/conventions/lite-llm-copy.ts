// The span that LiteLLM adds below each call: the provider's request and reply in one, as Python prints them.
import { literalOf } from "../../../json/python-repr";
import type { Json, JsonObject } from "../../../json/value";
import { responseOf } from "../../../outline/conversation/read";
import { defined, isEmpty, labelTextOf, wordOf } from "../../fields";
import { callOfReply } from "../../reply";
import { storedResponseOf } from "../../response";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import type { Reading } from "./convention";

const NAME = "raw_gen_ai_request";
const OF_A_BODY = /^llm\.(\w+)\.(?:messages|contents|input|prompt|choices|output)$/;

const PROMPT = ["messages", "contents", "input", "prompt", "system", "system_instruction", "instructions"];
const REPLY = ["choices", "candidates", "output", "message", "role", "content"];
const ABOUT_REPLY =
  `id responseId model modelVersion usage usageMetadata service_tier stop_reason stopReason done_reason
  incomplete_details prompt_eval_count eval_count`.split(/\s+/);

function takeFields(attributes: Attributes, provider: string, keys: readonly string[]): JsonObject {
  const valueOf = (value: Json | undefined): Json | undefined =>
    // Python's `None` arrives as no text.
    typeof value === "string" ? (literalOf(value) ?? (value || undefined)) : value;
  return defined(Object.fromEntries(keys.map((key) => [key, valueOf(attributes.take(`llm.${provider}.${key}`))])));
}

/** Undefined for another of LiteLLM's spans. A call's `generation_name` takes the place of this one's name. */
export function copyOf({ attributes, name }: Span): Reading | undefined {
  if (name !== NAME && attributes.has("llm.request.type")) return undefined;
  const provider = [...attributes.keys()].map((key) => OF_A_BODY.exec(key)?.[1]).find(Boolean);
  // That of some streams is empty, and still tells of a call.
  if (provider === undefined) return name === NAME ? { kind: "model", client: "litellm" } : undefined;

  const has = (key: string): boolean => attributes.has(`llm.${provider}.${key}`);
  const isEmbedding = has("input") && !["stream", "output", "voice"].some(has);
  const [prompt, reply] = [takeFields(attributes, provider, PROMPT), takeFields(attributes, provider, REPLY)];
  const about = takeFields(attributes, provider, ABOUT_REPLY);
  // Only here is a reply of the Responses API.
  const ofResponses = Array.isArray(reply.output) ? responseOf(reply) : [];
  return {
    ...callOfReply({ ...reply, ...about }),
    kind: isEmbedding ? "embedding" : "model",
    client: "litellm",
    provider: /^(None|Unknown)$/.test(provider) ? undefined : wordOf(provider),
    input: isEmbedding ? prompt.input : Object.keys(prompt).some((key) => key !== "instructions") ? prompt : undefined,
    output: isEmpty(reply) ? undefined : reply,
    context: { user: labelTextOf(attributes.take(`llm.${provider}.user`)) },
    parentPayload: ofResponses.length === 0 ? undefined : { response: storedResponseOf(ofResponses) },
  };
}
