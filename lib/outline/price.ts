import type { ModelPrice } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { listedPrice } from "./price-table";
import type { CallUsage } from "./step-event";
import { bucketsOf, type Bucket } from "./tokens";
import type { PricedUsage } from "./totals";

// Prices change on dates, and a few by the time of day, always on the half hour.
const PERIOD_MS = 30 * 60_000;

/** The table's rates for each bucket. The first that a model has applies. */
const RATES = Object.entries({
  plain: ["input_mtok"],
  inputAudio: ["input_audio_mtok", "input_mtok"],
  inputImage: ["input_image_mtok", "input_mtok"],
  cacheRead: ["cache_read_mtok", "input_mtok"],
  cacheAudio: ["cache_audio_read_mtok", "cache_read_mtok", "input_audio_mtok", "input_mtok"],
  cacheWrite: ["cache_write_mtok", "input_mtok"],
  cacheWriteHour: ["cache_write_1h_mtok", "cache_write_mtok", "input_mtok"],
  text: ["output_mtok"],
  reasoning: ["output_reasoning_mtok", "output_mtok"],
  outputAudio: ["output_audio_mtok", "output_mtok"],
  outputImage: ["output_image_mtok", "output_mtok"],
} satisfies Record<Bucket, string[]>) as [Bucket, string[]][];

// Looking a model up takes longer than all the rest of storing its call.
const knownPrices = new LRUCache<string, { price: ModelPrice | null }>({ max: 1000 });

function priceOf({ model, provider, serviceTier }: CallUsage, atMs: number): ModelPrice | null {
  if (model === null || Number.isNaN(atMs)) return null;
  const key = `${Math.floor(atMs / PERIOD_MS)} ${provider} ${serviceTier} ${model}`;
  const known = knownPrices.get(key) ?? { price: listedPrice(model, provider, serviceTier, new Date(atMs)) };
  knownPrices.set(key, known);
  return known.price;
}

/** A long prompt raises the rate of every token in its call. */
function rateOf(price: ModelPrice, keys: readonly string[], input: number): number {
  const rate = price[keys.find((key) => key in price) ?? ""] ?? 0;
  return typeof rate === "number" ? rate : (rate.tiers.findLast(({ start }) => input > start)?.price ?? rate.base);
}

/** A sum says nothing of how long each prompt was. What LiteLLM leaves on a step that is no call is of one call. */
function isOfSeveral({ isSum, isFloor, sumsCalls }: CallUsage): boolean {
  return sumsCalls ?? (isSum === true && !isFloor);
}

function listedDollars(
  usage: CallUsage,
  atMs: number,
  prompt = isOfSeveral(usage) ? 0 : (usage.input ?? 0),
): number | undefined {
  const buckets = usage.input === null && usage.output === null ? null : bucketsOf(usage);
  const price = buckets && priceOf(usage, atMs);
  if (buckets === null || price === null) return undefined;
  // A free model lists no rate at all. One that is sold by the minute or the page has no price in tokens.
  const keys = Object.keys(price);
  if (keys.length > 0 && !keys.some((key) => key.endsWith("_mtok") || key === "requests_kcount")) return undefined;

  const perMillion = RATES.reduce((sum, [bucket, rates]) => sum + buckets[bucket] * rateOf(price, rates, prompt), 0);
  return perMillion / 1e6 + rateOf(price, ["requests_kcount"], prompt) / 1000;
}

const TIERS = new Map<string | undefined, PricedUsage["lacksTier"]>([
  ["flex", "cheaper"],
  ["batch", "cheaper"],
  ["priority", "dearer"],
  ["fast", "dearer"],
]);

/** The table answers with a model's ordinary rates for a tier that it lacks, and a sum may hide a long prompt. */
function lackedTierOf(usage: CallUsage, atMs: number): PricedUsage["lacksTier"] {
  if (usage.reportedCost !== undefined) return undefined;
  const tier = TIERS.get(usage.serviceTier);
  const ordinary = tier && listedDollars({ ...usage, serviceTier: undefined }, atMs);
  if (ordinary && ordinary === listedDollars(usage, atMs)) return tier;
  const mayBeLong = isOfSeveral(usage) && listedDollars(usage, atMs, usage.input ?? 0) !== listedDollars(usage, atMs);
  return mayBeLong ? "dearer" : undefined;
}

/**
 * Prices one call: at what its client says it cost, else from the bundled table as of the time it was made. An admin's
 * price outranks both, and is applied to the sums.
 */
export function priced(usage: CallUsage, atMs: number): PricedUsage {
  const cost = Math.round((usage.reportedCost ?? listedDollars(usage, atMs) ?? NaN) * 1e9);
  const lacksTier = lackedTierOf(usage, atMs);
  return Object.assign({}, usage, { cost: Number.isFinite(cost) ? cost : null }, lacksTier && { lacksTier });
}
