import { calcPrice } from "@pydantic/genai-prices";
import type { CallUsage } from "./step-event";
import type { PricedUsage } from "./totals";

function listedCost({ model, provider, input, output, cacheRead, cacheWrite }: CallUsage, at: Date): number | null {
  if (model === null) return null;
  const usage = {
    input_tokens: input ?? 0,
    output_tokens: output ?? 0,
    cache_read_tokens: cacheRead ?? 0,
    cache_write_tokens: cacheWrite ?? 0,
  };
  // LiteLLM and PydanticAI put the provider in front of the model, as in `openai/gpt-4o` and `openai:gpt-4o`.
  const [, prefix, bareModel] = /^([^/:]+)[/:](.+)$/.exec(model) ?? [];
  const price =
    (provider === null ? null : calcPrice(usage, model, { providerId: provider, timestamp: at })) ??
    (bareModel === undefined ? null : calcPrice(usage, bareModel, { providerId: prefix, timestamp: at })) ??
    calcPrice(usage, model, { timestamp: at });
  return price === null ? null : Math.round(price.total_price * 1e9);
}

/** Prices one call from the bundled table, as of the time it was made. */
export function priced(usage: CallUsage, time: string): PricedUsage {
  try {
    return { ...usage, cost: listedCost(usage, new Date(time)) };
  } catch {
    // Counts that cannot be right, such as more cached tokens than input, have no price.
    return { ...usage, cost: null };
  }
}
