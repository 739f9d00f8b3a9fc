// How a model was asked to sample. Clients keep this in many places, under much the same names.
import { asObject, isObject, type Json, type JsonObject } from "../../json/value";
import { unwrapJson } from "../conversation/parts";

const SETTINGS = new Set(
  `temperature top_p top_k min_p seed n stop stop_sequences max_tokens max_output_tokens max_completion_tokens
  frequency_penalty presence_penalty logit_bias reasoning reasoning_effort thinking thinking_config verbosity
  tool_choice parallel_tool_calls response_format tools`.split(/\s+/),
);

const HOLDERS = /^(attributes|extra|request|config)$|(params|parameters|settings|generation_?config)$/i;
const TOOL_DEFINITIONS = /^(gen_ai\.tool\.definitions|ai\.prompt\.tools)$|^llm\.(tools|request\.functions)\./;
// Elsewhere among a span's attributes, such a word may name a count of tokens.
const ASKED = /^(gen_ai\.request|llm\.request|llm|ai\.settings|ai\.prompt)\.(?=\w+$)/;

function nameOf(key: string): string {
  return key.replace(ASKED, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function collect(holder: Readonly<JsonObject>, found: JsonObject): void {
  for (const [key, value] of Object.entries(holder)) {
    const name = nameOf(key);
    if (value !== null && (SETTINGS.has(name) || TOOL_DEFINITIONS.test(key))) found[name] ??= unwrapJson(value);
    const inner: Json = HOLDERS.test(key) ? unwrapJson(value) : null;
    if (isObject(inner)) collect(inner, found);
  }
}

/** The sampling settings and the tools on offer. Undefined if none were recorded. */
export function settingsOf(payload: Readonly<JsonObject>, data: Readonly<JsonObject>): JsonObject | undefined {
  const found: JsonObject = {};
  collect(payload, found);
  collect(asObject(data.attributes), found);
  return Object.keys(found).length === 0 ? undefined : found;
}
