// Clients count the same tokens in different ways. A reader says what its client reported, and this settles it.

/** A call's tokens. `input` and `output` are the wholes, and every other count is a part of one of them. */
export interface Tokens {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Of the cache writes, those kept for an hour. */
  cacheWriteHour?: number;
  inputAudio?: number;
  inputImage?: number;
  /** Of the audio input, what was read from the cache. */
  cacheAudio?: number;
  reasoning?: number;
  outputAudio?: number;
  outputImage?: number;
}

/** Counts as a client wrote them, which may or may not be inside one another. */
export interface Reported extends Tokens {
  total?: number;
  cacheWriteMinutes?: number;
  /** What Gemini's own tools added to the prompt. It is billed as input, and counted apart. */
  toolInput?: number;
}

/** What a client is known to do. */
export interface Habit {
  /** False where its input is known to include the cache, and unsaid where that is not known. */
  cacheIsApart?: boolean;
  reasoningIsApart?: boolean;
  /** Its total only adds its input to its output, and so tells nothing. */
  totalIsSum?: boolean;
  /** It leaves out a count of zero, so no word of a cache means that nothing was cached. */
  omitsZeros?: boolean;
}

/** About the shortest prompt that providers cache. Of a shorter one, no count of cached tokens is missed. */
export const MIN_CACHED_PROMPT = 1000;

// Their APIs count thinking beside the output, and the cache inside the input.
const THINKS_APART = /gemini|gemma|grok/i;

function plus(...counts: (number | undefined)[]): number | undefined {
  return counts.reduce((sum, count) => (count === undefined ? sum : (sum ?? 0) + count), undefined);
}

interface Apart {
  cache: number;
  thinking: number;
  toolInput?: number;
}

/** What is outside the input and the output, where a total is larger than the two together by `gap`. */
function apartByTotal(gap: number, cached: number, tokens: Tokens, model: string): Apart {
  const { reasoning = 0, cacheRead, cacheWrite } = tokens;
  if (gap === cached + reasoning) return { cache: cached, thinking: reasoning };
  // Gemini's total has only one more part than its thinking.
  if (reasoning > 0 && /gemini/i.test(model)) {
    const thinking = gap < reasoning ? 0 : reasoning;
    return { cache: 0, thinking, toolInput: gap - thinking };
  }
  if (THINKS_APART.test(model)) return { cache: 0, thinking: gap };
  if (gap === cached) return { cache: cached, thinking: 0 };
  if (gap === reasoning) return { cache: 0, thinking: reasoning };
  // Some clients pass on Bedrock's total and its cache reads, but not its writes.
  if (gap > cached && cacheRead !== undefined && cacheWrite === undefined && /claude|nova/i.test(model))
    return { cache: gap, thinking: 0 };
  return { cache: gap > cached ? cached : 0, thinking: gap > cached + reasoning ? reasoning : 0 };
}

/**
 * A reported total settles what the input and the output include. Without one the client's habit does, and in either
 * case a part that is larger than its whole was never inside it. Undefined where nothing was counted.
 */
export function tokensOf(reported: Reported, habit: Habit = {}, model = ""): Tokens | undefined {
  const { total, toolInput, cacheWriteMinutes, ...tokens } = reported;
  if (tokens.input === undefined && tokens.output === undefined) return undefined;

  if (habit.omitsZeros && (tokens.input ?? 0) >= MIN_CACHED_PROMPT) tokens.cacheRead ??= 0;

  // LangChain zeroes the sum where it gives the writes by lifetime.
  const byLifetime = plus(cacheWriteMinutes, tokens.cacheWriteHour);
  if (byLifetime !== undefined && byLifetime > (tokens.cacheWrite ?? 0)) tokens.cacheWrite = byLifetime;
  tokens.input = plus(tokens.input, toolInput);

  const { input = 0, output = 0, reasoning = 0 } = tokens;
  const cached = (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0);
  const gap = total === undefined || tokens.input === undefined ? -1 : total - input - output;
  const apart: Apart =
    gap > 0 || (gap === 0 && !habit.totalIsSum)
      ? apartByTotal(gap, habit.cacheIsApart === false ? 0 : cached, tokens, model)
      : { cache: habit.cacheIsApart ? cached : 0, thinking: habit.reasoningIsApart ? reasoning : 0 };
  let { cache, thinking } = apart;
  if (cached > input + cache && tokens.input !== undefined) cache = cached;
  if (reasoning > output + thinking) thinking = reasoning;

  if (cache > 0) tokens.input = input + cache;
  if (apart.toolInput) tokens.input = input + cache + apart.toolInput;
  if (cache > cached) tokens.cacheWrite = cache - cached;
  if (thinking > 0) Object.assign(tokens, { output: output + thinking, reasoning: Math.max(reasoning, thinking) });
  return tokens;
}

export type Bucket = Exclude<keyof Tokens, "input" | "output"> | "plain" | "text";

/**
 * The same tokens in buckets that do not overlap, so that each is priced once. `plain` is what is left of the input,
 * and `text` of the output. Null for counts that cannot be right, such as more cached tokens than input.
 */
export function bucketsOf(tokens: { [Count in keyof Tokens]?: number | null }): Record<Bucket, number> | null {
  const count = (name: keyof Tokens): number => tokens[name] ?? 0;
  const uncached = count("input") - count("cacheRead") - count("cacheWrite");
  // Most clients do not say what kind the cached tokens were. They count as text as far as the sums allow.
  const inputAudio = Math.min(count("inputAudio") - count("cacheAudio"), uncached);
  const inputImage = Math.min(count("inputImage"), uncached - inputAudio);
  const cacheAudio = Math.min(count("inputAudio") - inputAudio, count("cacheRead"));
  const buckets = {
    plain: uncached - inputAudio - inputImage,
    inputAudio,
    inputImage,
    cacheRead: count("cacheRead") - cacheAudio,
    cacheAudio,
    cacheWrite: count("cacheWrite") - count("cacheWriteHour"),
    cacheWriteHour: count("cacheWriteHour"),
    text: count("output") - count("reasoning") - count("outputAudio") - count("outputImage"),
    reasoning: count("reasoning"),
    outputAudio: count("outputAudio"),
    outputImage: count("outputImage"),
  };
  return Object.values(buckets).every((size) => size >= 0) ? buckets : null;
}

/** Where an event keeps each part under `data.runglass`. The wholes are `data.input_tokens` and `data.output_tokens`. */
export const TOKEN_KEYS = Object.entries({
  cacheRead: "cache_read_tokens",
  cacheWrite: "cache_write_tokens",
  cacheWriteHour: "cache_write_1h_tokens",
  inputAudio: "input_audio_tokens",
  inputImage: "input_image_tokens",
  cacheAudio: "cache_audio_tokens",
  reasoning: "reasoning_tokens",
  outputAudio: "output_audio_tokens",
  outputImage: "output_image_tokens",
}) as [count: Exclude<keyof Tokens, "input" | "output">, key: string][];
