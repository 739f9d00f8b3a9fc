import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { capture, replay, send } from "../support/captures";
import { runPath } from "../support/client";
import { Site, TO_SETTLE } from "../support/site";

let site: Site, key, reader;
beforeAll(async () => {
  site = await Site.start();
  [{ token: key }, reader] = await Promise.all([site.ingest(), site.member("bodies")]);
});
afterAll(() => site.close());

const call = (method, path, body) =>
  fetch(`${site.url}/langsmith${path}`, { method, headers: { "x-api-key": key }, body: JSON.stringify(body) });

async function eventsOnceSealed(id) {
  await site.pass(TO_SETTLE);
  expect((await reader.run(id)).evidence).toBe("sealed");
  return (await reader.items(`${runPath(id)}/replay`)).filter(({ type }) => type === "event");
}

test("a step shows when it starts, and its end is joined to the inputs that only its start had", async () => {
  const { requests, expected } = capture("langsmith/js-batch-create-then-patch");
  const [{ id }] = expected.per_run;
  const firstPatch = requests.findIndex(({ body }) => body && JSON.parse(String(body)).patch?.length > 0);
  await replay(site.url, key, { protocol: "langsmith", requests: requests.slice(0, firstPatch) });
  expect(await reader.run(id)).toMatchObject({ status: "running", tools: ["lookup_order"], agent: "support-bot" });

  await replay(site.url, key, { protocol: "langsmith", requests: requests.slice(firstPatch) });
  const ofTool = (await eventsOnceSealed(id)).filter(({ data }) => data.tool === "lookup_order");
  expect(ofTool.map(({ event }) => event)).toEqual(["step_started", "tool_called"]);
  expect(ofTool[1].payload).toMatchObject({
    args: { query: expect.stringContaining("A-1042") },
    result: expect.stringContaining("shipped"),
  });
});

test("the single-run routes need no trace id, and a patch no type", async () => {
  const [root, chain, model] = [randomUUID(), randomUUID(), randomUUID()];
  const [start_time, end_time] = ["2026-09-01T10:00:00.000001", "2026-09-01 12:00:02+02:00"];
  const inputs = { model: "gpt-4o", messages: [{ role: "user", content: "Hi" }] };
  const outputs = {
    model: "gpt-4o",
    choices: [{ message: { role: "assistant", content: "Hello" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 9, completion_tokens: 2 },
  };
  const replies = [
    await call("POST", "/runs", { id: root, name: "chat", run_type: "chain", start_time }),
    await call("POST", "/runs", { id: chain, parent_run_id: root, name: "turn", run_type: "chain", start_time }),
    await call("POST", "/runs", {
      id: model,
      parent_run_id: chain,
      name: "openai",
      run_type: "llm",
      start_time,
      inputs,
    }),
    await call("PATCH", `/runs/${model}`, { end_time, outputs }),
    await call("PATCH", `/runs/${root}`, { end_time }),
    await call("PATCH", `/runs/${randomUUID()}`, { end_time }),
    await call("POST", "/runs", { id: "../up", start_time }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([202, 202, 202, 202, 202, 404, 400]);
  expect(await reader.run(root)).toMatchObject({
    status: "completed",
    steps: 3,
    models: ["gpt-4o"],
    input_tokens: 9,
    answer: "Hello",
    title: "Hi",
    started_at: "2026-09-01T10:00:00.000001Z",
    ended_at: "2026-09-01T10:00:02.000000Z",
  });
});

test("a post that comes after its patch adds its inputs, and does not reopen the step", async () => {
  const id = randomUUID();
  const step = { id, trace_id: id, name: "lookup", run_type: "tool", start_time: 1_790_000_000_000 };
  await call("POST", "/runs/batch", {
    patch: [{ ...step, end_time: 1_790_000_001_000, outputs: { output: "shipped" } }],
  });
  for (let sent = 0; sent < 2; sent++) await call("POST", "/runs/batch", { post: [{ ...step, inputs: { order: 7 } }] });

  const amendments = (await eventsOnceSealed(id)).filter(({ event }) => event === "step_amended");
  expect(amendments.map(({ payload }) => payload)).toEqual([{ args: { order: 7 } }]);
  expect(await reader.run(id)).toMatchObject({ status: "completed", steps: 1 });
});

test("one bad run does not cost its batch", async () => {
  const id = randomUUID();
  const response = await call("POST", "/runs/batch", {
    post: [null, { id: randomUUID(), start_time: "yesterday" }, { id, trace_id: id }],
  });
  expect([response.status, (await response.json()).rejected]).toEqual([202, 2]);
  expect((await reader.run(id)).steps).toBe(1);
});

test("an encoding that /info does not invite is refused by name", async () => {
  const upload = capture("langsmith/py-zstd-streamed").requests.find(({ body }) => body);
  const headers = { ...upload.headers, "content-encoding": "br" };
  const response = await send(site.url, key, "langsmith", { ...upload, headers });
  expect([response.status, (await response.json()).detail]).toEqual([415, expect.stringContaining("encoding br")]);
});

test("a root that is named after a person does not make them the agent", async () => {
  const id = randomUUID();
  await call("POST", "/runs", { id, name: "customer@example.com", run_type: "chain", end_time: Date.now() });
  await eventsOnceSealed(id);
  expect(await reader.text(`${runPath(id)}/replay`)).toContain("customer@");
  for (const path of [runPath(id), `${runPath(id)}/replay`])
    expect(await reader.text(`${path}?level=usage`)).not.toContain("customer@");
});

test("a JavaScript run that ends in the millisecond it began in is over", async () => {
  const id = randomUUID();
  const times = { start_time: "2026-09-01T10:00:00.250001Z", end_time: Date.parse("2026-09-01T10:00:00.250Z") };
  await call("POST", "/runs/batch", { post: [{ id, trace_id: id, name: "cached", run_type: "chain", ...times }] });
  expect(await reader.run(id)).toMatchObject({ status: "completed" });
});

test("a run that its program aborted is cancelled", async () => {
  const id = randomUUID();
  const error = "Abort\n\nError: Abort\n    at EventTarget.listener (runner.js:133:44)";
  await call("POST", "/runs/batch", { post: [{ id, run_type: "chain", end_time: Date.now(), error }] });
  expect(await reader.run(id)).toMatchObject({ status: "cancelled" });
});

test("a batch's patch with no type ends its step as what it began, beside a patch that is turned down", async () => {
  const [root, model] = [randomUUID(), randomUUID()];
  const [start_time, end_time] = [1_790_000_000_000, 1_790_000_002_000];
  const outputs = {
    model: "gpt-4o",
    choices: [{ message: { role: "assistant", content: "Hello" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 9, completion_tokens: 2 },
  };
  await call("POST", "/runs/batch", {
    post: [
      { id: root, trace_id: root, name: "chat", run_type: "chain", start_time },
      { id: model, trace_id: root, parent_run_id: root, name: "openai", run_type: "llm", start_time },
    ],
  });
  await call("POST", "/runs/batch", {
    patch: [
      { id: "../up", trace_id: root, end_time },
      { id: model, trace_id: root, end_time, outputs },
      { id: root, trace_id: root, end_time },
    ],
  });
  expect(await reader.run(root)).toMatchObject({ status: "completed", input_tokens: 9, answer: "Hello" });
  expect((await eventsOnceSealed(root)).map(({ event }) => event)).toContain("model_called");
});

test("a graph whose own step never arrives has the end user and the thread of its nodes", async () => {
  const admin = await site.member("bodies", { admin: true });
  const id = randomUUID();
  const node = (second: number, parent_run_id: string, thread_id: string) => ({
    id: randomUUID(),
    trace_id: id,
    parent_run_id,
    name: "ask",
    run_type: "chain",
    start_time: `2026-09-01T10:00:0${second}Z`,
    end_time: "2026-09-01T10:00:09Z",
    extra: { metadata: { langgraph_node: "ask", langgraph_step: 1, user_id: "orphan-7", thread_id } },
  });
  await call("POST", "/runs/batch", { post: [node(1, randomUUID(), "aside")] });
  expect(await reader.run(id)).toMatchObject({ user: "orphan-7", thread_id: null });
  await call("POST", "/runs/batch", { post: [node(2, id, "orphan-chat")] });

  expect(await reader.run(id)).toMatchObject({ user: "orphan-7", thread_id: "orphan-chat" });
  for (const [by, value] of Object.entries({ user: "orphan-7", thread: "orphan-chat" })) {
    const count = await admin.send("POST", "/api/storage/count", { by, value, project: "default" });
    expect(await count.json()).toMatchObject({ runs: 1 });
  }
});

test("a graph that a traced function calls gives the run its end user and thread", async () => {
  const admin = await site.member("bodies", { admin: true });
  const [id, graph, helper] = [randomUUID(), randomUUID(), randomUUID()];
  const step = (second: number, fields: object, metadata = {}) => ({
    trace_id: id,
    run_type: "chain",
    start_time: `2026-09-01T10:00:0${second}Z`,
    end_time: "2026-09-01T10:00:09Z",
    extra: { metadata },
    ...fields,
  });
  const post = [
    step(2, { id: helper, parent_run_id: graph, name: "helper" }, { langgraph_node: "ask", thread_id: "aside" }),
    step(1, { id: graph, parent_run_id: id, name: "LangGraph" }, { user_id: "inner-7", thread_id: "inner-chat" }),
    step(0, { id, name: "handle request" }),
  ];
  await call("POST", "/runs/batch", { post });

  expect(await reader.run(id)).toMatchObject({ user: "inner-7", thread_id: "inner-chat" });
  for (const [by, value] of Object.entries({ user: "inner-7", thread: "inner-chat" })) {
    const count = await admin.send("POST", "/api/storage/count", { by, value, project: "default" });
    expect(await count.json()).toMatchObject({ runs: 1 });
  }
});
