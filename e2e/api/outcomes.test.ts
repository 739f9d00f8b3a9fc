// How a run came out, where its client says so in a way of its own. The spans have the shapes that the clients send.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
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
const threw = (type: string, message: string) => ({
  status: { code: 2 },
  events: [event("exception", { "exception.type": type, "exception.message": message })],
});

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

  test("does not take a function's last argument for the user's words", async () => {
    const input = json({ args: ["Where is my order?", "bob"], kwargs: {} });
    const run = await send("langfuse-sdk", [
      { end: 2, attributes: observation({ type: "agent", input }) },
      { parent: 1, attributes: observation({ type: "generation", input: json("Where is my order?") }) },
    ]);
    expect(run.title).toBe("Where is my order?");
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
