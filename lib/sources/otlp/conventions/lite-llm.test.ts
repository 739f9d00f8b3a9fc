// Made-up traces in LiteLLM's shapes, from their spans to what each level counts.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attributesOf, decodedSpan, SPAN_START as START } from "../../../../e2e/support/decoded-span";
import type { EventItem } from "../../../feed/items";
import { asObject, type JsonObject } from "../../../json/value";
import { priced } from "../../../outline/price";
import { stepEventOf } from "../../../outline/step-event";
import { Tally } from "../../../outline/tally/tally";
import { costOf, countUsage, totalOf, type ModelTotals, type PricedUsage } from "../../../outline/totals";
import { runAnswerOf } from "../../../outline/tree/answer";
import { invocationsOf } from "../../../outline/tree/invocation";
import { Outline } from "../../../outline/tree/outline";
import { callsOf } from "../../../outline/tree/transcript";
import { treeOf } from "../../../outline/tree/tree";
import { isCutShort } from "../../../outline/triage/signs";
import { eventOf } from "../../step-event";
import { factsOfSpans } from "../traces";
import type { Span, SpanEvent } from "../wire";

const json = JSON.stringify;
const idOf = (at: number) => String(at).padStart(16, "a");

interface Made {
  library: string;
  attributes: JsonObject;
  fields?: Partial<Span>;
}

/** The first span is the parent of the others. */
function eventsOf(...spans: Made[]): EventItem[] {
  const framed = spans.map(({ library, attributes, fields }, at) => ({
    origin: { library, resource: attributesOf({}) },
    read: () =>
      decodedSpan(attributes, {
        spanId: idOf(at),
        parentSpanId: at === 0 ? "" : idOf(0),
        flags: 256,
        name: at === 0 ? "turn" : "raw_gen_ai_request",
        start: START + at * 1000,
        end: START + (at === 0 ? 9000 : at * 1000 + 500),
        ...fields,
      }),
  }));
  return [...factsOfSpans(framed)].flatMap((fact, n) => {
    if (fact.phase !== "end") return [];
    const { type, time, data, payload } = eventOf(fact);
    return { type: "event", n, event: type, time, data, payload } as EventItem;
  });
}

function grown(events: EventItem[]) {
  const outline = new Outline();
  for (const event of events) outline.add(event);
  return treeOf(outline);
}

function countsOf(events: EventItem[]) {
  const totals: ModelTotals[] = [];
  const tally = new Tally<PricedUsage>(new Map(), { counted: (usage, sign) => countUsage(totals, usage, sign) });
  events.forEach((event, at) => {
    const step = stepEventOf(event);
    if (step !== null) tally.add(step, step.usage && priced(step.usage, START / 1000), at);
  });
  const steps = grown(events).nodes.map(({ step, own }) => `${step.kind} ${own.input}`);
  return { input: totalOf(totals, "input"), cacheRead: totalOf(totals, "cacheRead"), ...costOf(totals), steps };
}

function expectInAnyOrder(events: EventItem[], counts: Partial<ReturnType<typeof countsOf>>) {
  const orders = fc.shuffledSubarray(events, { minLength: events.length });
  fc.assert(
    fc.property(orders, (order) => void expect(countsOf(order)).toMatchObject(counts)),
    { seed: 3 },
  );
}

function answerOf(events: EventItem[]) {
  const [invocation] = invocationsOf(grown(events));
  return invocation && runAnswerOf(invocation, async ({ payload }) => payload).then((answer) => answer?.text);
}

const usage = (input: number) =>
  `{'prompt_tokens': ${input}, 'completion_tokens': 9, 'prompt_tokens_details': {'cached_tokens': 40}}`;
const asked = (words: string) => ({
  "llm.openai.model": "gpt-4o-mini",
  "llm.openai.messages": `[{'role': 'user', 'content': '${words}'}]`,
});
const stream = (words: string): Made => ({
  library: "litellm",
  attributes: { ...asked(words), "llm.openai.stream": true },
});
const copy = (words: string, input: number): Made => ({
  library: "litellm",
  attributes: {
    ...asked(words),
    "llm.openai.id": words,
    "llm.openai.usage": usage(input),
    "llm.openai.service_tier": "",
    "llm.openai.choices": `[{'finish_reason': 'stop', 'message': {'role': 'assistant', 'content': 'On ${words}.'}}]`,
  },
});
const counted = (words: string, input: number) => ({
  "llm.request.type": "completion",
  "gen_ai.request.model": "gpt-4o-mini",
  "gen_ai.response.id": words,
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": 9,
  "gen_ai.cost.total_cost": 0.5,
  hidden_params: json({ response_cost: 0.5 }),
  "metadata.usage_object": usage(input),
});
const written = (library: string, words: string, input: number, more: JsonObject = {}): Made => ({
  library,
  attributes: {
    ...counted(words, input),
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": json([{ role: "user", parts: [{ type: "text", content: words }] }]),
    "gen_ai.output.messages": json([{ role: "assistant", parts: [{ type: "text", content: `On ${words}.` }] }]),
    ...more,
  },
});
const STREAMED = { "llm.is_streaming": "True" };

describe("inside a span of the program's own", () => {
  test("each call is a step with its own tokens, and the answer is the last one's", async () => {
    const events = eventsOf(written("app", "tides", 100), copy("tides", 100), copy("winds", 200));
    expectInAnyOrder(events, { input: 300, isPartial: false, steps: ["chain null", "model 100", "model 200"] });
    expect(await answerOf(events)).toBe("On winds.");
  });

  test.each([
    ["call", written("app", "tides", 100), copy("tides", 100)],
    ["stream", written("app", "tides", 100, STREAMED), stream("tides")],
  ])("a lone %s has LiteLLM's cost and no mark", async (_, ...spans) => {
    const events = eventsOf(...spans);
    expectInAnyOrder(events, { cacheRead: 40, usd: 0.5, isPartial: false, steps: ["chain null", "model 100"] });
    expect(await answerOf(events)).toBe("On tides.");
  });

  test("a stream after a call takes the counts that the span has", () => {
    const events = eventsOf(written("app", "winds", 200, STREAMED), copy("tides", 100), stream("winds"));
    expectInAnyOrder(events, { input: 300, isPartial: false, steps: ["chain null", "model 100", "model 200"] });
  });

  test("a stream whose counts were written over makes the cost partial", () => {
    const events = eventsOf(written("app", "winds", 200), stream("tides"), copy("winds", 200));
    expectInAnyOrder(events, { input: 200, isPartial: true, steps: ["chain null", "model null", "model 200"] });
  });

  test("of two streams neither is given the counts, and only the last one's reply is the answer", async () => {
    const ending = (words: string) => eventsOf(written("app", words, 100, STREAMED), stream("tides"), stream("winds"));
    expectInAnyOrder(ending("tides"), {
      input: 100,
      isPartial: true,
      steps: ["chain 100", "model null", "model null"],
    });
    expect([await answerOf(ending("tides")), await answerOf(ending("winds"))]).toEqual([undefined, "On winds."]);
  });

  test("a stream that was logged too late leaves the run with no answer and a partial cost", async () => {
    for (const late of [stream("winds"), { library: "litellm", attributes: {} }]) {
      const events = eventsOf(written("app", "tides", 100), copy("tides", 100), late);
      expect([await answerOf(events), countsOf(events).isPartial]).toEqual([undefined, true]);
    }
  });

  test("a prompt that only the span has is kept", () => {
    const payloadOf = (provider: string) =>
      asObject(eventsOf(written("app", "tides", 100, { "gen_ai.system": provider }))[0]?.payload);
    expect(json(payloadOf("azure").input)).toContain("tides");
    expect(json(asObject(payloadOf("other").attributes)["gen_ai.input.messages"])).toContain("tides");
  });

  test("tool calls left by an earlier call are not the last one's reply", async () => {
    const left = { ...STREAMED, "gen_ai.completion.0.function_call.name": "moon" };
    expect(await answerOf(eventsOf(written("app", "tides", 100, left), stream("tides")))).toBe("On tides.");
  });

  test("with message logging off nothing tells how many calls there were, so the cost is a floor", () => {
    const events = eventsOf({ library: "app", attributes: counted("tides", 100) });
    expect(countsOf(events)).toMatchObject({ usd: 0.5, isPartial: true, steps: ["chain 100"] });
  });

  const thrown = (type: string, frame: string): SpanEvent => ({
    name: "exception",
    time: START + 200,
    attributes: attributesOf({
      "exception.type": type,
      "exception.message": "Refused",
      "exception.stacktrace": `Traceback (most recent call last):\n  File ${frame}\n    pass`,
    }),
  });
  const refusal = thrown("litellm.exceptions.RateLimitError", '"/lib/litellm/main.py", line 1, in completion');
  const escape = thrown("KeyError", '"/lib/opentelemetry/trace/__init__.py", line 1, in use_span');
  const outcomesOf = (fields: Partial<Span>) =>
    grown(eventsOf({ ...written("app", "tides", 100), fields }, copy("tides", 100))).nodes.map(
      ({ step }) => `${step.kind} ${step.errorClass}`,
    );

  test("a call that failed is a step, and does not fail the program that caught it", () => {
    for (const failed of [true, false])
      expect(outcomesOf({ failed, events: [refusal] })).toEqual(["chain null", "model RateLimitError", "model null"]);
  });

  test("an exception that leaves the span fails it, though a call has set its status to OK", () => {
    expect(outcomesOf({ events: [escape] })).toEqual(["chain KeyError", "model null"]);
  });
});

describe("under LiteLLM's own span", () => {
  test.each([
    ["call", copy("tides", 100)],
    ["stream", stream("tides")],
    ["stream with an empty copy", { library: "litellm", attributes: {} }],
  ])("a %s counts once, with LiteLLM's cost, and is one call where no counts show", (_, below) => {
    const events = eventsOf(written("litellm", "tides", 100), below);
    expectInAnyOrder(events, { cacheRead: 40, usd: 0.5, isPartial: false, steps: ["model 100", "plumbing null"] });

    const atNames = events.map(({ data: { input_tokens: _input, output_tokens: _output, ...data }, ...event }) => {
      const { kind = null, client = null } = asObject(data.runglass);
      return { ...event, data: { ...data, runglass: { kind, client } } };
    });
    expect(callsOf(grown(atNames)).map(({ step }) => step.id)).toEqual([idOf(0)]);
  });

  test("the name that a stream asked for is not one more model", () => {
    expect(eventsOf(written("litellm", "tides", 100), stream("tides")).map(stepEventOf)[1]?.model).toBeNull();
  });

  test("a reply of the Responses API that was cut short is flagged", () => {
    const attributes = { "llm.None.output": "[]", "llm.None.incomplete_details": "{'reason': 'max_output_tokens'}" };
    expect(eventsOf(written("litellm", "tides", 100), { library: "litellm", attributes }).some(isCutShort)).toBe(true);
  });
});
