// How a run came out, where its client says so in a way of its own. The spans have the shapes that the clients send.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "@/lib/evidence/hash";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import { TO_STALL, type Member } from "../support/site";
import { chat, exportSpans, keyValues, newTraceId, span } from "../support/spans";

type Options = Parameters<typeof span>[2];

let site: LocalSite, reader: Member, exporter: Client;
beforeAll(async () => {
  site = await LocalSite.start();
  [reader, exporter] = [await site.member("bodies"), await site.ingest()];
});
afterAll(() => site.close());

/** Spans are numbered from 1. Each is sent by itself, by default the last first, so that children come before parents. */
async function send(library: string, steps: Options[], { rootFirst = false, resource = {} } = {}) {
  const id = newTraceId();
  const spans = steps.map((options, at) => span(id, at + 1, options));
  for (const each of rootFirst ? spans : spans.toReversed()) {
    const scopeSpans = [{ scope: { name: library }, spans: [each] }];
    const body = JSON.stringify({ resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans }] });
    await exporter.text("/v1/traces", { method: "POST", headers: { "content-type": "application/json" }, body });
  }
  await site.pass(60);
  const { exchanges } = await reader.json(`${runPath(id)}/exchanges`);
  return { ...(await reader.run(id)), exchanges };
}

const json = JSON.stringify;
const event = (name: string, attributes: Record<string, string>) => ({ name, attributes: keyValues(attributes) });
const failed = (message: string) => ({ status: { code: 2, message } });
const threw = (type: string, message: string) => ({
  status: { code: 2 },
  events: [event("exception", { "exception.type": type, "exception.message": message })],
});
const call = (text: string) =>
  chat("gpt-4o-mini", 10, 2, { "gen_ai.output.messages": json([{ role: "assistant", content: text }]) });

const DRAFTED = json({ messages: [{ type: "ai", content: "I will refund it." }] });
const INTERRUPTS = "(Interrupt(value={'question': 'Refund $40?'}, id='d5d1'),)";
const PAUSED = { status: "waiting", answer: null, exchanges: [{ paused: true, question: "Refund $40?" }] };

describe("LangSmith's OpenTelemetry mode", () => {
  const chain = { "langsmith.span.kind": "chain" };
  const wrapped = (error: string) => threw("Exception", `${error}Traceback (most recent call last):\n\n  File "a.py"`);

  test.each([
    [`ValueError("no order '0'")`, { status: "failed", error: "ValueError: no order '0'", error_class: "ValueError" }],
    ["GeneratorExit()", { status: "cancelled" }],
  ])("reads %s out of the exception that wraps it", async (error, expected) => {
    expect(await send("langsmith", [{ attributes: chain, ...wrapped(error) }])).toMatchObject(expected);
  });

  test("waits on an interrupt", async () => {
    const run = await send("langsmith", [
      { end: 3, attributes: { ...chain, "gen_ai.completion": DRAFTED } },
      { parent: 1, start: 1, end: 2, attributes: chain, ...wrapped(`GraphInterrupt(${INTERRUPTS})`) },
    ]);
    expect(run).toMatchObject(PAUSED);
  });
});

describe("Langfuse for Python", () => {
  const observation = (fields: Record<string, string>) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [`langfuse.observation.${key}`, value]));

  test("waits on a graph's interrupt, and names the run for the graph and not a sub-agent", async () => {
    const graph = [
      ...keyValues(observation({ type: "chain", output: DRAFTED })),
      { key: "langfuse.observation.metadata.is_langchain_root", value: { boolValue: true } },
    ];
    const asking = observation({ type: "chain", level: "DEFAULT", status_message: INTERRUPTS });
    const id = newTraceId();
    const spans = [
      { ...span(id, 1, { name: "Refund desk", end: 4 }), attributes: graph },
      span(id, 2, { name: "Sub Agent", parent: 1, start: 1, end: 2, attributes: observation({ type: "agent" }) }),
      span(id, 3, { parent: 1, start: 2, end: 3, attributes: asking }),
    ];
    await exportSpans(exporter, ...spans);
    const run = { ...(await reader.run(id)), ...(await reader.json(`${runPath(id)}/exchanges`)) };
    expect(run).toMatchObject({ ...PAUSED, agent: "Refund desk" });
  });

  test.each([
    ["yes", { status: "completed", answer: "Sent." }],
    [null, { status: "waiting", answer: null }],
  ])("goes on from a pause under one root only if it is answered: %s", async (resume, expected) => {
    const run = await send("langfuse-sdk", [
      { end: 6, attributes: observation({ type: "span", output: json("Sent.") }) },
      { parent: 1, start: 1, end: 2, attributes: observation({ type: "chain", status_message: INTERRUPTS }) },
      { parent: 1, start: 3, end: 4, attributes: observation({ type: "chain", input: json({ resume, goto: [] }) }) },
    ]);
    expect(run).toMatchObject(expected);
  });

  test("does not take a function's last argument for the user's words", async () => {
    const input = json({ args: ["Where is my order?", "bob"], kwargs: {} });
    const run = await send("langfuse-sdk", [
      { end: 2, attributes: observation({ type: "agent", input }) },
      { parent: 1, attributes: observation({ type: "generation", input: json("Where is my order?") }) },
    ]);
    expect(run.title).toBe("Where is my order?");
  });
});

describe("OpenAI's Agents SDK for Python", () => {
  const LIBRARY = "openinference.instrumentation.openai_agents";
  const kind = (name: string) => ({ "openinference.span.kind": name });
  const workflow = { name: "Agent workflow", end: 9, attributes: kind("AGENT") };
  const agent = { name: "Triage", parent: 1, end: 8, attributes: { ...kind("AGENT"), "graph.node.id": "Triage" } };
  const said = { "llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "Draft" };
  const reply = { parent: 2, start: 3, end: 4, attributes: { ...kind("LLM"), ...said } };
  const refusal = {
    parent: 2,
    attributes: { ...kind("LLM"), "llm.model_name": "gpt-4o" },
    ...failed(`Error getting response: {'error': "Error code: 429 - {'error': {'message': 'Slow down'}}"}`),
  };
  const tripped = { ...agent, ...failed("Guardrail tripwire triggered: {'guardrail': 'no_secret'}") };

  test.each([true, false])("fails with its last model call, the root sent first: %s", async (rootFirst) => {
    const run = await send(LIBRARY, [workflow, agent, reply, { ...refusal, start: 5, end: 6 }], { rootFirst });
    expect(run).toMatchObject({ status: "failed", error: "Error code: 429 - Slow down", failed_step: "gpt-4o" });
  });

  test("does not fail with a call that was tried again", async () => {
    const run = await send(LIBRARY, [workflow, agent, refusal, reply]);
    expect(run).toMatchObject({ status: "completed", answer: "Draft" });
  });

  test("never answers with a blocked reply, even under a request that went well", async () => {
    const error = "Guardrail tripwire triggered: no_secret";
    expect(await send(LIBRARY, [workflow, tripped, reply])).toMatchObject({ status: "failed", error, answer: null });
    const served = await send(LIBRARY, [{ ...workflow, parent: 4 }, tripped, reply, { name: "POST /chat", end: 10 }]);
    expect(served).toMatchObject({ status: "completed", answer: null });
  });

  const prompted = (text: string) => ({ ...reply.attributes, "input.value": json([{ role: "user", content: text }]) });
  /** Spans 3 and 4: a guardrail, and the agent that it runs. */
  const guardrail = (start: number, end: number) => [
    { name: "screen", parent: 2, start, end, attributes: kind("CHAIN") },
    { name: "Judge", parent: 3, start, end, attributes: { ...kind("AGENT"), "graph.node.id": "Judge" } },
  ];

  test.each([true, false])("is not titled by a guardrail's prompt, the root sent first: %s", async (rootFirst) => {
    const screened = { parent: 4, start: 1, end: 2, attributes: prompted("Screen this") };
    const steps = [workflow, agent, ...guardrail(1, 2), screened, { ...reply, attributes: prompted("Where is 5?") }];
    const run = await send(LIBRARY, steps, { rootFirst });
    expect(run.title).toBe("Where is 5?");
    expect(json(run.exchanges)).toContain("Where is 5?");
    expect(json(run.exchanges)).not.toContain("Screen this");
  });

  test.each([true, false])("does not fail with a guardrail's own call, the root sent first: %s", async (rootFirst) => {
    const refused = { ...refusal, parent: 4, start: 5, end: 6 };
    const run = await send(LIBRARY, [workflow, agent, ...guardrail(5, 6), refused, reply], { rootFirst });
    expect(run).toMatchObject({ status: "completed", answer: null, flags: ["step_failed"] });
    expect((await send(LIBRARY, [workflow, agent, ...guardrail(5, 6), refused], { rootFirst })).status).toBe("failed");
  });

  test("waits on a tool that needs approval", async () => {
    const output = "FunctionToolResult(tool=FunctionTool(name='refund'), output=None, run_item=ToolApprovalItem(a=1))";
    const attributes = { ...kind("TOOL"), "input.value": '{"order": 7}', "output.value": output };
    const tool = { name: "refund", parent: 2, start: 5, end: 6, attributes };
    const run = await send(LIBRARY, [workflow, agent, reply, tool]);
    expect(run).toMatchObject({ ...PAUSED, exchanges: [{ question: 'refund({"order":7})' }] });
  });
});

describe("Strands", () => {
  const LIBRARY = "strands.telemetry.tracer";
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Triage" };
  const printed = "[{'id': 'v1:tool_call:1', 'name': 'ok', 'reason': 'Refund $40?', 'response': None}]";
  const message = { role: "assistant", parts: [{ type: "text", content: printed }], finish_reason: "interrupt" };

  test.each([
    event("gen_ai.choice", { message: printed, finish_reason: "interrupt" }),
    event("gen_ai.client.inference.operation.details", { "gen_ai.output.messages": json([message]) }),
  ])("waits on an interrupt in $name", async (choice) => {
    const resource = { "service.name": "strands-agents", "service.version": "1.40.0" };
    const run = await send(LIBRARY, [{ attributes, events: [choice] }], { resource });
    expect(run).toMatchObject({ ...PAUSED, release: null });
  });

  test("blames the model call for an error that the agent wraps", async () => {
    const cycle = { "gen_ai.operation.name": "execute_event_loop_cycle" };
    const throttled = threw("strands.types.exceptions.ModelThrottledException", "Slow down");
    const steps: Options[] = [
      { end: 6, attributes, ...threw("strands.types.exceptions.EventLoopException", "Slow down") },
      { name: "cycle", parent: 1, start: 1, end: 5, attributes: cycle, ...throttled },
      { parent: 2, start: 1, end: 2, attributes: { "gen_ai.tool.name": "find" }, ...threw("ValueError", "No order") },
    ];
    const refused = { parent: 2, start: 3, end: 4, attributes: call(""), ...throttled };
    const error_class = "ModelThrottledException";
    expect(await send(LIBRARY, [...steps, refused])).toMatchObject({ failed_step: "gpt-4o-mini", error_class });
    expect(await send(LIBRARY, steps)).toMatchObject({ failed_step: "cycle", error_class });
  });

  test("does not title a resumed run with the session's first message", async () => {
    const events = [
      event("gen_ai.user.message", { content: json([{ text: "Hello" }]) }),
      event("gen_ai.assistant.message", { content: json([{ text: "Hi" }]) }),
      event("gen_ai.user.message", { content: json([{ text: "Refund 7" }]) }),
      event("gen_ai.assistant.message", {
        content: json([{ toolUse: { toolUseId: "1", name: "refund", input: {} } }]),
      }),
    ];
    const run = await send(LIBRARY, [
      { end: 3, attributes },
      { parent: 1, attributes: { "gen_ai.operation.name": "execute_event_loop_cycle" }, events },
      { parent: 1, start: 1, end: 2, attributes: call("Refunded."), events },
    ]);
    expect(run.title).toBe("Refund 7");
  });
});

describe("Mastra", () => {
  const LIBRARY = "@mastra/otel-exporter";
  const step = (type: string, operation: string, fields: Record<string, string> = {}) => ({
    "mastra.span.type": type,
    "gen_ai.operation.name": operation,
    ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [`mastra.${type}.${key}`, value])),
  });
  const agent = (input: string, output: object) => step("agent_run", "invoke_agent", { input, output: json(output) });
  const suspended = { attributes: agent("Refund 7", { status: "suspended", toolName: "refund", toolCallId: "1" }) };

  test("fails when a guardrail blocks the reply", async () => {
    const run = await send(LIBRARY, [
      { end: 3, attributes: agent("Tell me", { text: "The secret is 9" }) },
      { parent: 1, start: 1, end: 2, attributes: step("processor_run", "processor_run"), ...threw("Error", "Blocked") },
    ]);
    expect(run).toMatchObject({ status: "failed", error: "Error: Blocked", answer: null });
  });

  test("waits on an approval, and then goes on in the same trace with each call counted once", async () => {
    expect(await send(LIBRARY, [suspended])).toMatchObject({ ...PAUSED, exchanges: [{ question: "refund()" }] });
    const resumed = { "mastra.metadata.resumedFromSpanId": "1".padStart(16, "0") };
    const inference = { ...call("Words"), "mastra.span.type": "model_inference" };
    const made = { ...inference, "gen_ai.input.messages": json([{ role: "user", content: "Refund 7" }]) };
    const replied = agent(json({ approved: true }), { text: "Refunded." });
    const run = await send(LIBRARY, [
      suspended,
      { parent: 1, attributes: made },
      { parent: 1, start: 5, end: 8, attributes: { ...replied, ...resumed } },
      { parent: 3, start: 5, end: 6, attributes: { ...inference, ...resumed } },
      { parent: 3, start: 6, end: 7, attributes: { ...made, ...resumed } },
    ]);
    expect(run).toMatchObject({ status: "completed", title: "Refund 7", answer: "Refunded.", input_tokens: 20 });
    expect(run.exchanges).toMatchObject([{ paused: true }, { resumed: true }]);
  });

  test("two runs differ in a tool's own times, and not in Mastra's ids and stamps", async () => {
    const stamped = (stamp: number, createdAt: number) => {
      const result = { text: "Yes", createdAt, subAgentThreadId: `t${stamp}`, subAgentResourceId: `r${stamp}` };
      const parts = [{ type: "tool-invocation", toolInvocation: { result }, createdAt: stamp, updatedAt: stamp }];
      const content = { format: 2, parts, metadata: { traceId: `trace${stamp}` } };
      const input = json({ messages: [{ id: `m${stamp}`, role: "assistant", content, createdAt: stamp }] });
      const attributes = step("processor_run", "processor_run", { input });
      return send(LIBRARY, [{ attributes, ...threw("Error", "Blocked") }]);
    };
    const first = await stamped(1, 5);
    const beside = async ({ id }: { id: string }) =>
      (await reader.json(`/api/compare?left=default/${first.id}&right=default/${id}`)).pairs;
    expect(await beside(await stamped(2, 5))).toMatchObject([{ differences: [] }]);
    expect(await beside(await stamped(2, 6))).toMatchObject([{ differences: ["input"] }]);
  });

  test("does not take Mastra's version for the program's release", async () => {
    const resource = { "telemetry.sdk.name": LIBRARY, "service.version": "1.85.0" };
    const attributes = agent("Hi", { text: "Hello" });
    expect((await send(LIBRARY, [{ attributes }], { resource })).release).toBeNull();
    const released = { attributes: { ...attributes, "mastra.metadata.release": "v7" } };
    expect((await send(LIBRARY, [released], { resource })).release).toBe("v7");
  });

  test("names a run for its workflow, which can wait too", async () => {
    const attributes = step("workflow_run", "invoke_workflow", { status: "suspended" });
    const run = await send(LIBRARY, [
      { name: "invoke_workflow mail flow", end: 2, attributes },
      { parent: 1, attributes: { ...agent("Write", { text: "Draft" }), "gen_ai.agent.name": "Writer" } },
    ]);
    expect(run).toMatchObject({ status: "waiting", agent: "mail flow", answer: null });
  });

  const flow = (fields = {}) => ({
    name: "invoke_workflow digest",
    end: 9,
    attributes: step("workflow_run", "invoke_workflow", fields),
  });
  const inner = (type: string, name: string, fields = {}) => ({ name, attributes: step(type, type, fields) });

  test("is cancelled, with no answer, when the program stops an agent or a workflow", async () => {
    const aborted = { attributes: agent("Hi", { status: "aborted", reason: "abort" }) };
    for (const root of [aborted, flow({ status: "canceled" })]) {
      expect(await send(LIBRARY, [root])).toMatchObject({ status: "cancelled", answer: null, problem: null });
    }
  });

  test.each([
    [{ error: true, message: "Tool input validation failed", validationErrors: { errors: [] } }, ["step_failed"]],
    [{ error: true, message: "The last entry of the log" }, []],
  ])("flags a tool that returns %j as %j", async (result, flags) => {
    const attributes = {
      ...step("tool_call", "execute_tool"),
      "gen_ai.tool.name": "lookup",
      "gen_ai.tool.call.result": json(result),
    };
    const run = await send(LIBRARY, [
      { end: 2, attributes: agent("Hi", { text: "Sorry" }) },
      { parent: 1, attributes },
    ]);
    expect(run).toMatchObject({ status: "completed", answer: "Sorry", flags });
  });

  test.each([
    [0, ["empty_retrieval"]],
    [2, []],
  ])("flags a vector query that found %i as %j", async (returned, flags) => {
    const query = inner("rag_vector_operation", "rag_vector_operation docs", {
      input: json({ topK: 3 }),
      output: json({ returned }),
    });
    const run = await send(LIBRARY, [
      { end: 2, attributes: agent("Hi", { text: "Hello" }) },
      { parent: 1, ...query },
    ]);
    expect(run.flags).toEqual(flags);
  });

  test("takes memory's resource for the end user, and not a sub-agent's, unless the program names one", async () => {
    const owned = (id: string) => ({ ...agent("Hi", { text: "Hello" }), "mastra.metadata.resourceId": id });
    const helper = { parent: 1, start: 1, end: 2, attributes: owned("eve-helper") };
    expect((await send(LIBRARY, [{ end: 3, attributes: owned("eve") }, helper])).user).toBe("eve");
    const named = { ...owned("acme"), "mastra.metadata.userId": "ann" };
    expect((await send(LIBRARY, [{ attributes: named }])).user).toBe("ann");
  });

  test("tells a workflow's problems apart by their steps, and draws its branches, at names", async () => {
    const viewer = await site.member("names");
    const thrown = threw("Error", "No order 7");
    const run = await send(LIBRARY, [
      { ...flow(), ...thrown },
      { parent: 1, end: 3, ...inner("workflow_parallel", "parallel 2 branches") },
      { parent: 2, start: 1, end: 2, ...inner("workflow_step", "workflow_step fetch orders") },
      { parent: 2, start: 1, end: 2, ...inner("workflow_step", "workflow_step fetch-mail") },
      { parent: 1, start: 4, end: 5, ...inner("workflow_step", "workflow_step Issue Refund"), ...thrown },
    ]);
    expect(await viewer.run(run.id)).toMatchObject({ status: "failed", failed_step: "Issue Refund" });
    const { edges } = await viewer.json(`/api/overview/graph?project=default&problem=${run.problem}`);
    expect(edges.map(({ from, to }) => `${from} > ${to}`).sort()).toEqual([
      "run:digest > step:fetch orders",
      "run:digest > step:fetch-mail",
      "step:fetch orders > step:Issue Refund",
      "step:fetch-mail > step:Issue Refund",
    ]);
  });
});

describe("OpenLLMetry for JavaScript", () => {
  const LIBRARY = "@traceloop/node-server-sdk";
  const entity = (kind: string, name: string, more = {}) => ({
    name: `${name}.${kind}`,
    attributes: {
      "traceloop.span.kind": kind,
      "traceloop.entity.name": name,
      "traceloop.workflow.name": name,
      ...more,
    },
  });

  test("keeps the thread's id, for which it names a conversation's workflow, from names", async () => {
    const thread = { "gen_ai.conversation.id": "maria-divorce" };
    const run = await send(LIBRARY, [
      { end: 3, ...entity("workflow", "conversation.maria-divorce", thread) },
      { parent: 1, start: 1, end: 2, ...entity("agent", "Help Desk", thread) },
    ]);
    expect(run).toMatchObject({ status: "completed", agent: "Help Desk", thread_id: "maria-divorce" });
    const replay = await (await site.member("names")).text(`${runPath(run.id)}/replay`);
    expect(replay).toContain("Help Desk");
    expect(replay).not.toContain("maria");
  });

  test("does not call a run completed whose workflow threw, and so was never sent", async () => {
    const inside = { ...call("Let me look"), "traceloop.workflow.name": "Help Desk" };
    const left = await send(LIBRARY, [{ parent: 9, attributes: inside }]);
    const called = await send(LIBRARY, [{ parent: 9, ...entity("workflow", "Help Desk") }]);
    await site.pass(TO_STALL);
    expect((await reader.run(left.id)).status).toBe("stalled");
    expect((await reader.run(called.id)).status).toBe("completed");
  });

  test("names a run for its workflow, though an agent in it began and ended in the same milliseconds", async () => {
    const steps = [
      { ...entity("workflow", "triage"), endTimeUnixNano: "1790000001000900000" },
      { parent: 1, ...entity("agent", "Help Desk"), endTimeUnixNano: "1790000001000050000" },
    ];
    for (const rootFirst of [false, true]) expect((await send(LIBRARY, steps, { rootFirst })).agent).toBe("triage");
  });
});

describe.each([
  [6, "ai"],
  [7, "gen_ai"],
])("a stream of AI SDK %i", (version, library) => {
  const said = (text: string) => json([{ role: "assistant", content: text }]);
  /** The attributes of a span that ended for this reason, if it did. One that is whole has tokens. */
  function ended(role: "agent" | "call", reason?: string, text?: string) {
    const [legacy, operation] =
      role === "agent" ? ["ai.streamText", "invoke_agent"] : ["ai.streamText.doStream", "chat"];
    const named = version === 6 ? { "ai.operationId": legacy } : { "gen_ai.operation.name": operation };
    const finish =
      version === 6 ? { "ai.response.finishReason": reason } : { "gen_ai.response.finish_reasons": [reason] };
    const words = version === 6 ? { "ai.response.text": text } : { "gen_ai.output.messages": said(text) };
    return {
      ...named,
      "gen_ai.request.model": "gpt-4o-mini",
      ...(reason && finish),
      ...(text !== undefined && { ...words, "gen_ai.usage.input_tokens": 10 }),
    };
  }
  const agent = (attributes: object) => ({ name: "invoke_agent support", end: 9, attributes: { ...attributes } });
  const tool = version === 6 ? { "ai.operationId": "ai.toolCall" } : { "gen_ai.operation.name": "execute_tool" };
  const ROUND = [
    { parent: 1, attributes: ended("call", "tool-calls", "Looking.") },
    { parent: 1, start: 1, end: 2, attributes: tool, ...threw("Error", "Station down") },
  ];
  const next = (attributes: object) => ({ parent: 1, start: 3, end: 4, attributes: { ...attributes } });
  const brokenOff = agent(
    version === 6 ? { ...ended("agent", "other"), "ai.response.toolCalls": "[]" } : ended("agent", "tool-calls"),
  );
  /** OpenInference's processor gives the tool's error to the root, and in version 2 to every later span. */
  const processed = (steps: Options[]) =>
    steps.map((step) => ({
      ...(step.end !== undefined && step.end > 2 && failed("Station down")),
      ...step,
      attributes: { ...step.attributes, "openinference.span.kind": "CHAIN" },
    }));

  describe.each([
    ["by itself", (steps: Options[]) => steps],
    ["through OpenInference", processed],
  ])("%s", (_, through) => {
    test("that gets over a tool's error has completed, and only the tool has failed", async () => {
      const steps = [agent(ended("agent", "stop", "Sorry.")), ...ROUND, next(ended("call", "stop", "Sorry."))];
      const run = await send(library, through(steps));
      expect(run).toMatchObject({ status: "completed", answer: "Sorry.", flags: ["step_failed"], problem: null });
      const outline = await reader.json(`${runPath(run.id)}/outline`);
      expect(outline.steps.filter(({ status }) => status === "failed")).toMatchObject([{ kind: "tool" }]);
    });

    test.each([true, false])("fails with its second call, the root sent first: %s", async (rootFirst) => {
      const refused = { ...next(ended("call")), ...threw("AI_APICallError", "Slow down") };
      const run = await send(library, through([brokenOff, ...ROUND, refused]), { rootFirst });
      expect(run).not.toHaveProperty("unreported");
      expect(run).toMatchObject({
        status: "failed",
        error: "AI_APICallError: Slow down",
        failed_step: "gpt-4o-mini",
      });
    });

    test("that is aborted after a round of tools is cancelled", async () => {
      const root = version === 6 ? brokenOff : agent(ended("agent"));
      expect(await send(library, through([root, ...ROUND]))).toMatchObject({ status: "cancelled", problem: null });
    });

    test("fails with an error in the middle of a reply, and not in the tool's words", async () => {
      const steps = [agent(ended("agent", "error", "It is")), ...ROUND, next(ended("call", "error", "It is"))];
      // Only version 7 says so by their status.
      const marked = steps.map((step) =>
        version === 7 && "end" in step && step.end > 2 ? { ...failed(""), ...step } : step,
      );
      const run = await send(library, through(marked));
      expect(run).toMatchObject({ status: "failed", failed_step: "gpt-4o-mini" });
      expect(run.error).not.toContain("Station");
    });
  });

  test("that stops on a tool which got over its own stream's error has completed", async () => {
    const refused = { parent: 3, start: 3, end: 4, attributes: ended("call"), ...threw("AI_APICallError", "No") };
    const steps = [agent(ended("agent", "tool-calls")), ROUND[0], { parent: 1, start: 2, end: 5, attributes: tool }];
    expect(await send(library, [...steps, refused])).toMatchObject({ status: "completed", problem: null });
  });

  test("fails with its second call, though a tool of it ran a graph", async () => {
    const metadata = json({ langgraph_node: "look", langgraph_step: 1 });
    const attributes = { "openinference.span.kind": "CHAIN", metadata };
    const node = { name: "look", parent: 3, start: 1, end: 2, attributes };
    const refused = { ...next(ended("call")), ...threw("AI_APICallError", "Slow down") };
    const run = await send(library, [brokenOff, ...ROUND, node, refused]);
    expect(run).toMatchObject({ status: "failed", error: "AI_APICallError: Slow down" });
  });

  test("keeps its answer under a request in which a later call fails", async () => {
    const run = await send(library, [
      { name: "POST /chat", end: 10 },
      { ...agent(ended("agent", "stop", "Rain.")), parent: 1, end: 2 },
      { parent: 2, attributes: ended("call", "stop", "Rain.") },
      { ...next(ended("call")), ...threw("AI_APICallError", "Slow down") },
    ]);
    expect(run).toMatchObject({ status: "completed", answer: "Rain." });
  });
});

describe("OpenAI's Agents SDK for JavaScript", () => {
  const LIBRARY = "@arizeai/openinference-instrumentation-openai-agents";
  const kind = (name: string, more = {}) => ({ "openinference.span.kind": name, ...more });
  const agent = (name: string) => ({ name, attributes: kind("AGENT", { "graph.node.id": name }) });
  const said = { "llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "Draft" };
  const workflow = { name: "Agent workflow", end: 9, attributes: kind("AGENT") };
  const main = { ...agent("Triage"), parent: 1, end: 8 };
  const turn = { name: "turn", parent: 2, end: 7, attributes: kind("CHAIN") };
  const reply = { parent: 3, attributes: kind("LLM", said) };
  const tool = { name: "ask", parent: 3, start: 2, end: 6, attributes: kind("TOOL", { "output.value": "Rain" }) };
  const tooMany = { ...threw("Error", "Max turns exceeded"), ...failed('Max turns exceeded: {"max_turns":1}') };

  test.each<[string, Options[]]>([
    ["the limit on turns", [workflow, { ...main, ...tooMany }, turn, reply, tool]],
    ["that limit, with no task's span", [{ ...workflow, ...tooMany }, { ...main, ...tooMany }, turn, reply, tool]],
    ["a reply of the wrong type", [workflow, main, { ...turn, ...failed("Invalid output type: no: {}") }, reply]],
  ])("completes where a handler takes over from %s, with no answer since none is sent", async (_, steps) => {
    const run = await send(LIBRARY, steps);
    expect(run).toMatchObject({ status: "completed", answer: null, flags: ["step_failed"], problem: null });
    expect(run).not.toHaveProperty("unreported");
  });

  test("has a tool that was turned down as cancelled, and no flag for it", async () => {
    const refusal = failed('Not today: {"error":"Tool execution for call_1 was manually rejected by user."}');
    const steps = [workflow, main, turn, { ...tool, end: 3, ...refusal }, { ...reply, start: 4, end: 5 }];
    expect(await send(LIBRARY, steps)).toMatchObject({ status: "completed", answer: "Draft", flags: [] });
  });

  test.each([true, false])("stops on a tool that got over its own agent's error, root first: %s", async (rootFirst) => {
    const helper = { ...agent("Helper"), parent: 5, start: 3, end: 4, ...failed('Error in agent run: {"error":"No"}') };
    const run = await send(LIBRARY, [workflow, main, turn, reply, tool, helper], { rootFirst });
    expect(run).toMatchObject({ status: "completed", answer: "Rain", flags: ["step_failed"] });
  });
});

test("a turn of Codex is cancelled by a tool that was aborted inside another", async () => {
  const target = "codex_core::tools";
  const result = event("result", { "event.name": "codex.tool_result", tool_name: "exec", success: "true" });
  const run = await send("codex", [
    { name: "session_task.turn", end: 9, attributes: { target } },
    { parent: 1, start: 1, end: 8, attributes: { target }, events: [result] },
    { parent: 2, start: 2, end: 7, attributes: { target, tool_name: "shell", aborted: "true" } },
  ]);
  expect(run.status).toBe("cancelled");
});

describe("a turn of Codex", () => {
  const attributes = { target: "codex_core::session::turn" };
  const counts = { ...attributes, "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 5 };
  const ANSWERED: Options[] = [
    { name: "session_task.turn", end: 9, attributes: { ...attributes, model: "gpt-5" } },
    { name: "receiving_stream", parent: 1, start: 1, end: 3, attributes },
    { name: "handle_responses", parent: 2, start: 2, end: 3, attributes: counts },
  ];
  const later = (name: string): Options => ({ name, parent: 1, start: 4, end: 8, attributes });

  test.each<[string, Options[], boolean]>([
    ["has all its counts", [], false],
    ["compacted its history", [later("codex.compaction")], true],
    ["lost a stream", [later("receiving_stream")], true],
  ])("that %s says whether its cost is all", async (_, more, cost_is_partial) => {
    for (const rootFirst of [true, false]) {
      const run = await send("codex", [...ANSWERED, ...more], { rootFirst });
      expect(run).toMatchObject({ status: "completed", input_tokens: 100, cost_is_partial });
    }
  });

  test("fails with the request for its compaction", async () => {
    const refusal = { "event.name": "codex.api_request", endpoint: "/responses", "error.message": "http 400" };
    const request = { ...later("request"), end: 5, events: [event("request", refusal)] };
    const run = await send("codex", [...ANSWERED, request, later("codex.compaction")]);
    expect(run).toMatchObject({ status: "failed", error: "http 400" });
  });
});

test.each([
  ["inside its stream, whose call never arrives", failed(""), true],
  ["with a refused request", threw("AI_APICallError", "Bad request"), false],
])("a step of AI SDK 7 that fails %s", async (_, ending, cost_is_partial) => {
  const step = { "gen_ai.operation.name": "agent_step" };
  const run = await send("gen_ai", [
    { end: 9, attributes: { "gen_ai.operation.name": "invoke_agent" }, ...ending },
    { parent: 1, start: 1, end: 3, attributes: step },
    { parent: 2, start: 1, end: 2, attributes: chat("gpt-4o-mini", 10, 2) },
    { parent: 1, start: 4, end: 5, attributes: step, ...ending },
  ]);
  expect(run).toMatchObject({ status: "failed", input_tokens: 10, cost_is_partial });
});

describe("a tool call that the AI SDK refuses", () => {
  const history = (name: string, result: object) =>
    json([
      { role: "assistant", content: [{ type: "tool-call", toolCallId: "c1", toolName: name, input: { order: 7 } }] },
      { role: "tool", content: [{ type: "tool-result", toolCallId: "c1", ...result }] },
    ]);
  const stepsOf = async ({ id }, level = "bodies") =>
    (await reader.json(`${runPath(id)}/outline?level=${level}`)).steps;

  test.each([
    ["error-text", ["step_failed"]],
    ["text", []],
  ])("is a failed step in version 6 only if the model is told so as %s", async (type, flags) => {
    const told = history("refund", { output: { type, value: "Invalid input for tool refund: no amount" } });
    const run = await send("ai", [
      { end: 9, attributes: { "ai.operationId": "ai.generateText", "ai.response.text": "Sorry." } },
      { parent: 1, attributes: { "ai.operationId": "ai.generateText.doGenerate", "ai.prompt.messages": told } },
    ]);
    expect(run).toMatchObject({ status: "completed", answer: "Sorry.", flags });
  });

  test.each([
    ["AI_InvalidToolInputError: Invalid input for tool vault_code: no amount", true],
    ["AI_NoSuchToolError: Model tried to call unavailable tool 'vault_code'.", false],
  ])("is one step in version 7, and is named only after a tool that exists: %s", async (response, isNamed) => {
    const told = history("vault_code", { response });
    const run = await send("gen_ai", [
      { end: 9, attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.output.messages": told } },
      { parent: 1, attributes: chat("gpt-4o-mini", 10, 2, { "gen_ai.input.messages": told }) },
    ]);
    expect(run.flags).toEqual(["step_failed"]);
    expect((await stepsOf(run)).filter(({ kind }) => kind === "tool")).toMatchObject([
      { status: "failed", duration_ms: null },
    ]);
    expect(json(await stepsOf(run))).toContain("vault_code");
    expect(json(await stepsOf(run, "usage")).includes("vault_code")).toBe(isNamed);
  });

  test("has an id that confirms no guess at its error", async () => {
    const told = history("refund", { response: "AI_InvalidToolInputError: Invalid input for tool refund: 7" });
    const run = await send("gen_ai", [{ attributes: chat("gpt-4o-mini", 10, 2, { "gen_ai.input.messages": told }) }]);
    const { id } = (await stepsOf(run, "names")).find(({ kind }) => kind === "tool");
    expect(id).toBe(sha256(`${run.id} c1`).slice(0, 16));
  });
});

test.each([
  ["a tool that it had used before", ["find", "find"], {}, ["empty_answer"]],
  ["such a tool, and returns its result", ["find", "find"], { "gen_ai.output.messages": json("Found.") }, []],
  ["the first call of a tool", ["find", "submit"], {}, []],
])("an agent that stops on %s", async (_, tools, returned, flags) => {
  const asking = chat("gpt-4o-mini", 10, 2, {
    "gen_ai.input.messages": json([{ role: "tool", parts: [{ type: "tool_call_response", response: "Nothing." }] }]),
    "gen_ai.response.finish_reasons": ["tool-calls"],
  });
  const run = await send("gen_ai", [
    { end: 9, attributes: { "gen_ai.operation.name": "invoke_agent", ...returned } },
    ...tools.flatMap((name, at) => [
      { parent: 1, start: 4 * at + 1, end: 4 * at + 2, attributes: asking },
      { parent: 1, start: 4 * at + 3, end: 4 * at + 4, attributes: { "gen_ai.tool.name": name } },
    ]),
  ]);
  expect(run).toMatchObject({ status: "completed", flags });
});

describe("AI SDK 7", () => {
  const request = { type: "tool_approval_request", approval_id: "a1", tool_call_id: "c1" };
  const response = { type: "tool_approval_response", approval_id: "a1", approved: false, reason: "Too much" };
  const asked = [{ type: "tool_call", id: "c1", name: "refund", arguments: { order: 7 } }, request];
  const agent = (input: object[], parts: object[]) => ({
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.input.messages": json([{ role: "user", parts: [{ type: "text", content: "Refund 7" }] }, ...input]),
      "gen_ai.output.messages": json([{ role: "assistant", parts }]),
    },
  });

  test("waits on a tool that needs approval, unless the program decided on the spot", async () => {
    const run = await send("gen_ai", [agent([], asked)]);
    expect(run).toMatchObject({ ...PAUSED, exchanges: [{ question: 'refund({"order":7})' }] });
    expect((await send("gen_ai", [agent([], [...asked, response])])).status).toBe("completed");
  });

  test("gives the decision that a run goes on with", async () => {
    const history = [
      { role: "assistant", parts: asked },
      { role: "tool", parts: [response] },
    ];
    const run = await send("gen_ai", [agent(history, [{ type: "text", content: "No refund." }])]);
    expect(run).toMatchObject({ status: "completed", exchanges: [{ resumed: true, decision: "Denied: Too much" }] });
  });
});

describe("PydanticAI", () => {
  const agent = (result: string) => ({ name: "agent run", end: 3, attributes: { final_result: result } });

  test.each(['{"city":"Oslo","temp":3}', "42"])("answers with the typed result %s", async (result) => {
    const asked = json([{ role: "assistant", parts: [{ type: "tool_call", name: "final_result", arguments: {} }] }]);
    const attributes = chat("gpt-4o-mini", 10, 2, { "gen_ai.output.messages": asked });
    expect((await send("pydantic-ai", [agent(result), { parent: 1, attributes }])).answer).toBe(result);
  });

  test("has no answer where the result holds a blank one", async () => {
    expect((await send("pydantic-ai", [agent('{"answer":""}')])).answer).toBeNull();
  });

  test("does not blame a handled tool error for a usage limit", async () => {
    const run = await send("pydantic-ai", [
      { name: "agent run", end: 3, ...threw("pydantic_ai.exceptions.UsageLimitExceeded", "Over the limit") },
      { parent: 1, attributes: { "gen_ai.tool.name": "find" }, ...threw("ToolRetryError", "No such order") },
    ]);
    expect(run).toMatchObject({ failed_step: "agent run", error_class: "UsageLimitExceeded" });
  });

  test("gives a provider's refusal without its printed body", async () => {
    const refusal = threw("ModelHTTPError", "status_code: 429, model_name: gpt-4o, body: {'message': 'Slow down'}");
    const run = await send("pydantic-ai", [{ name: "agent run", ...refusal }]);
    expect(run.error).toBe("ModelHTTPError: status_code: 429, model_name: gpt-4o - Slow down");
  });

  test("two pauses differ in nothing but the id of the call", async () => {
    const paused = (id: string) => agent(json({ calls: [], approvals: [{ tool_name: "refund", tool_call_id: id }] }));
    const [left, right] = [await send("pydantic-ai", [paused("a")]), await send("pydantic-ai", [paused("b")])];
    const { pairs } = await reader.json(`/api/compare?left=default/${left.id}&right=default/${right.id}`);
    expect(pairs).toMatchObject([{ differences: [] }]);
  });
});

test("a LangChain agent answers with its structured response", async () => {
  const messages = [{ type: "tool", content: "Returning structured response", tool_call_id: "1" }];
  const output = json({ messages, structured_response: { city: "Oslo" } });
  const run = await send("langsmith", [
    { attributes: { "langsmith.span.kind": "chain", "gen_ai.completion": output } },
  ]);
  expect(run.answer).toBe('{"city":"Oslo"}');
});

test("of two agents that begin in the same millisecond, the outer one names the run", async () => {
  const agent = (name: string) => ({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name });
  const run = await send("gcp.vertex.agent", [
    { end: 2, attributes: agent("pipeline") },
    { parent: 1, attributes: agent("writer") },
  ]);
  expect(run.agent).toBe("pipeline");
});

describe("errors in JavaScript", () => {
  const recorded = (type: string, message: string, name = type) => ({
    status: { code: 2, message },
    events: [
      event("exception", {
        "exception.type": type,
        "exception.message": message,
        "exception.stacktrace": `${name}: ${message}\n    at run (file:///app.js:1:1)`,
      }),
    ],
  });
  const refused = (type: string) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o-mini",
    "error.type": type,
  });

  test.each<[string, Options]>([
    ["a provider's client", { attributes: refused("APIUserAbortError"), ...failed("Request was aborted.") }],
    ["a span around that client", recorded("Error", "Request was aborted.")],
    ["a DOMException's code", recorded("20", "This operation was aborted", "AbortError")],
    ["a DOMException", { attributes: { "error.type": "DOMException" }, ...failed("AbortError: It was aborted") }],
  ])("an abort, as told by %s, cancels the run", async (_, root) => {
    const run = await send("app", [{ attributes: call("Hello"), ...root }]);
    expect(run).toMatchObject({ status: "cancelled", problem: null });
  });

  test("a signal that timed out fails the run, under its name and not its code", async () => {
    const run = await send("app", [{ attributes: call("Hello"), ...recorded("23", "Too late", "TimeoutError") }]);
    expect(run).toMatchObject({ status: "failed", error: "TimeoutError: Too late", error_class: "TimeoutError" });
  });

  test.each([
    ["only names its class", failed("429 Slow down")],
    ["also records it as an Error", recorded("Error", "429 Slow down")],
  ])("a provider's refusal is the problem of a call that %s", async (_, failure) => {
    const viewer = await site.member("names");
    const run = await send("app", [
      { name: "handle", end: 2, ...recorded("Error", "429 Slow down") },
      { parent: 1, attributes: refused("RateLimitError"), ...failure },
    ]);
    expect(await viewer.run(run.id)).toMatchObject({ failed_step: "gpt-4o-mini", error_class: "RateLimitError" });
  });

  test("a refusal that a later call got over is not the cause of a plain Error", async () => {
    const run = await send("app", [
      { name: "handle", end: 4, ...recorded("Error", "No such order") },
      { parent: 1, attributes: refused("RateLimitError"), ...failed("429 Slow down") },
      { parent: 1, start: 2, end: 3, attributes: call("Hello") },
    ]);
    expect(run).toMatchObject({ failed_step: "handle", error_class: "Error" });
  });
});

describe.each([
  ["JavaScript", "@openlit/instrumentation-"],
  ["Python", "openlit.instrumentation."],
])("OpenLIT for %s", (_, scope) => {
  const [LANGCHAIN, LANGGRAPH] = [`${scope}langchain`, `${scope}langgraph`];
  const agent = (name: string, more = {}) => ({
    name: `invoke_agent ${name}`,
    attributes: { ...more, "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name },
  });

  test("shows a chain's run name below bodies only if it is an identifier", async () => {
    const viewer = await site.member("usage");
    const seen = async (name: string) => {
      const run = await send(LANGCHAIN, [agent(name), { parent: 1, attributes: call("Hello") }]);
      expect(run.agent).toBe(name);
      return (await viewer.text(runPath(run.id))) + (await viewer.text(`${runPath(run.id)}/replay`));
    };
    expect(await seen("support_agent")).toContain("invoke_agent support_agent");
    expect(await seen("agent for the divorce of Maria")).not.toContain("Maria");
  });

  test("does not list the compiling of a graph among agents' runs", async () => {
    const compiled = { attributes: { "gen_ai.operation.name": "create_agent", "gen_ai.agent.name": "default" } };
    const ids = [(await send(LANGGRAPH, [compiled])).id, (await send(LANGGRAPH, [agent("graph")])).id];
    const { runs } = await reader.json("/api/runs?limit=200");
    expect(ids.map((id) => runs.some((run) => run.id === id))).toEqual([false, true]);
  });

  test("counts a call once, though a node beside it has its tokens too", async () => {
    const run = await send(LANGGRAPH, [
      { end: 2, ...agent("graph") },
      { parent: 1, ...agent("answer", chat("gpt-4o-mini", 10, 2)) },
      { parent: 1, attributes: call("Hello") },
    ]);
    expect(run).toMatchObject({ input_tokens: 10, output_tokens: 2 });
  });

  test.each([
    [0, ["empty_retrieval"]],
    [2, []],
  ])("flags a retriever that found %i as %j", async (found, flags) => {
    const attributes = { "gen_ai.operation.name": "retrieval", "gen_ai.retrieval.document_count": found };
    expect((await send(LANGCHAIN, [agent("support_agent"), { parent: 1, attributes }])).flags).toEqual(flags);
  });
});

test("Laminar's own version is no release", async () => {
  const releaseOf = async (service: string) => {
    const resource = { "service.name": service, "service.version": "0.8.44" };
    return (await send("lmnr.tracer", [{ attributes: call("Hello") }], { resource })).release;
  };
  expect([await releaseOf("shop"), await releaseOf("laminar-tracer-resource")]).toEqual(["0.8.44", null]);
});
