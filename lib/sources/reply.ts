// What a model's whole reply says about its call: LangChain's result, or any provider's own body.
import { asArray, asObject, isObject, type Json, type JsonObject } from "../json/value";
import type { Details } from "./fact";
import { countOf, wordOf } from "./fields";
import { dollarsOf, fullestOf, providersCountsIn, usageOf, withHourWrites } from "./usage";

export type CallDetails = Pick<
  Details,
  "model" | "provider" | "usage" | "serviceTier" | "cost" | "responseId" | "finishReason"
>;

type Fields = Readonly<JsonObject>;

/** LangChain joins the text of a stream's chunks, and so repeats a name that more than one of them gave. */
function onceOf(value: Json | undefined): string | undefined {
  const word = wordOf(value);
  const period = word === undefined ? 0 : (word + word).indexOf(word, 1);
  return period > 2 ? word?.slice(0, period) : word;
}

// LangChain adds a configured version to the name that Azure gives, which may have one.
const DATED_TWICE = /(-20\d\d-\d\d-\d\d)-20\d\d-\d\d-\d\d$/;

// These integrations always count Gemini's thinking, so the rest of their total is what its own tools added to the prompt.
const GEMINI_THINKS_APART = new Map<Json | undefined, boolean>([
  ["google_genai", false],
  ["google-vertexai", false],
  ["google_vertexai", true],
]);

function halved(counts: Fields): Fields {
  const half = (value: Json): Json => (isObject(value) ? halved(value) : typeof value === "number" ? value / 2 : value);
  return Object.fromEntries(Object.entries(counts).map(([key, value]) => [key, half(value)]));
}

/** LangChain's counts of a message, and the provider's beside them, with some of its habits undone. */
function countsOf(message: Fields, about: Fields): [counted: Fields, raw: Fields] {
  const [counted, raw] = [asObject(message.usage_metadata), asObject(about.usage)];
  const [input, output, total] = [counted.input_tokens, counted.output_tokens, counted.total_tokens].map(countOf);
  // LangChain.js adds up the numbers of a stream's chunks, and repeats the provider's counts in a chunk of its own.
  if (input && raw.prompt_tokens === 2 * input) return [counted, halved(raw)];
  // `@langchain/google-genai` adds a stream's cached tokens once for each chunk, and nothing says how many there were.
  const { cache_read: cached, ...uncached } = asObject(counted.input_token_details);
  if (about.model_provider === "google-genai" && (countOf(cached) ?? 0) > (input ?? 0))
    return [{ ...counted, input_token_details: uncached }, raw];
  const thinksApart = GEMINI_THINKS_APART.get(about.model_provider);
  if (thinksApart === undefined || !input || !total) return [counted, raw];
  const thinking = thinksApart ? countOf(asObject(counted.output_token_details).reasoning) : 0;
  return [{ ...counted, input_tokens: Math.max(input, total - (output ?? 0) - (thinking ?? 0)) }, raw];
}

/**
 * The model that answered, since the one asked for may be an alias, a default or a deployment. Bedrock's ids are kept,
 * because they also say where it ran, and the price depends on that.
 */
export function modelOf(answered: string | undefined, asked: string | undefined): string | undefined {
  return answered === undefined || asked?.includes("anthropic.") ? (asked ?? answered) : answered;
}

/** The objects that may hold a fact about the call, from the most to the least exact. */
export function placesIn(reply: Fields): Record<"message" | "about" | "info" | "first" | "summary", Fields> {
  const first = asObject(asArray(reply.generations ?? reply.choices ?? reply.candidates).flat()[0]);
  const outer = first.message ?? (reply.lc === undefined && reply.response_metadata === undefined ? null : reply);
  const message = asObject(asObject(outer).kwargs ?? outer);
  return {
    message,
    about: asObject(message.response_metadata),
    info: asObject(first.generation_info ?? first.generationInfo),
    first,
    summary: asObject(reply.llm_output ?? reply.llmOutput),
  };
}

/** The provider's own counts, whole or in part. A stream of Bedrock's has them in its last event, `metadata`. */
export function keptCountsIn(reply: Fields): (Json | undefined)[] {
  const { about } = placesIn(reply);
  return [about.usage, asObject(about.metadata).usage, ...providersCountsIn(reply.providerMetadata)];
}

export function callOfReply(reply: Fields, askedModel?: string): CallDetails {
  const { message, about, info, first, summary } = placesIn(reply);
  const places = [about, info, first, summary, reply];
  const said = (keys: string[], from = places): string | undefined => {
    for (const place of from) for (const key of keys) if (wordOf(place[key])) return onceOf(place[key]);
  };

  const answered = said(["model_name", "model", "modelVersion", "model_version"])?.replace(DATED_TWICE, "$1");
  const model = modelOf(answered, askedModel);
  const [counted, raw] = countsOf(message, about);
  // A batch's summary adds up all of its prompts, so it is read only where the reply has no counts of its own.
  const counts = [
    counted,
    reply === message ? null : reply.usage_metadata,
    reply.usageMetadata,
    reply.usage,
    raw,
    about.token_usage,
    about.usageMetadata,
  ].map(asObject);
  const otherwise = [summary.token_usage, summary.tokenUsage, summary.usage, reply];
  const tierOfKeys = /^(flex|priority)(_|$)/;
  const details = counts.flatMap(({ input_token_details: inputs }) => Object.keys(asObject(inputs)));
  const usage =
    fullestOf(...counts.map((each) => usageOf(each, model))) ??
    otherwise.map((each) => usageOf(each, model)).find(Boolean);
  return {
    model,
    provider: said(["model_provider"]),
    usage: withHourWrites(usage, keptCountsIn(reply)),
    serviceTier:
      said(["service_tier"], [...places, ...counts]) ??
      said(["type"], [asObject(about.serviceTier)]) ??
      details.flatMap((key) => tierOfKeys.exec(key)?.[1] ?? [])[0],
    // LangSmith's name, and OpenRouter's.
    cost: counts.map(({ total_cost, cost }) => dollarsOf(total_cost ?? cost)).find(Boolean),
    responseId: said(["id", "responseId", "response_id"], [about, summary, reply]) ?? providersIdOf(message),
    finishReason:
      said(["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason"], [info, ...places]) ??
      // A stream of Bedrock's in LangChain.js keeps its events whole.
      wordOf(asObject(about.messageStop).stopReason) ??
      // The AI SDK gives the reason in its own words and in the provider's.
      wordOf(asObject(reply.finishReason).unified) ??
      // OpenAI's Responses API gives a reason only for a reply that it did not finish.
      said(
        ["reason"],
        places.map((place) => asObject(place.incomplete_details)),
      ),
  };
}

/** A message has the provider's id, or else one that LangChain made. */
function providersIdOf({ id }: Fields): string | undefined {
  return typeof id === "string" && !/^(lc_)?run-/.test(id) ? wordOf(id) : undefined;
}

/** One call as a library's own fields describe it, and as the reply that it also kept does. */
export function mergedCall(declared: CallDetails, replied: CallDetails): CallDetails {
  return {
    model: modelOf(replied.model, declared.model),
    provider: declared.provider ?? replied.provider,
    usage: fullestOf(declared.usage, replied.usage),
    serviceTier: replied.serviceTier ?? declared.serviceTier,
    cost: declared.cost ?? replied.cost,
    responseId: declared.responseId ?? replied.responseId,
    finishReason: declared.finishReason ?? replied.finishReason,
  };
}
