import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { priced } from "./price";

const TIME = Date.parse("2026-11-12T10:29:55Z");
const CALL = {
  model: "gpt-4o-mini",
  provider: null,
  input: 1000,
  output: 100,
  cacheRead: null,
  cacheWrite: null,
};

test("a call costs what the table says, in every tier and at every time of day", () => {
  const tokens = fc.oneof(fc.nat(3000), fc.nat(150_000));
  const model = fc.constantFrom("gpt-4o", "claude-sonnet-4-5", "gemini-2.5-pro", "deepseek-chat", "sonar", "o3");
  const at = fc.date({ min: new Date("2025-06-01"), max: new Date("2025-06-20"), noInvalidDate: true });
  const property = fc.property(
    model,
    at,
    tokens,
    tokens,
    tokens,
    tokens,
    (model, timestamp, fresh, output, cacheRead, cacheWrite) => {
      const provider = model === "sonar" ? "perplexity" : null;
      const input = fresh + cacheRead + cacheWrite;
      const listed = calcPrice(
        { input_tokens: input, output_tokens: output, cache_read_tokens: cacheRead, cache_write_tokens: cacheWrite },
        model,
        { timestamp, providerId: provider ?? undefined },
      );
      const { cost } = priced({ ...CALL, model, provider, input, output, cacheRead, cacheWrite }, timestamp.getTime());
      expect(Math.abs((cost ?? NaN) - (listed?.total_price ?? NaN) * 1e9)).toBeLessThanOrEqual(1);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 400 });
});

test("a provider in front of the model's name changes nothing", () => {
  for (const model of ["gpt-4o-mini", "openai/gpt-4o-mini", "openai:gpt-4o-mini"])
    expect(priced({ ...CALL, model }, TIME).cost).toBe(210_000);
});

test.each([
  ["models/gemini-2.5-flash", "google_genai", "gemini-2.5-flash"],
  ["vertex_ai/gemini-2.5-flash", "gcp.gen_ai", "gemini-2.5-flash"],
  ["gpt-4o", "az.ai.inference", "gpt-4o"],
  ["bedrock/converse/global.anthropic.claude-sonnet-4-5-20250929-v1:0", null, "claude-sonnet-4-5"],
  ["global.anthropic.claude-sonnet-4-5-20250929-v1:0", "anthropic", "claude-sonnet-4-5"],
  ["grok-4", "x_ai", "grok-4"],
])("%s from %s costs what %s does", (model, provider, listed) => {
  const { total_price } = calcPrice({ input_tokens: 1000, output_tokens: 100 }, listed, { timestamp: new Date(TIME) });
  expect(priced({ ...CALL, model, provider }, TIME).cost).toBe(Math.round(total_price * 1e9));
});

test.each([
  ["deepseek-r1", "ollama"],
  ["deepseek-r1", "ollama.chat"],
  ["deepseek-r1:8b", "openai"],
  ["mistral:latest", null],
  ["ollama_chat/deepseek-r1", null],
  ["hosted_vllm/deepseek-chat", null],
  ["/models/claude-sonnet-4-5", null],
  ["deepseek-r1-q4.gguf", null],
])("%s from %s runs locally, and has no price", (model, provider) => {
  expect(priced({ ...CALL, model, provider }, TIME).cost).toBeNull();
});

test("an unknown model, and counts that cannot be right, have no price", () => {
  for (const change of [{ model: "small-1" }, { model: null }, { cacheRead: 1001 }, { output: -1 }])
    expect(priced({ ...CALL, ...change }, TIME).cost).toBeNull();
});

test("OpenAI's embedding models have their price when the client names no provider", () => {
  const call = { ...CALL, model: "text-embedding-3-small", output: null };
  expect(priced(call, TIME).cost).toBeGreaterThan(0);
  expect(priced(call, TIME).cost).toBe(priced({ ...call, provider: "openai" }, TIME).cost);
});

test.each([{ isSum: true }, { sumsCalls: true }])("a sum of calls is not priced as one long prompt: %o", (mark) => {
  const of = (input, more) => priced({ ...CALL, model: "claude-sonnet-4-5", input, output: 0, ...more }, TIME);
  expect(of(240_000, {}).cost).toBe(1.44e9);
  expect(of(240_000, mark)).toMatchObject({ cost: 0.72e9, lacksTier: "dearer" });
  expect(of(120_000, mark)).not.toHaveProperty("lacksTier");
});

test("a sum that may hide a long prompt says so in a tier that has rates of its own", () => {
  const call = { ...CALL, model: "gpt-5.4", input: 300_000, serviceTier: "flex" };
  expect(priced(call, TIME)).not.toHaveProperty("lacksTier");
  expect(priced({ ...call, isSum: true }, TIME).cost).toBeLessThan(priced(call, TIME).cost);
  expect(priced({ ...call, isSum: true }, TIME).lacksTier).toBe("dearer");
});
