// Runs whose client leaves something unsaid. The spans have the shapes that the clients send.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { secondsIn, step } from "../support/explorer";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";
import type { Member } from "../support/site";
import { chat, keyValues, newTraceId, span } from "../support/spans";
import { event } from "../support/writer";

type Options = Parameters<typeof span>[2];

let site: LocalSite, reader: Member, exporter: Client, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  [reader, exporter, admin] = [await site.member("bodies"), await site.ingest(), await Office.withToken(site)];
});
afterAll(() => site.close());

const json = JSON.stringify;

async function read(id: string) {
  const at = async (level: string) => (await reader.json(`${runPath(id)}?level=${level}`)).unreported ?? [];
  return {
    draft: null,
    unreported: [],
    ...(await reader.run(id)),
    atNames: await at("names"),
    atUsage: await at("usage"),
  };
}

/** Spans are numbered from 1, and sent one by one with the last first. `from` is another library. */
async function send(library: string, steps: Options[], resource = {}) {
  const id = newTraceId();
  for (const [at, { from = library, ...options }] of [...steps.entries()].toReversed()) {
    const scopeSpans = [{ scope: { name: from }, spans: [span(id, at + 1, options)] }];
    const body = json({ resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans }] });
    await exporter.text("/v1/traces", { method: "POST", headers: { "content-type": "application/json" }, body });
  }
  await site.pass(60);
  return read(id);
}

const conversationOf = async ({ id }) =>
  (await reader.json(`${runPath(id)}/conversation`)).turns.map(({ text }) => text);
const PLAIN = { status: "completed", unreported: [], atNames: [], draft: null };
const doubting = (doubt: string) => ({ status: "completed", unreported: [doubt], atNames: [doubt], answer: null });
const threw = (message: string) => ({
  events: [
    { name: "exception", attributes: keyValues({ "exception.type": "Exception", "exception.message": message }) },
  ],
});

const kind = (name: string, more = {}) => ({ "openinference.span.kind": name, ...more });
const agentOf = (name: string) => ({ name, attributes: kind("AGENT", { "graph.node.id": name }) });
function llm(asked: string, text: string, ...tools: string[]) {
  const said = "llm.output_messages.0.message";
  const calls = tools.flatMap((name, at) => [
    [`${said}.tool_calls.${at}.tool_call.function.name`, name],
    [`${said}.tool_calls.${at}.tool_call.function.arguments`, '{"order":7}'],
  ]);
  const input = json([{ role: "user", content: asked }]);
  return kind("LLM", {
    "input.value": input,
    [`${said}.role`]: "assistant",
    [`${said}.content`]: text,
    ...Object.fromEntries(calls),
  });
}
const finding = { name: "find", parent: 2, start: 3, end: 4, attributes: kind("TOOL", { "output.value": "Shipped" }) };

describe("OpenAI's Agents SDK for Python", () => {
  const LIBRARY = "openinference.instrumentation.openai_agents";
  const around = [
    { name: "Agent workflow", end: 9, attributes: kind("AGENT") },
    { ...agentOf("Triage"), parent: 1, end: 8 },
  ];
  const call = (attributes) => ({ parent: 2, start: 1, end: 2, attributes });
  const guardrail = (start: number) => ({
    name: "screen",
    parent: 2,
    start,
    end: start + 1,
    attributes: kind("CHAIN"),
  });

  test("has no note on a reply, whatever was checked before it", async () => {
    const run = await send(LIBRARY, [...around, guardrail(0), call(llm("Hi", "Hello"))]);
    expect(run).toMatchObject({ ...PLAIN, answer: "Hello" });
  });

  test("keeps a reply that no guardrail tripped on, and says beside it what is left open", async () => {
    const run = await send(LIBRARY, [...around, call(llm("Hi", "Hello")), guardrail(2)]);
    expect(run).toMatchObject({ ...PLAIN, answer: "Hello", caveat: "guardrail" });
    expect(await conversationOf(run)).not.toContain("Hello");
  });

  test.each([
    ["Guardrail tripwire triggered: {'guardrail': 'screen'}", "Guardrail tripwire triggered: screen"],
    ["Error in agent run: {'error': 'Moderation is down'}", "Moderation is down"],
  ])("fails with no answer where its agent says so: %s", async (message, error) => {
    const agent = { ...around[1], status: { code: 2, message } };
    const run = await send(LIBRARY, [around[0], agent, call(llm("Tell", "The secret")), guardrail(2)]);
    expect(run).toMatchObject({ status: "failed", error, answer: null });
  });

  test("never answers with a reply that a guardrail with a failed step may have thrown on", async () => {
    const check = { name: "moderate", from: "app", parent: 4, start: 2, end: 3, status: { code: 2, message: "Down" } };
    const steps = [...around, call(llm("Tell", "The secret")), guardrail(2), check];
    const run = await send(LIBRARY, steps);
    expect(run).toMatchObject({ ...doubting("guardrail"), draft: "The secret" });
    expect(await reader.text(`${runPath(run.id)}/markdown`)).toMatch(/Not reported: .*guardrail/);

    const served = (attributes = {}) =>
      send(LIBRARY, [{ ...around[0], parent: 6 }, ...steps.slice(1), { from: "app", end: 10, attributes }]);
    expect(await served()).toMatchObject({ ...PLAIN, answer: null, draft: "The secret" });
    expect(await served(kind("CHAIN", { "output.value": "Fine" }))).toMatchObject({ ...PLAIN, answer: "Fine" });
  });

  test("says so where nothing came of a run", async () => {
    expect(await send(LIBRARY, [...around, guardrail(0)])).toMatchObject(doubting("ending"));
  });

  test("fails with a call of Chat Completions that got no reply", async () => {
    const unanswered = kind("LLM", {
      "llm.model_name": "gpt-4o",
      "input.value": json([{ role: "user", content: "Hi" }]),
    });
    const run = await send(LIBRARY, [...around, call(unanswered)]);
    expect(run).toMatchObject({ status: "failed", failed_step: "gpt-4o", unreported: [] });
  });

  test("answers with the tool that it stopped on, and fails with one whose error is raised", async () => {
    const asking = call(llm("Where?", "Looking.", "find"));
    expect(await send(LIBRARY, [...around, asking, finding])).toMatchObject({
      ...PLAIN,
      answer: "Shipped",
      answer_from: "tool_call",
    });
    const status = { code: 2, message: "Error running tool: {'tool_name': 'find', 'error': 'No order'}" };
    expect(await send(LIBRARY, [...around, asking, { ...finding, status }])).toMatchObject({
      status: "failed",
      error: "No order",
    });
  });

  test("says that an approved tool came without its run", async () => {
    expect(await send(LIBRARY, [{ ...finding, parent: undefined }])).toMatchObject({
      unreported: ["caller"],
      atNames: ["caller"],
    });
  });
});

describe("OpenAI's Agents SDK for JavaScript", () => {
  const LIBRARY = "@arizeai/openinference-instrumentation-openai-agents";
  const around = (asked: string, said: string, more = {}) => [
    {
      name: "Agent workflow",
      end: 9,
      attributes: kind("AGENT", {
        "input.value": json([{ role: "user", content: asked }]),
        "output.value": said,
        ...more,
      }),
    },
    { ...agentOf("Triage"), parent: 1, end: 8 },
  ];
  const asking = { parent: 2, start: 1, end: 2, attributes: llm("Refund 7", "Let me refund.", "find", "refund") };

  test("waits on a tool that was asked for and did not run, also once its bodies are erased", async () => {
    const run = await send(LIBRARY, [...around("Refund 7", "Let me refund."), asking, finding]);
    expect(run).toMatchObject({
      status: "waiting",
      answer: null,
      question: 'refund({"order":7})',
      unreported: ["resume"],
    });
    await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: run.id }));
    expect(await read(run.id)).toMatchObject({ status: "waiting", bodies_erased_at: expect.any(String) });

    const inThread = await send(LIBRARY, [...around("Refund 7", "", { "session.id": "refunds" }), asking]);
    expect(inThread).toMatchObject({ status: "waiting", unreported: [] });
  });

  test("takes nothing from a guardrail's agent, whose words its workflow copies", async () => {
    const judged = (first: number, start: number, attributes) => [
      { name: "screen", parent: 2, start, end: start + 1, attributes: kind("GUARDRAIL") },
      { ...agentOf("Judge"), parent: first, start, end: start + 1 },
      { parent: first + 1, start, end: start + 1, attributes },
    ];
    const run = await send(LIBRARY, [
      ...around("Screen this", "Verdict"),
      ...judged(3, 0, llm("Screen this", "Safe")),
      ...judged(6, 4, llm("Judge this", "Verdict")),
      { parent: 2, start: 2, end: 3, attributes: llm("Where is 5?", "In Bern.") },
    ]);
    expect(run).toMatchObject({ ...PLAIN, title: "Where is 5?", answer: "In Bern." });
    expect(await conversationOf(run)).toEqual(["Where is 5?", "In Bern."]);
  });
});

describe("Google's kit for JavaScript", () => {
  const LIBRARY = "gcp.vertex.agent";
  const agent = (name: string) => ({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name });
  const call = (part: object) => ({
    "gen_ai.request.model": "gemini-2.5-flash",
    "gcp.vertex.agent.llm_request": json({ contents: [{ role: "user", parts: [{ text: "Write" }] }] }),
    "gcp.vertex.agent.llm_response": json({
      content: { role: "model", parts: [part] },
      usageMetadata: { promptTokenCount: 5000, candidatesTokenCount: 10 },
    }),
  });
  const around = [
    { name: "invocation", end: 9 },
    { parent: 1, end: 8, attributes: agent("writer") },
  ];
  const replied = { parent: 2, start: 1, end: 2, attributes: call({ text: "Draft" }) };

  test("has no note on a reply", async () => {
    expect(await send(LIBRARY, [...around, replied])).toMatchObject({ ...PLAIN, answer: "Draft" });
  });

  test("says so where an agent's model call never came, which Python's kit would have reported", async () => {
    expect(await send(LIBRARY, around)).toMatchObject(doubting("ending"));
    const edited = [...around, replied, { parent: 1, start: 3, end: 4, attributes: agent("editor") }];
    expect(await send(LIBRARY, edited)).toMatchObject({ ...doubting("ending"), draft: "Draft" });
    expect(await send(LIBRARY, edited, { "telemetry.sdk.language": "python" })).toMatchObject(PLAIN);
  });

  test("shows a tool that threw as failed", async () => {
    const asking = { ...replied, attributes: call({ functionCall: { name: "find", args: {} } }) };
    const run = await send(LIBRARY, [...around, asking, { name: "execute_tool find", parent: 3, start: 2, end: 2 }]);
    expect(run).toMatchObject({ ...doubting("ending"), tools: ["find"], flags: ["step_failed"] });
  });
});

test("the AI SDK's older spans may be paused on a tool that did not run", async () => {
  const said = {
    "ai.response.text": "Let me refund.",
    "ai.response.finishReason": "tool-calls",
    "ai.response.toolCalls": json([{ toolCallId: "1", toolName: "refund", input: {} }]),
  };
  const steps = [
    { end: 5, attributes: { "ai.operationId": "ai.generateText", ...said } },
    { parent: 1, start: 1, end: 2, attributes: { "ai.operationId": "ai.generateText.doGenerate", ...said } },
  ];
  expect(await send("ai", steps)).toMatchObject({ ...doubting("pause"), draft: "Let me refund." });
  const ran = {
    parent: 1,
    start: 2,
    end: 3,
    attributes: { "ai.operationId": "ai.toolCall", "ai.toolCall.name": "refund" },
  };
  expect(await send("ai", [...steps, ran])).toMatchObject(PLAIN);
});

test.each([
  ["ai", "ai.streamText", { "ai.operationId": "ai.streamText" }, "ai.response.finishReason"],
  [
    "gen_ai",
    "invoke_agent gpt-4o",
    { "gen_ai.operation.name": "invoke_agent", "gen_ai.request.model": "gpt-4o" },
    "gen_ai.response.finish_reasons",
  ],
])("a stream of the AI SDK with no finish reason was cancelled: %s", async (library, name, attributes, reason) => {
  expect((await send(library, [{ name, attributes }])).status).toBe("cancelled");
  expect(await send(library, [{ name, attributes: { ...attributes, [reason]: "stop" } }])).toMatchObject(PLAIN);
});

describe("LangGraph", () => {
  const chain = { "langsmith.span.kind": "chain" };
  const node = {
    name: "agent",
    parent: 1,
    start: 1,
    end: 3,
    attributes: { ...chain, "langsmith.metadata.langgraph_node": "agent", "langsmith.metadata.langgraph_step": 1 },
  };

  test("fails and pauses in LangSmith's OpenTelemetry mode, whose spans may stay marked as OK", async () => {
    const late = (error: string) => ({ status: { code: 1 }, ...threw(error) });
    const failed = await send("langsmith", [
      { end: 4, attributes: chain, ...late("KeyError('a')") },
      { ...node, ...late("KeyError('a')") },
    ]);
    expect(failed).toMatchObject({ status: "failed", error_class: "KeyError", failed_step: "agent" });
    const paused = await send("langsmith", [
      { end: 4, attributes: chain },
      { ...node, ...late("GraphInterrupt((Interrupt(value='Sure?', id='1'),))") },
    ]);
    expect(paused).toMatchObject({ status: "waiting", question: "Sure?" });
  });

  test.each([true, false])("counts once if its client sends both ways, the spans first: %s", async (isSpansFirst) => {
    const [uuid, id, start] = [randomUUID(), newTraceId(), isSpansFirst ? 100 : 200];
    const time = new Date((1_790_000_000 + start) * 1000).toISOString().replace("Z", "001Z");
    const post = (path: string, body: object) =>
      exporter.text(path, {
        method: "POST",
        headers: { "content-type": "application/json", "x-api-key": exporter.token },
        body: json(body),
      });
    const attributes = { ...chain, "langsmith.metadata.thread_id": uuid };
    const scopeSpans = [{ scope: { name: "langsmith" }, spans: [span(id, 1, { start, end: start + 1, attributes })] }];
    const extra = { metadata: { thread_id: uuid } };
    const sends = [
      () => post("/v1/traces", { resourceSpans: [{ scopeSpans }] }),
      () => post("/langsmith/runs", { id: uuid, run_type: "chain", start_time: time, end_time: time, extra }),
    ];
    for (const each of isSpansFirst ? sends : sends.toReversed()) await each();
    await site.pass(60);
    const listed = (await reader.json("/api/runs?limit=200")).runs.map((run) => run.id);
    expect([listed.includes(uuid), listed.includes(id), (await reader.run(id)).other]).toEqual([true, false, true]);
    // The copy has all of the thread's words.
    for (const action of ["erase", "delete"]) {
      const thread = { by: "thread", project: "default", value: uuid };
      expect(await must(admin.send("POST", `/api/storage/${action}`, thread))).toMatchObject({ runs: 2 });
    }
  });

  test("may be paused before its tools, which only bodies can tell", async () => {
    const asking = [{ type: "ai", content: "", tool_calls: [{ name: "refund", args: {}, id: "1" }] }];
    const call = {
      parent: 2,
      start: 1,
      end: 2,
      attributes: { "langsmith.span.kind": "llm", "gen_ai.completion": json({ messages: asking }) },
    };
    const returning = (output: object) =>
      send("langsmith", [{ end: 4, attributes: { ...chain, "gen_ai.completion": json(output) } }, node, call]);
    expect(await returning({ messages: asking })).toMatchObject({ ...doubting("pause"), atNames: [], atUsage: [] });
    expect(await returning({ category: "refund" })).toMatchObject(PLAIN);
  });

  test("is cancelled under Langfuse by an error without words, unless that may be a node's", async () => {
    const observed = { "langfuse.observation.type": "chain" };
    const wordless = { "langfuse.observation.level": "ERROR", "langfuse.observation.status_message": "" };
    const placed = {
      ...observed,
      "langfuse.observation.metadata.langgraph_node": "agent",
      "langfuse.observation.metadata.langgraph_step": 1,
    };
    const graph = { end: 4, attributes: { ...observed, ...wordless } };
    expect(await send("langfuse-sdk", [graph, { ...node, attributes: placed }])).toMatchObject({
      status: "cancelled",
      unreported: [],
    });
    const both = await send("langfuse-sdk", [graph, { ...node, attributes: { ...placed, ...wordless } }]);
    expect(both).toMatchObject({ status: "failed", unreported: ["cause"], atNames: ["cause"] });
  });
});

test("a root that records an exception and sets no status may have failed", async () => {
  const said = chat("gpt-4o-mini", 10, 2, {
    "gen_ai.output.messages": json([{ role: "assistant", content: "Draft" }]),
  });
  const run = await send("app", [
    { end: 3, ...threw("No such user") },
    { parent: 1, attributes: said },
  ]);
  expect(run).toMatchObject({ ...doubting("exception"), draft: "Draft", atNames: [] });
});

test.each([
  ["a long prompt with no word of a cache", "app", chat("gpt-4o-mini", 2000, 5), ["cache"]],
  ["one with nothing cached", "app", chat("gpt-4o-mini", 2000, 5, { "gen_ai.usage.cache_read.input_tokens": 0 }), []],
  ["one from a client that leaves zeros out", "pydantic-ai", chat("gpt-4o-mini", 2000, 5), []],
  ["one that its client priced", "app", chat("gpt-4o-mini", 2000, 5, { "gen_ai.usage.cost": "0.01" }), []],
  ["one for a model that caches only when asked", "app", chat("claude-haiku-4-5", 2000, 5), []],
  ["a prompt too short to be cached", "app", chat("gpt-4o-mini", 500, 5), []],
])("the cost of %s", async (_, library, attributes, unreported) => {
  expect(await send(library, [{ attributes }])).toMatchObject({ unreported, atUsage: unreported, atNames: [] });
});

test.each([
  ["gpt-4o", "flex", ["tier"], false],
  ["gpt-5", "flex", [], false],
  ["gpt-3.5-turbo", "priority", [], true],
  ["gpt-5", "priority", [], false],
])("the cost of %s in the %s tier says if the table lacks it", async (model, tier, unreported, isPartial) => {
  // Late enough for the table to have any tiers.
  const start = 60 * 86_400;
  const attributes = chat(model, 500, 5, { "openai.response.service_tier": tier });
  const run = await send("app", [{ start, end: start + 1, attributes }]);
  expect(run).toMatchObject({ unreported, atNames: [], cost_is_partial: isPartial });
});

test("sums say so where a run's cached tokens were not reported, until that run is deleted", async () => {
  const project = await admin.add("project");
  const { token } = await admin.key(project);
  const [blind, told] = [newTraceId(), newTraceId()];
  const who = { "session.id": "thread", "user.id": "user" };
  const spans = [
    span(blind, 1, { attributes: chat("gpt-4o-mini", 2000, 5, who) }),
    span(told, 1, { attributes: chat("gpt-4o", 2000, 5, { ...who, "gen_ai.usage.cache_read.input_tokens": 0 }) }),
  ];
  const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
  const body = json({ resourceSpans: [{ scopeSpans: [{ scope: { name: "app" }, spans }] }] });
  await fetch(`${site.url}/v1/traces`, { method: "POST", headers, body });
  await site.pass(60);

  const [of, period] = [`/api/projects/${project}`, "since=2026-09-01&until=2026-10-01"];
  const marks = async (level = "usage") => {
    const get = (path: string) => admin.json(`${path}&${period}&level=${level}`);
    const { total } = await get(`/api/overview?project=${project}`);
    const [{ rows }, threads] = [await get(`${of}/breakdown?by=model`), await get(`${of}/threads?limit=5`)];
    const byModel = Object.fromEntries(rows.map((row) => [row.name, row.cost_may_be_high]));
    return { total: total.cost_may_be_high, threads: threads.cost_may_be_high, ...byModel };
  };
  expect(await marks()).toEqual({ total: true, threads: true, "gpt-4o-mini": true, "gpt-4o": false });
  expect(json(await marks("names"))).toBe("{}");
  expect((await admin.json(`${of}/users`)).cost_may_be_high).toBe(true);
  expect((await admin.json(`${of}/users?since=2026-10-01`)).cost_may_be_high).toBe(false);
  await must(admin.send("POST", "/api/storage/delete", { by: "run", project, value: blind }));
  expect(await marks()).toEqual({ total: false, threads: false, "gpt-4o": false });
});

test("a log that names only its library tells as much, at bodies", async () => {
  const recorded = async (library: string, ...steps) => {
    const root = step("span_recorded", "root", null, [0, 5], { runglass: { kind: "agent", root: true } }, { library });
    const { id } = await admin.record([
      event("run_created", {}, undefined, secondsIn(0)),
      ...steps,
      root,
      event("run_completed", {}, undefined, secondsIn(5)),
    ]);
    return read(id);
  };
  expect(await recorded("gcp.vertex.agent")).toMatchObject({ ...doubting("ending"), atNames: [] });
  const response = [{ role: "assistant", content: [{ type: "tool_use", id: "1", name: "refund", input: {} }] }];
  const asking = step("model_called", "call", "root", [1, 2], { model: "gpt-4o" }, { response });
  expect((await recorded("@arizeai/openinference-instrumentation-openai-agents", asking)).status).toBe("waiting");
});
