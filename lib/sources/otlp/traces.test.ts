import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { describe, expect, test } from "vitest";
import { answerOf } from "../../feed/answer";
import { stringifyJson } from "../../json/stringify";
import { eventOf } from "../step-event";
import { jsonDecoder } from "./json";
import { protobufDecoder } from "./protobuf";
import { factsOfSpans } from "./traces";

const IDS = { traceId: "ab".repeat(16), spanId: "cd".repeat(8) };

function fromJson(spans) {
  const body = `{"resourceSpans":[{"scopeSpans":[{"spans":${typeof spans === "string" ? spans : JSON.stringify(spans)}}]}]}`;
  return [...factsOfSpans(jsonDecoder.spans(Buffer.from(body)))];
}

function encode(spans) {
  const shared = { resource: { attributes: {} }, instrumentationScope: { name: "test" }, status: { code: 0 }, kind: 0 };
  const times = { startTime: [1_800_000_000, 123_456_789], endTime: [1_800_000_001, 999_999_999] };
  const whole = (span) => ({
    ...shared,
    ...times,
    name: "step",
    attributes: {},
    events: [],
    links: [],
    spanContext: () => IDS,
    ...span,
  });
  return Buffer.from(ProtobufTraceSerializer.serializeRequest(spans.map(whole)));
}

const eventFor = (attributes, span = {}) =>
  eventOf([...factsOfSpans(protobufDecoder.spans(encode([{ attributes, ...span }])))][0]);

test.each([
  ["2", true],
  ["2.0", true],
  ['"2"', true],
  ['"STATUS_CODE_ERROR"', true],
  ['"1"', false],
])("the status code %s in JSON is a failure: %s", (code, hasFailed) => {
  const [fact] = fromJson(`[{"traceId":"${IDS.traceId}","spanId":"${IDS.spanId}","status":{"code":${code}}}]`);
  expect(fact.step.error !== undefined).toBe(hasFailed);
});

test("a span of no known convention keeps its attributes and its times to the microsecond", () => {
  const attributes = { "http.route": "/chat", retries: -3, ratio: 0.5, cached: false, hosts: ["a", "b"] };
  expect(eventFor(attributes)).toMatchObject({
    type: "span_recorded",
    time: "2027-01-15T08:00:01.999999Z",
    data: { started_at: "2027-01-15T08:00:00.123456Z", runglass: { kind: "span", name: "step", root: true } },
    payload: { attributes },
  });
});

test("large integers keep their digits, and absent fields take the protocol's defaults", () => {
  const attributes = `[{"key":"a","value":{"intValue":9007199254740993}},{"key":"b","value":{"intValue":"-9007199254740993"}},{"key":"c"},
    {"key":"__proto__","value":{"stringValue":"kept"}}]`;
  const [fact] = fromJson(
    `[{"traceId":"${IDS.traceId.toUpperCase()}","spanId":"${IDS.spanId}","attributes":${attributes}}]`,
  );
  expect(fact.runId).toBe(IDS.traceId);
  expect(stringifyJson(eventOf(fact).payload.attributes)).toBe(
    '{"a":9007199254740993,"b":-9007199254740993,"c":null,"__proto__":"kept"}',
  );
});

test("a span with bad ids or broken bytes is rejected alone", () => {
  const phases = (facts) => facts.map(({ phase }) => phase);
  expect(phases(fromJson([{ ...IDS, traceId: "q83vq83v" }, IDS, null, {}]))).toEqual([
    "rejected",
    "end",
    "rejected",
    "rejected",
  ]);

  const body = encode([{ name: "broken" }, {}]);
  body[body.indexOf("broken") - 1] = 0x7f;
  expect(phases([...factsOfSpans(protobufDecoder.spans(body))])).toEqual(["rejected", "end"]);
});

test("the user, thread, tags, environment and release are taken from a root", () => {
  const resource = { attributes: { "deployment.environment.name": "staging", "service.version": "1.4" } };
  const { data } = eventFor({ "user.id": "u7", "session.id": 42, "tag.tags": '["beta"]' }, { resource });
  expect(data.runglass).toMatchObject({
    user: "u7",
    thread_id: "42",
    tags: ["beta"],
    environment: "staging",
    release: "1.4",
  });
});

describe("conventions that no capture covers", () => {
  test("PydanticAI's agent counts no tokens of its own, and its earlier tool spans are read", () => {
    const agent = eventFor(
      { agent_name: "triage", final_result: "done", "gen_ai.usage.input_tokens": 9 },
      { name: "agent run" },
    );
    expect(agent).toMatchObject({ type: "span_recorded", data: { agent: "triage" }, payload: { output: "done" } });
    expect(agent.data.input_tokens).toBeUndefined();
    expect(eventFor({ "gen_ai.tool.name": "roll", tool_arguments: '{"sides":6}', tool_response: "4" })).toMatchObject({
      type: "tool_called",
      data: { tool: "roll" },
      payload: { args: { sides: 6 }, result: 4 },
    });
  });

  test("PydanticAI's earlier model spans hold their messages in one list", () => {
    const asked = { role: "user", content: "Hi", "event.name": "gen_ai.user.message" };
    const choice = { index: 0, message: { role: "assistant", content: "Hello" }, "event.name": "gen_ai.choice" };
    const { data, payload } = eventFor({
      "gen_ai.request.model": "small-1",
      model_request_parameters: "{}",
      events: JSON.stringify([asked, choice]),
    });
    expect([data.model, payload.request, answerOf(payload)]).toEqual(["small-1", [asked], "Hello"]);
  });

  test("a failed MLflow call has no reply, and its request names the model", () => {
    const attributes = { "mlflow.spanType": '"CHAT_MODEL"', "mlflow.spanInputs": '{"model":"small-1","messages":[]}' };
    expect(eventFor(attributes, { status: { code: 2 } })).toMatchObject({
      type: "step_failed",
      data: { model: "small-1" },
    });
  });

  test("messages may be span events", () => {
    const event = (name, attributes) => ({ name, attributes, time: [1_800_000_000, 0] });
    const events = [
      event("gen_ai.user.message", { content: "Hi" }),
      event("gen_ai.choice", { message: '{"content":"Hello"}' }),
    ];
    const { payload } = eventFor({ "gen_ai.request.model": "small-1" }, { events });
    expect([payload.request, answerOf(payload)]).toEqual([[{ role: "user", content: "Hi" }], "Hello"]);
  });

  test("AI SDK 5 leaves Anthropic's cached tokens out of the input, and 6 does not", () => {
    const call = { "ai.operationId": "ai.generateText.doGenerate", "ai.model.provider": "anthropic.messages" };
    const usage = { "ai.usage.inputTokens": 500, "ai.usage.cachedInputTokens": 100 };
    expect(eventFor({ ...call, ...usage }).data.input_tokens).toBe(600);
    expect(eventFor({ ...call, ...usage, "ai.usage.inputTokenDetails.noCacheTokens": 400 }).data.input_tokens).toBe(
      500,
    );
  });

  test("a model call that fails keeps the text that had streamed", () => {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.output.messages": '[{"role":"assistant","parts":[{"type":"text","content":"Hel"}]}]',
    };
    expect(eventFor(attributes, { status: { code: 2, message: "reset" } })).toMatchObject({
      type: "step_failed",
      data: { error: "reset" },
      payload: { partial_response: "Hel" },
    });
  });
});
