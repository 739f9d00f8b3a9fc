// Where providers and libraries keep a call's counts, in the usage objects of their replies.
import { asArray, asFinite, asObject, isObject, type Json } from "../json/value";
import { tokensOf, type Habit, type Reported, type Tokens } from "../outline/tokens";
import { countOf } from "./fields";

/** Where a client keeps each count, and what its habit is. Of several places, the first that is filled is read. */
export type UsageSpelling = { [Count in keyof Reported]?: readonly string[] } & { habit?: Habit };

export function reportedBy(spelling: UsageSpelling, read: (places: readonly string[]) => Json | undefined): Reported {
  const reported: Reported = {};
  for (const name in spelling) {
    if (name === "habit") continue;
    const count = countOf(read(spelling[name as keyof Reported] ?? []));
    if (count !== undefined) reported[name as keyof Reported] = count;
  }
  return reported;
}

const under = (parents: string[], ...keys: string[]): string[] =>
  parents.flatMap((parent) => keys.map((key) => `${parent}.${key}`));

function openAi(input: string, output: string): UsageSpelling {
  const [inputs, outputs] = [[`${input}_details`], [`${output}_details`]];
  return {
    input: [input],
    output: [output],
    total: ["total_tokens"],
    // The last places are those of DeepSeek, and of LiteLLM and MLflow, which borrow Anthropic's names.
    cacheRead: [...under(inputs, "cached_tokens"), "prompt_cache_hit_tokens", "cache_read_input_tokens"],
    cacheWrite: [...under(inputs, "cache_write_tokens", "cache_creation_tokens"), "cache_creation_input_tokens"],
    cacheWriteHour: under(inputs, "cache_creation_token_details.ephemeral_1h_input_tokens"),
    inputAudio: under(inputs, "audio_tokens"),
    inputImage: under(inputs, "image_tokens"),
    reasoning: under(outputs, "reasoning_tokens"),
    outputAudio: under(outputs, "audio_tokens"),
    outputImage: under(outputs, "image_tokens"),
  };
}

const [INPUTS, OUTPUTS] = [["input_token_details"], ["output_token_details"]];

// A service tier goes in front of LangChain's names. OpenAI's Realtime API has the same two lists.
const LANGCHAIN: UsageSpelling = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  total: ["total_tokens"],
  cacheRead: under(INPUTS, "cache_read", "flex_cache_read", "priority_cache_read", "fast_cache_read", "cached_tokens"),
  cacheWrite: under(INPUTS, "cache_creation", "flex_cache_creation", "priority_cache_creation", "fast_cache_creation"),
  cacheWriteMinutes: under(INPUTS, "ephemeral_5m_input_tokens"),
  cacheWriteHour: under(INPUTS, "ephemeral_1h_input_tokens", "ephemeral_1hr_input_tokens"),
  inputAudio: under(INPUTS, "audio", "audio_tokens"),
  inputImage: under(INPUTS, "image", "image_tokens"),
  cacheAudio: under(INPUTS, "cached_tokens_details.audio_tokens"),
  reasoning: under(OUTPUTS, "reasoning", "flex_reasoning", "priority_reasoning", "fast_reasoning"),
  outputAudio: under(OUTPUTS, "audio", "audio_tokens"),
  outputImage: under(OUTPUTS, "image"),
};

const ANTHROPIC: UsageSpelling = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  total: ["total_tokens"],
  cacheRead: ["cache_read_input_tokens"],
  cacheWrite: ["cache_creation_input_tokens"],
  cacheWriteMinutes: ["cache_creation.ephemeral_5m_input_tokens"],
  cacheWriteHour: ["cache_creation.ephemeral_1h_input_tokens"],
  reasoning: ["output_tokens_details.thinking_tokens"],
  habit: { cacheIsApart: true },
};

const BEDROCK: UsageSpelling = {
  input: ["inputTokens"],
  output: ["outputTokens"],
  total: ["totalTokens"],
  cacheRead: ["cacheReadInputTokens"],
  cacheWrite: ["cacheWriteInputTokens"],
  cacheWriteHour: ["cacheDetails.1h.inputTokens"],
  habit: { cacheIsApart: true, totalIsSum: true },
};

/** Google's Python client writes the same names in snake case. */
const inBothCases = (place: string): string[] => [
  place,
  place.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
];

const GEMINI: UsageSpelling = {
  input: inBothCases("promptTokenCount"),
  output: inBothCases("candidatesTokenCount"),
  total: inBothCases("totalTokenCount"),
  toolInput: inBothCases("toolUsePromptTokenCount"),
  cacheRead: inBothCases("cachedContentTokenCount"),
  inputAudio: inBothCases("promptTokensDetails.AUDIO.tokenCount"),
  inputImage: inBothCases("promptTokensDetails.IMAGE.tokenCount"),
  cacheAudio: inBothCases("cacheTokensDetails.AUDIO.tokenCount"),
  reasoning: inBothCases("thoughtsTokenCount"),
  outputAudio: inBothCases("candidatesTokensDetails.AUDIO.tokenCount"),
  outputImage: inBothCases("candidatesTokensDetails.IMAGE.tokenCount"),
  habit: { cacheIsApart: false, reasoningIsApart: true, omitsZeros: true },
};

const CAMEL_CASE: UsageSpelling = {
  input: ["inputTokens", "promptTokens"],
  output: ["outputTokens", "completionTokens"],
  total: ["totalTokens"],
  cacheRead: ["inputTokenDetails.cacheReadTokens", "cachedInputTokens"],
  cacheWrite: ["inputTokenDetails.cacheWriteTokens"],
  reasoning: ["outputTokenDetails.reasoningTokens", "reasoningTokens"],
};

// It passes on Anthropic's counts unchanged, under names of its own.
const PROVIRAS: UsageSpelling = {
  input: CAMEL_CASE.input,
  output: CAMEL_CASE.output,
  cacheRead: ["cacheReadTokens"],
  cacheWrite: ["cacheWriteTokens"],
  habit: { cacheIsApart: true },
};

/** The first spelling with one of whose keys a usage object is known. */
const SPELLINGS: readonly [keys: readonly string[], UsageSpelling][] = [
  [[...INPUTS, ...OUTPUTS], LANGCHAIN],
  [["prompt_tokens", "completion_tokens"], openAi("prompt_tokens", "completion_tokens")],
  [["cache_read_input_tokens", "cache_creation_input_tokens", "cache_creation"], ANTHROPIC],
  [["input_tokens", "output_tokens"], openAi("input_tokens", "output_tokens")],
  [["cacheReadInputTokens", "cacheWriteInputTokens"], BEDROCK],
  [["cacheReadTokens", "cacheWriteTokens"], PROVIRAS],
  [["inputTokens", "promptTokens", "outputTokens", "completionTokens"], CAMEL_CASE],
  [inBothCases("promptTokenCount"), GEMINI],
  [["prompt_eval_count"], { input: ["prompt_eval_count"], output: ["eval_count"] }],
];

/** In a list, a part of the path picks the item of that modality or lifetime. */
function valueAt(counts: Json, place: string): Json | undefined {
  let value: Json | undefined = counts;
  for (const key of place.split(".")) {
    value = Array.isArray(value)
      ? asArray(value).find((item) => (asObject(item).modality ?? asObject(item).ttl) === key)
      : asObject(value)[key];
    if (value === undefined || value === null) return undefined;
  }
  return value;
}

export function usageOf(counts: Json | undefined, model?: string): Tokens | undefined {
  if (!isObject(counts)) return undefined;
  const spelling = SPELLINGS.find(([keys]) => keys.some((key) => (counts[key] ?? null) !== null))?.[1];
  if (spelling === undefined) return undefined;
  const read = (places: readonly string[]): Json | undefined => {
    for (const place of places) {
      const value = valueAt(counts, place);
      if (value !== undefined) return value;
    }
  };
  return tokensOf(reportedBy(spelling, read), spelling.habit, model);
}

const HOUR_WRITES = [ANTHROPIC, BEDROCK].flatMap(({ cacheWriteHour = [] }) => cacheWriteHour);

/** Frameworks drop a cache write's lifetime from their own counts, and often keep too little of the provider's to read them whole. */
export function withHourWrites(tokens: Tokens | undefined, kept: readonly (Json | undefined)[]): Tokens | undefined {
  if (!tokens?.cacheWrite || tokens.cacheWriteHour !== undefined) return tokens;
  const hour = kept
    .flatMap((counts) => HOUR_WRITES.map((place) => countOf(valueAt(counts ?? null, place))))
    .find(Boolean);
  return hour === undefined || hour > tokens.cacheWrite ? tokens : { ...tokens, cacheWriteHour: hour };
}

/** The AI SDK's `providerMetadata` has each provider's counts under that provider's name. */
export function providersCountsIn(metadata: Json | undefined): (Json | undefined)[] {
  return Object.values(asObject(metadata)).map((own) => asObject(own).usage);
}

/** Of several accounts of one call, the first of those that tell the most kinds of token apart. */
export function fullestOf(...accounts: (Tokens | undefined)[]): Tokens | undefined {
  const kindsIn = (tokens: Tokens | undefined): number => (tokens ? Object.values(tokens).filter(Boolean).length : -1);
  return accounts.reduce((best, next) => (kindsIn(next) > kindsIn(best) ? next : best), undefined);
}

/** Dollars, as a number or as the text of one. */
export function dollarsOf(value: Json | undefined): number | undefined {
  const dollars = typeof value === "string" ? Number(value) : asFinite(value);
  return dollars !== null && Number.isFinite(dollars) && dollars > 0 ? dollars : undefined;
}
