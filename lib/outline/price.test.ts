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

test("an unknown model, and counts that cannot be right, have no price", () => {
  for (const change of [{ model: "small-1" }, { model: null }, { cacheRead: 1001 }, { output: -1 }])
    expect(priced({ ...CALL, ...change }, TIME).cost).toBeNull();
});
