// Replies as LangChain's integrations give them, and what a call must then record. Both tracers are held to this.
import { expect } from "vitest";
import { callOfReply } from "@/lib/sources/reply";
import { eventOf } from "@/lib/sources/step-event";

const counts = (input_tokens: number, output_tokens: number, more = {}) => ({
  input_tokens,
  output_tokens,
  total_tokens: input_tokens + output_tokens,
  ...more,
});

const CASES = [
  {
    asked: "support-deployment",
    about: { model_name: "gpt-4o-2024-08-06gpt-4o-2024-08-06", service_tier: "default" },
    usage: counts(100, 10),
    recorded: { model: "gpt-4o-2024-08-06", input_tokens: 100, output_tokens: 10 },
  },
  {
    asked: "gpt-4o",
    provider: "azure",
    about: { model_name: "gpt-4o-2024-05-13" },
    usage: counts(100, 10),
    recorded: { model: "gpt-4o-2024-05-13" },
  },
  {
    asked: "gpt-5",
    about: { service_tier: "flex" },
    usage: counts(100, 30, {
      input_token_details: { flex: 40, flex_cache_read: 60 },
      output_token_details: { flex_reasoning: 20 },
    }),
    recorded: { model: "gpt-5", runglass: { service_tier: "flex", cache_read_tokens: 60, reasoning_tokens: 20 } },
  },
  {
    asked: "claude-sonnet-4-5",
    about: { model: "claude-sonnet-4-5-20250929", usage: { service_tier: "priority" } },
    usage: counts(1000, 10, {
      input_token_details: { cache_creation: 0, ephemeral_5m_input_tokens: 300, ephemeral_1h_input_tokens: 600 },
    }),
    recorded: {
      model: "claude-sonnet-4-5",
      runglass: { service_tier: "priority", cache_write_tokens: 900, cache_write_1h_tokens: 600 },
    },
  },
  {
    asked: "eu.anthropic.claude-sonnet-4-5-20250929-v1:0",
    about: { model_name: "claude-sonnet-4-5-20250929" },
    usage: counts(50, 10, { total_tokens: 960, input_token_details: { cache_read: 900 } }),
    recorded: { model: "eu.anthropic.claude-sonnet-4-5-20250929-v1:0", input_tokens: 950 },
  },
  {
    asked: "gemini-2.5-flash",
    about: {},
    usage: counts(100, 10, { total_tokens: 610 }),
    recorded: { output_tokens: 510, runglass: { reasoning_tokens: 500 } },
  },
  {
    asked: "gpt-4o-audio-preview",
    about: {},
    usage: counts(100, 50, { input_token_details: { audio: 80 }, output_token_details: { audio: 40 } }),
    recorded: { runglass: { input_audio_tokens: 80, output_audio_tokens: 40 } },
  },
  {
    asked: "openrouter/auto",
    about: { model_name: "acme/house-7b", token_usage: { cost: 0.25 } },
    usage: counts(100, 10),
    recorded: { model: "acme/house-7b", runglass: { cost_usd: 0.25 } },
  },
  {
    asked: "gpt-4o",
    about: { model_name: "gpt-4.1-2025-04-14-2025-04-14" },
    usage: counts(100, 10),
    recorded: { model: "gpt-4.1-2025-04-14" },
  },
  {
    asked: "claude-sonnet-4-5",
    about: {
      usage: {
        input_tokens: 100,
        output_tokens: 10,
        cache_creation_input_tokens: 900,
        cache_creation: { ephemeral_5m_input_tokens: 300, ephemeral_1h_input_tokens: 600 },
      },
    },
    usage: counts(1000, 10, { input_token_details: { cache_creation: 900 } }),
    recorded: { input_tokens: 1000, runglass: { cache_write_tokens: 900, cache_write_1h_tokens: 600 } },
  },
  {
    asked: "gemini-2.5-flash",
    about: { model_provider: "google_genai" },
    usage: counts(100, 60, { total_tokens: 9160, output_token_details: { reasoning: 50 } }),
    recorded: { input_tokens: 9100, output_tokens: 60, runglass: { reasoning_tokens: 50 } },
  },
  ...[
    { provider: "google-vertexai", output: 60 },
    { provider: "google_vertexai", output: 10 },
    { provider: undefined, output: 10 },
  ].map(({ provider, output }) => ({
    asked: "gemini-2.5-flash",
    about: { model_provider: provider },
    usage: counts(100, output, { total_tokens: 9160, output_token_details: { reasoning: 50 } }),
    recorded: { input_tokens: 9100, output_tokens: 60, runglass: { reasoning_tokens: 50 } },
  })),
  ...["google-vertexai", "google_vertexai"].map((model_provider) => ({
    asked: "gemini-2.0-flash",
    about: { model_provider },
    usage: counts(100, 10, { total_tokens: 9110 }),
    recorded: { input_tokens: 9100, output_tokens: 10 },
  })),
  {
    asked: "amazon.nova-pro-v1:0",
    about: { serviceTier: { type: "flex" } },
    usage: counts(100, 10),
    recorded: { runglass: { service_tier: "flex" } },
  },
];

export const PRICED_REPLIES = CASES.map(({ asked, provider, about, usage }) => ({ asked, provider, about, usage }));

/** `calls` are the `model_called` events of a run that was given these replies in turn. */
export function expectPriced(calls) {
  expect(calls.map(({ data }) => data)).toMatchObject(CASES.map(({ recorded }) => recorded));
  expect(calls[0].data.runglass).not.toHaveProperty("service_tier");
  // The same reply has the same counts when LangSmith's client sends it.
  for (const [at, { asked, about, usage }] of CASES.entries()) {
    const reply = { response_metadata: about, usage_metadata: usage };
    const { model: _, provider: __, ...call } = callOfReply(reply, asked);
    const { data } = eventOf({ phase: "end", runId: "", step: { id: calls[at].data.span_id, kind: "model", ...call } });
    expect(calls[at].data).toMatchObject(data);
  }
}
