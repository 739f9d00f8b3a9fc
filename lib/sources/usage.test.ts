import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { priced } from "../outline/price";
import { stepEventOf } from "../outline/step-event";
import { factsOfUpload } from "./langsmith/facts";
import { readBatch } from "./langsmith/upload";
import { jsonDecoder } from "./otlp/json";
import { factsOfSpans } from "./otlp/traces";
import { stepFactOf } from "./proviras/step";
import { eventOf } from "./step-event";

const AT = new Date("2026-12-01T10:00:00Z");
const NONE = { plain: 0, read: 0, write: 0, writeHour: 0, audioIn: 0, text: 0, reasoning: 0, audioOut: 0 };

/** The sums that clients report, from buckets that do not overlap. */
function sumsOf(buckets: typeof NONE) {
  const { plain, read, write, writeHour, audioIn, text, reasoning, audioOut } = buckets;
  const [input, output] = [plain + read + write + writeHour + audioIn, text + reasoning + audioOut];
  return { ...buckets, writes: write + writeHour, input, output, total: input + output };
}

function span(attributes: object, library = "app", name = "call") {
  const pairs = Object.entries(attributes).map(([key, value]) => ({
    key,
    value:
      typeof value === "number"
        ? { intValue: value }
        : { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
  }));
  const spans = [{ traceId: "ab".repeat(16), spanId: "cd".repeat(8), name, attributes: pairs }];
  const body = { resourceSpans: [{ scopeSpans: [{ scope: { name: library }, spans }] }] };
  return [...factsOfSpans(jsonDecoder.spans(Buffer.from(JSON.stringify(body))))][0];
}

function run(model: string, outputs: object, settings = {}) {
  const extra = { metadata: { ls_model_name: model }, invocation_params: settings };
  const post = [{ id: "a", trace_id: "a", run_type: "llm", end_time: AT, outputs, extra }];
  return [...factsOfUpload(readBatch(Buffer.from(JSON.stringify({ post }))))][0];
}

const under = (prefix: string, counts: object) =>
  Object.fromEntries(Object.entries(counts).map(([key, count]) => [prefix + key, count]));
const chat = (model: string, counts: object, more = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": model,
  ...under("gen_ai.usage.", counts),
  ...more,
});
const aiSdk = (model: string, provider: string, counts: object, more = {}) =>
  span({
    "ai.operationId": "ai.streamText.doStream",
    "ai.model.id": model,
    "ai.model.provider": provider,
    ...under("ai.usage.", counts),
    ...more,
  });
const langfuse = (model: string, details: object) =>
  span(under("langfuse.observation.", { type: "generation", "model.name": model, usage_details: details }));

const openAi = (n) => ({
  prompt_tokens: n.input,
  completion_tokens: n.output,
  total_tokens: n.total,
  prompt_tokens_details: { cached_tokens: n.read, cache_write_tokens: n.writes, audio_tokens: n.audioIn },
  completion_tokens_details: { reasoning_tokens: n.reasoning, audio_tokens: n.audioOut },
});
const anthropic = (n) => ({
  input_tokens: n.plain,
  output_tokens: n.output,
  cache_read_input_tokens: n.read,
  cache_creation_input_tokens: n.writes,
  cache_creation: { ephemeral_5m_input_tokens: n.write, ephemeral_1h_input_tokens: n.writeHour },
});
const langChain = (n) => ({
  input_tokens: n.input,
  output_tokens: n.output,
  total_tokens: n.total,
  input_token_details: {
    cache_read: n.read,
    cache_creation: 0,
    ephemeral_5m_input_tokens: n.write,
    ephemeral_1h_input_tokens: n.writeHour,
    audio: n.audioIn,
  },
  output_token_details: { reasoning: n.reasoning, audio: n.audioOut },
});
const generations = (n) => ({ generations: [[{ message: { kwargs: { usage_metadata: langChain(n) } } }]] });

const [CLAUDE, GEMINI, GPT, AUDIO] = ["claude-sonnet-4-5", "gemini-2.5-pro", "gpt-5.6", "gpt-audio"];
const BEDROCK = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const ANY = [CLAUDE, GEMINI, GPT, AUDIO, BEDROCK];
const ALL = "read write writeHour audioIn reasoning audioOut";

/** A client, its models, the buckets that it tells apart from plain input and text, and how it writes them. */
const CLIENTS: [string, string[], string, (model: string, n: ReturnType<typeof sumsOf>) => unknown][] = [
  ["OpenAI's chat", [GPT, AUDIO], "read write audioIn reasoning audioOut", (m, n) => run(m, { usage: openAi(n) })],
  [
    "OpenAI's responses",
    [GPT],
    "read write reasoning",
    (m, n) =>
      run(m, {
        usage: {
          input_tokens: n.input,
          output_tokens: n.output,
          input_tokens_details: { cached_tokens: n.read, cache_write_tokens: n.writes },
          output_tokens_details: { reasoning_tokens: n.reasoning },
        },
      }),
  ],
  ["Anthropic", [CLAUDE], "read write writeHour", (m, n) => run(m, { usage: anthropic(n) })],
  ["LangChain", ANY, ALL, (m, n) => run(m, generations(n))],
  [
    "LangSmith's OpenTelemetry mode",
    ANY,
    ALL,
    (m, n) =>
      span(
        chat(
          m,
          { input_tokens: n.input, output_tokens: n.output },
          { "langsmith.span.kind": "llm", "gen_ai.completion": generations(n) },
        ),
      ),
  ],
  [
    "Bedrock's Converse",
    [BEDROCK],
    "read write writeHour",
    (m, n) =>
      run(m, {
        usage: {
          inputTokens: n.plain,
          outputTokens: n.output,
          totalTokens: n.total,
          cacheReadInputTokens: n.read,
          cacheWriteInputTokens: n.writes,
          cacheDetails: [{ ttl: "1h", inputTokens: n.writeHour }],
        },
      }),
  ],
  [
    "Gemini",
    [GEMINI, "gemini-2.5-flash"],
    "read audioIn reasoning",
    (m, n) =>
      run(m, {
        usageMetadata: {
          promptTokenCount: n.input,
          candidatesTokenCount: n.text,
          thoughtsTokenCount: n.reasoning,
          cachedContentTokenCount: n.read,
          promptTokensDetails: [{ modality: "AUDIO", tokenCount: n.audioIn }],
        },
      }),
  ],
  [
    "Google ADK",
    [GEMINI],
    "read reasoning",
    (m, n) =>
      span(
        chat(
          m,
          { input_tokens: n.input, output_tokens: n.text },
          under("gcp.vertex.agent.", {
            llm_request: {},
            llm_response: {
              usage_metadata: {
                prompt_token_count: n.input,
                candidates_token_count: n.text,
                thoughts_token_count: n.reasoning,
                cached_content_token_count: n.read,
                total_token_count: n.total,
              },
            },
          }),
        ),
      ),
  ],
  [
    "the GenAI conventions",
    ANY,
    "read write reasoning",
    (m, n) =>
      span(
        chat(m, {
          input_tokens: n.input,
          output_tokens: n.output,
          "cache_read.input_tokens": n.read,
          "cache_write.input_tokens": n.writes,
          "reasoning.output_tokens": n.reasoning,
        }),
      ),
  ],
  [
    "Anthropic's own spans",
    [CLAUDE],
    "read write writeHour",
    (m, n) =>
      span(
        chat(
          m,
          {
            input_tokens: n.input,
            output_tokens: n.output,
            "cache_read.input_tokens": n.read,
            "cache_write.input_tokens": n.writes,
          },
          { "anthropic.usage.cache_creation.ephemeral_1h_input_tokens": n.writeHour },
        ),
      ),
  ],
  [
    "Mastra",
    ANY,
    "read write audioIn reasoning audioOut",
    (m, n) =>
      span(
        chat(
          m,
          {
            input_tokens: n.input,
            output_tokens: n.output,
            "cache_read.input_tokens": n.read,
            "cache_creation.input_tokens": n.writes,
            reasoning_tokens: n.reasoning,
            audio_input_tokens: n.audioIn,
            audio_output_tokens: n.audioOut,
          },
          { "mastra.span.type": "model_inference" },
        ),
      ),
  ],
  [
    "Strands",
    [BEDROCK],
    "read write",
    (m, n) =>
      span(
        chat(m, {
          input_tokens: n.plain,
          output_tokens: n.output,
          total_tokens: n.total,
          cache_read_input_tokens: n.read,
          cache_write_input_tokens: n.writes,
        }),
      ),
  ],
  [
    "OpenLLMetry for Bedrock",
    [BEDROCK],
    "read write",
    (m, n) =>
      span(
        chat(m, {
          input_tokens: n.plain,
          output_tokens: n.output,
          total_tokens: n.plain + n.output,
          "cache_read.input_tokens": n.read,
          "cache_creation.input_tokens": n.writes,
        }),
        "opentelemetry.instrumentation.bedrock",
      ),
  ],
  [
    "OpenLLMetry for Gemini",
    [GEMINI],
    "read reasoning",
    (m, n) =>
      span(
        chat(m, {
          input_tokens: n.input,
          output_tokens: n.text,
          total_tokens: n.total,
          "cache_read.input_tokens": n.read,
        }),
        "opentelemetry.instrumentation.google_generativeai",
      ),
  ],
  [
    "OpenInference",
    ANY,
    "read write audioIn reasoning audioOut",
    (m, n) =>
      span({
        "openinference.span.kind": "LLM",
        "llm.model_name": m,
        ...under("llm.token_count.", {
          prompt: n.input,
          completion: n.output,
          total: n.total,
          ...under("prompt_details.", { cache_read: n.read, cache_write: n.writes, audio: n.audioIn }),
          ...under("completion_details.", { reasoning: n.reasoning, audio: n.audioOut }),
        }),
      }),
  ],
  [
    "MLflow",
    [CLAUDE],
    "read write writeHour",
    (m, n) =>
      span(
        under("mlflow.", {
          spanType: '"LLM"',
          spanOutputs: { model: m, usage: anthropic(n) },
          "chat.tokenUsage": { input_tokens: n.plain, output_tokens: n.output },
        }),
      ),
  ],
  [
    "AI SDK 6",
    ANY,
    "read write reasoning",
    (m, n) =>
      aiSdk(m, "gateway", {
        inputTokens: n.input,
        outputTokens: n.output,
        totalTokens: n.total,
        ...under("inputTokenDetails.", { noCacheTokens: n.plain, cacheReadTokens: n.read, cacheWriteTokens: n.writes }),
        "outputTokenDetails.reasoningTokens": n.reasoning,
      }),
  ],
  [
    "AI SDK 5 with Anthropic",
    [CLAUDE],
    "read write writeHour",
    (m, n) =>
      aiSdk(
        m,
        "anthropic.messages",
        { inputTokens: n.plain, outputTokens: n.output, totalTokens: n.plain + n.output, cachedInputTokens: n.read },
        { "ai.response.providerMetadata": { anthropic: { usage: anthropic(n) } } },
      ),
  ],
  [
    "AI SDK 5 with Gemini",
    [GEMINI],
    "read reasoning",
    (m, n) =>
      aiSdk(m, "google.generative-ai", {
        inputTokens: n.input,
        outputTokens: n.text,
        totalTokens: n.total,
        cachedInputTokens: n.read,
        reasoningTokens: n.reasoning,
      }),
  ],
  [
    "Langfuse's flat details",
    ANY,
    "read write audioIn reasoning audioOut",
    (m, n) =>
      langfuse(m, {
        input: n.plain,
        output: n.text,
        total: n.total,
        input_cached_tokens: n.read,
        input_cache_creation: n.writes,
        input_audio_tokens: n.audioIn,
        output_reasoning_tokens: n.reasoning,
        output_audio_tokens: n.audioOut,
      }),
  ],
  [
    "Langfuse with Anthropic's names",
    [CLAUDE],
    "read write",
    (m, n) =>
      langfuse(m, {
        input: n.plain,
        output: n.text,
        cache_read_input_tokens: n.read,
        cache_creation_input_tokens: n.writes,
      }),
  ],
  ["Langfuse with OpenAI's object", [GPT], "read write reasoning", (m, n) => langfuse(m, openAi(n))],
  [
    "Claude Code",
    [CLAUDE],
    "read write",
    (m, n) =>
      span(
        {
          model: m,
          input_tokens: n.plain,
          output_tokens: n.output,
          cache_read_tokens: n.read,
          cache_creation_tokens: n.writes,
        },
        "app",
        "claude_code.llm_request",
      ),
  ],
  [
    "Codex",
    [GPT],
    "read write reasoning",
    (m, n) =>
      span({
        model: m,
        ...under("codex.turn.token_usage.", {
          input_tokens: n.input,
          output_tokens: n.output,
          cached_input_tokens: n.read,
          cache_write_input_tokens: n.writes,
          reasoning_output_tokens: n.reasoning,
        }),
      }),
  ],
  [
    "Proviras",
    [CLAUDE],
    "read write",
    (m, n) =>
      stepFactOf("s", {
        stepId: "a",
        runType: "llm",
        llmCall: {
          model: m,
          inputTokens: n.plain,
          outputTokens: n.output,
          cacheReadTokens: n.read,
          cacheWriteTokens: n.writes,
        },
      }),
  ],
];

function usageIn(fact) {
  const { type, data } = eventOf(fact);
  return priced(stepEventOf({ event: type, time: AT.toISOString(), data }).usage, AT.getTime());
}

function tableCost(model: string, n: ReturnType<typeof sumsOf>) {
  const usage = {
    input_tokens: n.input,
    output_tokens: n.output,
    cache_read_tokens: n.read,
    cache_write_tokens: n.writes,
    cache_write_1h_tokens: n.writeHour,
    input_audio_tokens: n.audioIn,
    cache_audio_read_tokens: 0,
    output_audio_tokens: n.audioOut,
    output_reasoning_tokens: n.reasoning,
  };
  return calcPrice(usage, model, { timestamp: AT, providerId: model === BEDROCK ? "aws" : undefined }).total_price;
}

test.each(CLIENTS)("%s gives back the tokens and the cost that went in", (client, models, known, write) => {
  // Small counts are often equal, or zero, which is where one spelling could be taken for another.
  const count = fc.oneof(fc.nat(3), fc.nat(3000), fc.nat(150_000));
  const buckets = fc.record(Object.fromEntries(`plain text ${known}`.split(" ").map((name) => [name, count])));
  const property = fc.property(fc.constantFrom(...models), buckets, (model, given) => {
    const n = sumsOf({ ...NONE, ...given });
    const { input, output, cacheRead, cacheWrite, reasoning, cost } = usageIn(write(model, n));
    expect([input, output, cacheRead ?? 0, cacheWrite ?? 0, reasoning ?? 0]).toEqual([
      n.input,
      n.output,
      n.read,
      n.writes,
      n.reasoning,
    ]);
    // Codex reports a whole turn, whose calls may each have had a short prompt.
    const calls =
      client === "Codex" ? Object.entries(given).map(([name, count]) => sumsOf({ ...NONE, [name]: count })) : [n];
    const listed = calls.reduce((sum, call) => sum + tableCost(model, call), 0);
    expect(cost / 1e9).toBeCloseTo(listed, 8);
  });
  fc.assert(property, { seed: 14, numRuns: 120 });
});

describe("the model and its price", () => {
  const usage = { prompt_tokens: 100_000, completion_tokens: 0 };

  test("the model that answered is priced, once however often a stream named it", () => {
    const message = { response_metadata: { model_name: "gpt-4ogpt-4o", service_tier: "defaultdefault", usage } };
    expect(usageIn(run("my-deployment", { generations: [[{ message }]] }))).toMatchObject({
      model: "gpt-4o",
      cost: 250e6,
    });
  });

  test("a Bedrock id is kept over the bare name in its reply", () => {
    expect(usageIn(run(BEDROCK, { model: "claude-sonnet-4-5-20250929", usage })).cost).toBe(330e6);
  });

  test.each([
    ["flex", 62.5e6],
    ["priority", 250e6],
    ["batch", 62.5e6],
    ["default", 125e6],
  ])("the %s tier has its own rates", (service_tier, cost) => {
    expect(usageIn(run("gpt-5", { usage, service_tier })).cost).toBe(cost);
  });

  test("a cost that the client reports outranks the table, unless it is zero", () => {
    expect(usageIn(run("gpt-5", { usage: { ...usage, cost: 0.5 } })).cost).toBe(500e6);
    expect(usageIn(run("gpt-5", { usage: { ...usage, cost: 0 } })).cost).toBe(125e6);
  });
});

test("the provider's counts, which LangChain.js doubles in a stream, count once", () => {
  const details = { cached_tokens: 800, cache_write_tokens: 200 };
  const usage = { prompt_tokens: 2000, completion_tokens: 200, prompt_tokens_details: details, cost: 0.5 };
  const message = { response_metadata: { usage }, usage_metadata: { input_tokens: 1000, output_tokens: 100 } };
  expect(run("openrouter/auto", { generations: [[{ message }]] })).toMatchObject({
    step: { usage: { input: 1000, output: 100, cacheRead: 400, cacheWrite: 100 }, cost: 0.25 },
  });
});

test.each([
  [undefined, "priority"],
  ["default", "default"],
])("a call that asked for priority, and whose reply names the tier %s, is on %s", (service_tier, serviceTier) => {
  const message = { response_metadata: { service_tier }, usage_metadata: { input_tokens: 1000, output_tokens: 100 } };
  const fact = run("gpt-5", { generations: [[{ message }]] }, { service_tier: "priority" });
  expect(fact).toMatchObject({ step: { serviceTier } });
});

describe("what Gemini's own tools add to the prompt is input", () => {
  const usage = { input: 9100, output: 60, reasoning: 50 };
  const own = { promptTokenCount: 100, candidatesTokenCount: 10, thoughtsTokenCount: 50, totalTokenCount: 9160 };

  test.each([
    ["a reply that has it only in its total", () => run(GEMINI, { usageMetadata: own })],
    [
      "a span that counts the thinking apart",
      () => span(chat(GEMINI, { input_tokens: 100, output_tokens: 10, reasoning_tokens: 50, total_tokens: 9160 })),
    ],
    [
      "the AI SDK's provider for Vertex",
      () => {
        const metadata = { vertex: { usageMetadata: { ...own, toolUsePromptTokenCount: 9000 } } };
        const counts = { inputTokens: 100, outputTokens: 60, reasoningTokens: 50, totalTokens: 160 };
        const more = { "ai.response.providerMetadata": metadata, "ai.request.headers.user-agent": "ai/6.0.0" };
        return aiSdk(GEMINI, "google.vertex.chat", counts, more);
      },
    ],
  ])("in %s", (_, fact) => expect(fact()).toMatchObject({ step: { usage } }));
});
