// Finds a model in the bundled table, however a client spells it and its provider.
import { calcPrice, type ModelPrice, type PriceContext } from "@pydantic/genai-prices";

const LOCAL_PROVIDER =
  /ollama|lm[-_ ]?studio|vllm|sglang|llama[-_.]?cpp|llamafile|localai|gpt4all|^(mlx|transformers)/i;
// A file, or a name with one of Ollama's tags, which also reach us through OpenAI's client.
const LOCAL_MODEL = /^[./~]|\.gguf$|:(latest|e?[\d.x]{1,8}[bm])(-|$)/i;
const BEDROCK_MODEL =
  /^arn:aws|^([a-z-]{2,6}\.)?(ai21|amazon|anthropic|cohere|deepseek|google|meta|mistral|openai|qwen|writer)\./;

/** The table knows most providers by a part of their name. These it does not. */
const PROVIDERS: readonly [name: RegExp, id: string][] = [
  [/^(az\.|azure)/, "azure"],
  [/^gcp\./, "google"],
  [/^aws/, "aws"],
  [/^x[-_.]?ai/, "x-ai"],
  [/^together/, "together"],
  [/^fireworks/, "fireworks"],
];

function providerIdOf(provider: string): string {
  const name = provider.toLowerCase();
  // The AI SDK and Mastra add which of its APIs was called, as in `groq.chat`.
  return PROVIDERS.find(([pattern]) => pattern.test(name))?.[1] ?? name.replace(/\.(chat|responses|completion)$/, "");
}

/** From the most to the least specific. */
function lookupsOf(model: string, provider: string | null): [model: string, provider: string | undefined][] {
  // LiteLLM and PydanticAI put the provider in front of the model, as in `openai/gpt-4o` and `openai:gpt-4o`.
  const [, prefix = "", bare = model] = /^([^/:]+)[/:](.+)$/.exec(model) ?? [];
  if (LOCAL_PROVIDER.test(provider ?? "") || LOCAL_PROVIDER.test(prefix) || LOCAL_MODEL.test(model)) return [];

  const lookups: [string, string | undefined][] = [];
  const lastPart = model.slice(model.lastIndexOf("/") + 1);
  if (BEDROCK_MODEL.test(model) || BEDROCK_MODEL.test(lastPart)) lookups.push([lastPart, "aws"]);
  if (provider !== null) lookups.push([model, providerIdOf(provider)]);
  if (prefix !== "") lookups.push([bare, providerIdOf(prefix)]);
  // The table does not know OpenAI's embedding models by their names alone.
  if (provider === null && /^text-embedding-(3|ada)-/.test(model)) lookups.push([model, "openai"]);
  // Google's own names are paths, such as `models/gemini-2.5-pro`.
  lookups.push([/(^|\/)models\/gemini/.test(model) ? lastPart : model, undefined]);
  return lookups;
}

function contextOf(serviceTier: string | undefined): PriceContext | undefined {
  if (serviceTier === undefined) return undefined;
  return serviceTier === "batch" ? { processing: "batch" } : { service_tier: serviceTier };
}

/** A model's rates at a moment. Null for one that the table lacks, or that runs on the team's own machines. */
export function listedPrice(
  model: string,
  provider: string | null,
  serviceTier: string | undefined,
  timestamp: Date,
): ModelPrice | null {
  for (const [name, providerId] of lookupsOf(model, provider)) {
    const found = calcPrice({}, name, { providerId, timestamp, priceContext: contextOf(serviceTier) });
    if (found !== null) return found.model_price;
  }
  return null;
}
