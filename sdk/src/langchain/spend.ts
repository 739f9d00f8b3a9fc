// What a model's reply says of the call's price: who answered, on which tier, and each kind of token.
import { countOf, fieldsOf, listOf, wordOf, type Fields } from "../common/fields";
import type { SpanFacts, SpanResult } from "../record/span";

export type Asked = Partial<Pick<SpanFacts, "name" | "provider" | "tier">>;

const TIERS = ["flex", "priority", "fast", "batch", "scale"];
const SNAPSHOT_DATE = /-20\d\d-?\d\d-?\d\d$/;
// LangChain adds a configured version to the name that Azure gives, which may have one.
const DATED_TWICE = /(-20\d\d-\d\d-\d\d)-20\d\d-\d\d-\d\d$/;
// Their APIs count thinking beside the output.
const THINKS_APART = /gemini|gemma|grok/i;
// The integrations that always count Gemini's thinking.
const GEMINI_THINKS_APART = new Map<unknown, boolean>([
  ["google_genai", false],
  ["google-vertexai", false],
  ["google_vertexai", true],
]);

/** LangChain puts the service tier before a detail's name, as in `flex_cache_read`. */
function detailOf(details: unknown, name: string): number | undefined {
  return countOf(Object.entries(fieldsOf(details)).find(([key]) => key.endsWith(name))?.[1]);
}

/** LangChain joins the text of a stream's chunks, and so repeats a name that more than one of them gave. */
function saidIn(places: readonly Fields[], keys: readonly string[]): string | undefined {
  const word = places.flatMap((place) => keys.map((key) => wordOf(place[key]))).find(Boolean);
  const period = word === undefined ? 0 : (word + word).indexOf(word, 1);
  return period > 2 ? word?.slice(0, period) : word;
}

/** Anthropic's and Bedrock's integrations give the lifetimes only in the provider's own counts. */
function ownHourOf(about: Fields): number | undefined {
  const { cache_creation: lifetimes, cacheDetails } = fieldsOf(about.usage ?? fieldsOf(about.metadata).usage);
  const ofBedrock = listOf(cacheDetails)
    .map(fieldsOf)
    .find(({ ttl }) => ttl === "1h");
  return detailOf(lifetimes, "1h_input_tokens") ?? countOf(ofBedrock?.inputTokens);
}

function tokensOf(counted: Fields, about: Fields, older: Fields, model: string): Pick<SpanResult, "usage" | "spend"> {
  const { input_token_details: inputs, output_token_details: outputs } = counted;
  const hour = detailOf(inputs, "1h_input_tokens") ?? detailOf(inputs, "1hr_input_tokens") ?? ownHourOf(about);
  // LangChain zeroes the sum where it gives the writes by lifetime.
  const byLifetime = (hour ?? 0) + (detailOf(inputs, "5m_input_tokens") ?? 0);
  const written = detailOf(inputs, "cache_creation");
  const usage = {
    input: countOf(counted.input_tokens ?? older.promptTokens),
    output: countOf(counted.output_tokens ?? older.completionTokens),
    cacheRead: detailOf(inputs, "cache_read"),
    cacheWrite: written || byLifetime || written,
    reasoning: detailOf(outputs, "reasoning"),
  };
  // `@langchain/google-genai` adds a stream's cached tokens once for each chunk, and nothing says how many there were.
  if (about.model_provider === "google-genai" && (usage.cacheRead ?? 0) > (usage.input ?? 0))
    usage.cacheRead = undefined;

  // A total that is more than the two together shows what was counted beside them.
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = usage;
  const gap = usage.input === undefined ? 0 : (countOf(counted.total_tokens) ?? 0) - input - output;
  const cached = cacheRead + cacheWrite;
  const thinksApart = GEMINI_THINKS_APART.get(about.model_provider);
  // Where Gemini's thinking is counted, the rest is what its own tools added to the prompt.
  if (gap > 0 && (thinksApart !== undefined || (reasoning > 0 && /gemini/i.test(model)))) {
    const thinking = thinksApart === false || gap < reasoning ? 0 : reasoning;
    Object.assign(usage, { input: input + gap - thinking, output: output + thinking });
  } else if (gap > 0 && (gap === reasoning || THINKS_APART.test(model)))
    Object.assign(usage, { output: output + gap, reasoning: Math.max(reasoning, gap) });
  else if (cached > 0 && (gap >= cached || cached > input)) usage.input = input + cached;

  const spend = {
    cache_write_1h_tokens: hour || undefined,
    input_audio_tokens: detailOf(inputs, "audio") || undefined,
    input_image_tokens: detailOf(inputs, "image") || undefined,
    output_audio_tokens: detailOf(outputs, "audio") || undefined,
    output_image_tokens: detailOf(outputs, "image") || undefined,
  };
  return { usage, spend };
}

/** LangChain adds up the numbers of a stream's chunks, and repeats the provider's counts in a chunk of its own. */
function costOf(counted: Fields, raw: Fields): number | undefined {
  const copies = (countOf(raw.prompt_tokens) ?? 0) / (countOf(counted.input_tokens) ?? 0);
  // LangSmith's name, and OpenRouter's.
  const cost = countOf(counted.total_cost) ?? (countOf(raw.cost) ?? 0) / (copies === 2 ? 2 : 1);
  return cost || undefined;
}

/** `about` is what the provider said beside the message, and `summary` what LangChain gives for the whole batch. */
export function spendOf(
  message: Fields,
  about: Fields,
  summary: Fields,
  { name: asked = "", provider, tier: askedTier }: Asked,
): Pick<SpanResult, "model" | "usage" | "spend"> {
  const counted = fieldsOf(message.usage_metadata);
  const raw = fieldsOf(about.usage ?? about.token_usage);
  const said = saidIn([about, summary], ["model_name", "model", "modelVersion", "model_version"]);
  const answered = said?.replace(DATED_TWICE, "$1");
  // A dated snapshot is the model that was asked for, except on Azure, where a deployment may hold an older one.
  const isAsked = provider !== "azure" && answered?.replace(SNAPSHOT_DATE, "") === asked;
  // Bedrock's ids also say where it ran, and the price depends on that.
  const model = isAsked || asked.includes("anthropic.") ? undefined : answered;
  // LangChain leaves the tier out of a Chat Completions reply that was not streamed.
  const tiers = [
    saidIn([about, summary, raw], ["service_tier"]) ?? saidIn([fieldsOf(about.serviceTier)], ["type"]) ?? askedTier,
    ...Object.keys(fieldsOf(counted.input_token_details)),
  ];
  const { usage, spend } = tokensOf(counted, about, fieldsOf(summary.tokenUsage), model ?? asked);
  return {
    model,
    usage,
    spend: { ...spend, service_tier: TIERS.find((tier) => tiers.includes(tier)), cost_usd: costOf(counted, raw) },
  };
}
