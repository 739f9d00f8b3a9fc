// Made-up spans, in the shapes that these clients sent.
import { describe, expect, test } from "vitest";
import { attributesOf, decodedSpan } from "../../../../e2e/support/decoded-span";
import type { Json, JsonObject } from "../../../json/value";
import type { ShownEvent } from "../../../levels/shown-event";
import { conversationOf } from "../../../outline/conversation/read";
import { stepEventOf } from "../../../outline/step-event";
import { isCutShort } from "../../../outline/triage/signs";
import { asksOf } from "../../../outline/turn/asks";
import { inputOfStep } from "../../../outline/turn/input";
import { questionIn } from "../../../outline/turn/pause";
import { eventOf } from "../../step-event";
import { factsOfSpans } from "../traces";
import type { Span } from "../wire";

const json = JSON.stringify;

function read(library: string, attributes: JsonObject, fields: Partial<Span> = {}, resource: JsonObject = {}) {
  const span = decodedSpan(attributes, fields);
  const origin = { library, resource: attributesOf(resource) };
  const [fact, amendment] = factsOfSpans([{ origin, read: () => span }]);
  if (fact?.phase !== "end") throw new Error("The span was not read.");
  const { data, payload } = eventOf(fact);
  const reply = conversationOf(payload).response.flatMap(({ parts }) => parts);
  return { step: fact.step, data, payload, reply, amendment };
}

test("a reply of the Responses API says why it was left unfinished", () => {
  const reply = { model: "gpt-4o-mini", status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
  const { data } = read("mlflow", { "mlflow.spanType": json("CHAT_MODEL"), "mlflow.spanOutputs": json(reply) });
  expect(data.finish_reason).toBe("max_output_tokens");
});

test("a program can name the agent of TanStack AI's chat", () => {
  const attributes = { "tanstack.ai.iterations": 1, "gen_ai.agent.name": "Help Desk" };
  expect(read("app", attributes, { name: "chat gpt-5" }).step).toMatchObject({ kind: "agent", agent: "Help Desk" });
});

test.each<[string, JsonObject, string]>([
  ["chat turn", { "langfuse.trace.input": "Hello" }, "chain"],
  [
    "chat gpt-5",
    { "langfuse.trace.input": "Hello", "gen_ai.request.model": "gpt-5", "gen_ai.usage.input_tokens": 9 },
    "model",
  ],
])("a program's own span %s with Langfuse's input is not TanStack AI's chat", (name, attributes, kind) => {
  expect(read("app", attributes, { name }).step.kind).toBe(kind);
});

test("a chat of TanStack AI that threw is known without any key of its own", () => {
  const input = { "langfuse.trace.input": "Hello", "langfuse.observation.input": "Hello" };
  const attributes = { ...input, "gen_ai.system": "openai", "gen_ai.request.model": "gpt-5" };
  expect(read("app", attributes, { name: "chat gpt-5", failed: true }).step.kind).toBe("agent");
});

describe("LiteLLM", () => {
  const said = (reason: string, parts: JsonObject[] = []) =>
    json([{ role: "assistant", parts, finish_reason: reason }]);
  const call = {
    "llm.request.type": "completion",
    "llm.user": "ada",
    "gen_ai.request.model": "gpt-4o-mini",
    "gen_ai.usage.input_tokens": 90,
    "gen_ai.usage.output_tokens": 9,
    "metadata.usage_object":
      "{'completion_tokens': 9, 'prompt_tokens': 90, 'prompt_tokens_details': {'audio_tokens': None, 'cached_tokens': 40}}",
    "gen_ai.completion.0.function_call.name": "tides",
    "gen_ai.completion.0.function_call.arguments": json({ port: "Hull" }),
    "gen_ai.completion.1.function_call.name": "winds",
    "gen_ai.completion.1.function_call.arguments": "{}",
  };

  test("a call has its cached tokens, its end user, and the tools that it asks for beside its words", () => {
    const output = said("tool_calls", [{ type: "text", content: "Looking." }]);
    const { step, reply } = read("litellm", { ...call, "gen_ai.output.messages": output });
    expect(step).toMatchObject({ usage: { input: 90, cacheRead: 40 }, context: { user: "ada" } });
    expect(reply).toMatchObject([{ text: "Looking." }, { name: "tides", args: { port: "Hull" } }, { name: "winds" }]);
  });

  test("tool calls left on the proxy's span by an earlier call are not the last one's reply", () => {
    const output = said("stop", [{ type: "text", content: "At noon." }]);
    expect(read("litellm", { ...call, "gen_ai.output.messages": output }).reply).toEqual([
      { type: "text", text: "At noon." },
    ]);
  });

  test("a call with no counts has unknown tokens, not 0", () => {
    const zeros = "{'prompt_tokens': 0, 'completion_tokens': 0}";
    const { step } = read("litellm", { "llm.request.type": "completion", "metadata.usage_object": zeros });
    expect(step.usage).toBeUndefined();
  });

  test("the raw copy gives its call a reply of the Responses API", () => {
    const output =
      "[{'type': 'message', 'role': 'assistant', 'content': [{'type': 'output_text', 'text': 'At noon.'}]}]";
    const raw = { name: "raw_gen_ai_request", parentSpanId: "ef".repeat(8) };
    expect(read("litellm", { "llm.None.output": output }, raw)).toMatchObject({
      step: { kind: "model", client: "litellm" },
      amendment: { stepId: raw.parentSpanId, payload: { response: "At noon." } },
    });
    expect(read("litellm", { "llm.openai.choices": "[]" }, raw).amendment).toBeUndefined();
  });
});

describe("the AI SDK 7", () => {
  const chat = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "small-1" };
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.type": "function" };
  const counted = {
    ...chat,
    "gen_ai.usage.input_tokens": 900,
    "gen_ai.usage.output_tokens": 50,
    "gen_ai.usage.cache_creation.input_tokens": 300,
  };
  const anthropic = (input_tokens: number) => ({
    input_tokens,
    output_tokens: 3,
    cache_creation_input_tokens: 300,
    cache_creation: { ephemeral_1h_input_tokens: 200 },
  });

  test.each<[string, JsonObject]>([
    ["Anthropic", { anthropic: { usage: anthropic(600) } }],
    ["Anthropic after a compaction", { anthropic: { usage: anthropic(40), iterations: [{ type: "compaction" }] } }],
    ["Bedrock", { bedrock: { usage: { cacheDetails: [{ ttl: "1h", inputTokens: 200 }] } } }],
  ])("has the lifetime of cache writes from %s, also behind OpenInference's processor", (_, metadata) => {
    const call = { ...counted, "ai.response.providerMetadata": json(metadata) };
    for (const attributes of [call, { ...call, "openinference.span.kind": "LLM" }])
      expect(read("gen_ai", attributes).step.usage).toEqual({
        input: 900,
        output: 50,
        cacheWrite: 300,
        cacheWriteHour: 200,
      });
  });

  test("has reasoning tokens and a service tier in attributes of its own", () => {
    const { step } = read("gen_ai", {
      ...counted,
      "ai.usage.outputTokenDetails.reasoningTokens": 30,
      "ai.response.providerMetadata": json({ openai: { serviceTier: "flex" } }),
    });
    expect(step).toMatchObject({ usage: { output: 50, reasoning: 30 }, serviceTier: "flex" });
  });

  test("ends an aborted call or tool well, which is cancelled all the same", () => {
    for (const open of [chat, tool]) expect(read("gen_ai", open).data.error).toMatch(/^CancelledError/);
    for (const ended of [
      counted,
      { ...tool, "gen_ai.execute_tool.duration": 0 },
      { ...tool, "gen_ai.tool.type": "extension" },
    ])
      expect(read("gen_ai", ended).data.error).toBeUndefined();
  });

  test("is cut short where a stream closes before its end", () => {
    const { data } = read("gen_ai", { ...chat, "gen_ai.response.finish_reasons": ["interrupted"] });
    expect(isCutShort({ data } as ShownEvent)).toBe(true);
  });

  test("lacks the tokens of a reply that broke off, but none of a request that was refused", () => {
    const usageAfter = (status: number) => {
      const { data } = read("gen_ai", { ...chat, "http.response.status_code": status }, { failed: true });
      return stepEventOf({ event: "step_failed", data } as ShownEvent)?.usage;
    };
    expect(usageAfter(200)).toMatchObject({ input: null, output: null });
    expect(usageAfter(429)).toBeNull();
  });

  test("has only some of the tokens of a reply that broke off before it gave a reason", () => {
    const isFloorWith = (more: JsonObject) => {
      const { data } = read("gen_ai", { ...counted, "http.response.status_code": 200, ...more }, { failed: true });
      return stepEventOf({ event: "step_failed", data } as ShownEvent)?.usage?.isFloor;
    };
    expect(isFloorWith({})).toBe(true);
    expect(isFloorWith({ "gen_ai.response.finish_reasons": ["stop"] })).toBeUndefined();
  });

  test("shows nothing for the start of Anthropic's stream", () => {
    const parts = [
      { type: "custom", kind: "anthropic.message_start" },
      { type: "text", content: "At noon." },
    ];
    const { reply } = read("gen_ai", { ...counted, "gen_ai.output.messages": json([{ role: "assistant", parts }]) });
    expect(reply).toEqual([{ type: "text", text: "At noon." }]);
  });
});

describe("OpenInference's processor for the AI SDK", () => {
  const agent = { "openinference.span.kind": "AGENT", "gen_ai.operation.name": "invoke_agent" };
  const failed = { failed: true, statusMessage: "No such port" };
  const thrown = { name: "exception", time: 0, attributes: attributesOf({ "exception.type": "RangeError" }) };
  const ended = (reason: string) => ({ ...agent, "gen_ai.response.finish_reasons": [reason] });

  test("an agent that got over a tool's error has not failed", () => {
    expect(read("gen_ai", ended("stop"), failed).data.error).toBeUndefined();
  });

  test.each([
    ["threw", ended("stop"), [thrown], "RangeError: No such port"],
    ["ended on an error", ended("error"), [], "The span ended with an error."],
    ["never finished", agent, [], "CancelledError: AbortError: The stream ended before its reply did."],
  ])("an agent that %s has only an error of its own", (_, attributes, events, error) => {
    const asked = { ...attributes, "gen_ai.request.model": "small-1" };
    expect(read("gen_ai", asked, { ...failed, name: "invoke_agent small-1", events }).data.error).toBe(error);
  });

  test("a span of the program's own that names a thread is no model call", () => {
    const own = { "openinference.span.kind": "LLM", "gen_ai.conversation.id": "t1" };
    expect(read("app", own).step.kind).toBe("chain");
    expect(read("app", { ...own, "llm.model_name": "small-1" }).step.kind).toBe("model");
  });

  test("an embedding has the tokens that only the SDK reports", () => {
    const embedding = { "openinference.span.kind": "EMBEDDING", "gen_ai.operation.name": "embeddings" };
    expect(read("gen_ai", { ...embedding, "gen_ai.usage.input_tokens": 7 }).data.input_tokens).toBe(7);
  });

  test("a call of another library keeps the cache writes that the copy lacks", () => {
    const { step } = read("com.anthropic.sdk.typescript", {
      "openinference.span.kind": "LLM",
      "llm.token_count.prompt": 900,
      "gen_ai.usage.input_tokens": 900,
      "gen_ai.usage.cache_write.input_tokens": 300,
    });
    expect(step.usage).toEqual({ input: 900, cacheWrite: 300 });
  });

  test("a prompt is kept once", () => {
    const messages = json([{ role: "user", parts: [{ type: "text", content: "High tide?" }] }]);
    const { payload } = read("gen_ai", {
      "openinference.span.kind": "LLM",
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": messages,
      "input.value": messages,
      "llm.input_messages.0.message.content": "High tide?",
    });
    expect(json(payload).match(/High tide/g)).toHaveLength(1);
  });
});

describe("Sentry", () => {
  const chat = { "sentry.op": "gen_ai.chat", "gen_ai.operation.name": "chat" };

  test.each([
    [{ "gen_ai.response.text": json(["At noon."]) }, [{ text: "At noon." }]],
    [{ "gen_ai.response.text": "[1, 2]" }, [{ text: "[1, 2]" }]],
    [{ "gen_ai.response.text": '["a"]', "gen_ai.response.streaming": true }, [{ text: '["a"]' }]],
    [
      {
        "gen_ai.response.text": json([""]),
        "gen_ai.response.tool_calls": json([{ id: "c1", function: { name: "tides", arguments: "{}" } }]),
      },
      [{ type: "tool_call", name: "tides" }],
    ],
  ])("the reply in %j is read", (attributes, parts) => {
    expect(read("@sentry/node", { ...chat, ...attributes }).reply).toMatchObject(parts);
  });

  const stream = { ...chat, "sentry.origin": "auto.ai.openai", "gen_ai.response.streaming": true };
  const ended = (...reasons: string[]) => ({ ...stream, "gen_ai.response.finish_reasons": json(reasons) });

  test("a stream is cancelled only if it has neither an ending nor counts", () => {
    for (const dropped of [stream, ended("in_progress")])
      expect(read("@sentry/node", dropped).data.error).toMatch(/^CancelledError/);
    for (const whole of [
      ended("stop"),
      ended("in_progress", "completed"),
      { ...stream, "gen_ai.usage.output_tokens": 9 },
    ])
      expect(read("@sentry/node", whole).data.error).toBeUndefined();
  });

  test("an incomplete reply of the Responses API is cut short, streamed or not", () => {
    const isFlagged = (attributes: JsonObject) =>
      isCutShort({ data: read("@sentry/node", attributes).data } as ShownEvent);
    expect(isFlagged({ ...chat, "gen_ai.response.finish_reasons": json(["incomplete"]) })).toBe(true);
    expect(isFlagged(ended("in_progress", "incomplete"))).toBe(true);
    expect(isFlagged(ended("in_progress", "completed"))).toBe(false);
  });

  test("the message in a stream of the Responses API is no tool call", () => {
    const reply = {
      "gen_ai.response.text": "At noon.",
      "gen_ai.response.tool_calls": json([{ type: "message", id: "m1" }]),
    };
    expect(read("@sentry/node", { ...ended("completed"), ...reply }).reply).toEqual([
      { type: "text", text: "At noon." },
    ]);
  });

  test("a tool has its arguments and its result", () => {
    const bodies = { "gen_ai.tool.input": json({ port: "Hull" }), "gen_ai.tool.output": "noon" };
    const { payload } = read("@sentry/node", { "sentry.op": "gen_ai.execute_tool", ...bodies });
    expect(payload).toMatchObject({ args: { port: "Hull" }, result: "noon" });
  });

  test("the agent is the one that the span names, and the SDK's runtime and version name nothing", () => {
    const resource = { "service.namespace": "sentry", "service.name": "node", "service.version": "10.1.0" };
    const agent = { "sentry.op": "gen_ai.invoke_agent", "gen_ai.agent.name": "Harbour Master" };
    const { step } = read("@sentry/node", agent, {}, resource);
    expect(step).toMatchObject({ kind: "agent", agent: "Harbour Master", service: undefined });
    expect(step.context?.release).toBeUndefined();
    expect(read("@sentry/node", agent, {}, { ...resource, "service.name": "port" }).step.service).toBe("port");
  });
});

describe("Effect", () => {
  test("a toolkit's span is a tool call", () => {
    const attributes = { tool: "Tide Table", parameters: json({ port: "Hull" }) };
    const { data, payload } = read("port", attributes, { name: "Toolkit.handle" });
    expect([data.tool, payload?.args]).toEqual(["Tide Table", { port: "Hull" }]);
  });

  test("another program's word for an interruption cancels nothing", () => {
    expect(read("voice", { "status.interrupted": true }).data.error).toBeUndefined();
  });

  test("an interrupted span is cancelled, and one that failed keeps its error", () => {
    const marked = { "status.interrupted": true, "span.label": "Interrupted" };
    const said = { statusMessage: "All fibers interrupted without errors." };
    expect(read("port", {}, said).data.error).toMatch(/^CancelledError/);
    expect(read("port", marked).data.error).toMatch(/^CancelledError/);
    expect(read("port", marked, { failed: true, statusMessage: "No such port" }).data.error).toBe("No such port");
  });
});

describe("Genkit", () => {
  const step = (type: string, name: string, fields: JsonObject = {}, span: Partial<Span> = {}) =>
    read("genkit-tracer", { "genkit:type": type, "genkit:name": name, ...fields }, span);
  const turn = (input: JsonObject) => step("flowStep", "runTurn-1", { "genkit:input": json(input) });

  test("a turn says what its agent was asked, without what Genkit added", () => {
    const added = ["context", "output"].map((purpose) => ({ text: "Staff only.", metadata: { purpose } }));
    const { data, payload } = turn({ message: { role: "user", content: [{ text: "Can I?" }, ...added] } });
    expect(data.runglass).toMatchObject({ relays: true });
    expect(inputOfStep(payload)?.messages).toEqual([{ role: "user", parts: [{ type: "text", text: "Can I?" }] }]);
  });

  test.each<[JsonObject, Json]>([
    [{ respond: [{ toolResponse: { name: "ask", output: "blue" } }] }, "blue"],
    [{ restart: [{ toolRequest: { name: "refund" } }] }, "Go ahead"],
    [{ restart: [{ toolRequest: { name: "refund" }, metadata: { resumed: { ok: false } } }] }, { ok: false }],
  ])("a turn resumed with %j gives the decision alone", (resume, decision) => {
    expect(inputOfStep(turn({ resume }).payload)).toEqual({ messages: [], resumes: true, decision });
  });

  test("an interrupt's own words are part of the question", () => {
    const events = [
      { name: "exception", time: 0, attributes: attributesOf({ "exception.type": "ToolInterruptError" }) },
    ];
    const fields = { "genkit:metadata:subtype": "tool", "genkit:metadata:interrupt": json({ ask: "May I?" }) };
    expect(questionIn(step("action", "refund", fields, { events, failed: true }).payload)).toBe("refund()\n\nMay I?");
  });

  test("only the first round of a generation is a level of the tree", () => {
    const kindAt = (path: string) => step("util", "generate", { "genkit:path": path }).step.kind;
    expect(kindAt("/{desk,t:flow}/{generate,t:util}")).toBe("span");
    expect(kindAt("/{desk,t:flow}/{generate,t:util}/{generate,t:util}")).toBe("plumbing");
  });
});

test("a VoltAgent workflow is resumed with its answer, and not with its first input", () => {
  const events = [
    { name: "workflow.resumed", time: 0, attributes: attributesOf({ "resume.data": json({ ok: false }) }) },
  ];
  const fields = { "workflow.state": "completed", "workflow.resumed": true, input: json({ order: 7 }) };
  expect(inputOfStep(read("@voltagent/core", fields, { events }).payload)?.decision).toEqual({ ok: false });
});

test("a VoltAgent turn that used up its steps leaves no tool waiting", () => {
  const turn = { "agent.state": "completed", "usage.prompt_tokens": 9, "ai.response.finish_reason": "tool-calls" };
  const asks = (fields: JsonObject) => {
    const { data, payload } = read("@voltagent/core", fields);
    return asksOf({ data } as ShownEvent, payload);
  };
  expect(asks(turn)).toBe(1);
  expect(asks({ ...turn, "voltagent.stopped_by_max_steps": true })).toBe(0);
});

test.each([
  [3, { input: null, output: null }],
  [0, null],
])("a failed try of VoltAgent with %i tools lacks counts only if calls may have come before", (tools, usage) => {
  const attributes = { "span.type": "llm", "llm.model": "gpt-4o", "llm.attempt": 1, "llm.tools.count": tools };
  const { data } = read("@voltagent/core", attributes, { failed: true, statusMessage: "Overloaded" });
  expect(stepEventOf({ event: "step_failed", time: "", data } as ShownEvent)).toMatchObject({ usage });
});
