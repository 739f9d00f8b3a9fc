import { calcPrice, type PriceCalculation, type Usage } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { CallUsage } from "./step-event";
import type { PricedUsage } from "./totals";

// Prices change on dates, and a few by the time of day, always on the half hour.
const PERIOD_MS = 30 * 60_000;

/** Dollars for a call and for each kind of token, which hold for calls with fewer than `flatBelow` input tokens. */
type Rates = Record<"call" | "input" | "output" | "cacheRead" | "cacheWrite" | "flatBelow", number>;
type Pricer = (usage: Usage) => PriceCalculation | null;

// Looking a model up takes longer than all the rest of storing its call.
const knownRates = new LRUCache<string, { rates: Rates | null }>({ max: 1000 });

function pricerFor(model: string, provider: string | null, timestamp: Date): Pricer {
  // LiteLLM and PydanticAI put the provider in front of the model, as in `openai/gpt-4o` and `openai:gpt-4o`.
  const [, prefix, bareModel] = /^([^/:]+)[/:](.+)$/.exec(model) ?? [];
  return (usage) =>
    (provider === null ? null : calcPrice(usage, model, { providerId: provider, timestamp })) ??
    (bareModel === undefined ? null : calcPrice(usage, bareModel, { providerId: prefix, timestamp })) ??
    calcPrice(usage, model, { timestamp });
}

function ratesOf(price: Pricer): Rates | null {
  const empty = price({ input_tokens: 0, output_tokens: 0 });
  if (empty === null) return null;
  const rateOf = (usage: Usage): number =>
    (price({ input_tokens: 0, output_tokens: 0, ...usage })?.total_price ?? NaN) - empty.total_price;
  const tiers = Object.values(empty.model_price).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  return {
    call: empty.total_price,
    input: rateOf({ input_tokens: 1 }),
    output: rateOf({ output_tokens: 1 }),
    cacheRead: rateOf({ input_tokens: 1, cache_read_tokens: 1 }),
    cacheWrite: rateOf({ input_tokens: 1, cache_write_tokens: 1 }),
    flatBelow: Math.min(...tiers.map(({ start }) => start)),
  };
}

function listedDollars(usage: CallUsage, atMs: number): number | undefined {
  const { model, provider } = usage;
  const [input, output, cacheRead, cacheWrite] = [
    usage.input ?? 0,
    usage.output ?? 0,
    usage.cacheRead ?? 0,
    usage.cacheWrite ?? 0,
  ];
  const fresh = input - cacheRead - cacheWrite;
  // Counts that cannot be right, such as more cached tokens than input, have no price.
  if (model === null || Math.min(fresh, output, cacheRead, cacheWrite) < 0) return undefined;

  const key = `${Math.floor(atMs / PERIOD_MS)} ${provider} ${model}`;
  const pricer = (): Pricer => pricerFor(model, provider, new Date(atMs));
  if (!knownRates.has(key)) knownRates.set(key, { rates: ratesOf(pricer()) });
  const rates = knownRates.get(key)?.rates;
  if (!rates) return undefined;
  if (input < rates.flatBelow)
    return (
      rates.call +
      fresh * rates.input +
      output * rates.output +
      cacheRead * rates.cacheRead +
      cacheWrite * rates.cacheWrite
    );
  return pricer()({
    input_tokens: input,
    output_tokens: output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
  })?.total_price;
}

/** Prices one call from the bundled table, as of the time it was made. */
export function priced(usage: CallUsage, time: string): PricedUsage {
  let cost = NaN;
  try {
    cost = Math.round((listedDollars(usage, Date.parse(time)) ?? NaN) * 1e9);
  } catch {
    // The table refuses some usage outright, and a call is stored whether or not it can be priced.
  }
  return Object.assign({ cost: Number.isFinite(cost) ? cost : null }, usage);
}
