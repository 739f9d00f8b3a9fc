import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { conversationOf } from "@/lib/outline/conversation/read";
import { capture } from "../support/captures";
import { runPath } from "../support/client";
import { Site, TO_SETTLE, TO_STALL } from "../support/site";
import { chat, exportOf, exportSpans, newTraceId, span } from "../support/spans";

const MIB = 1024 * 1024;

let site: Site, key, reader;
beforeAll(async () => {
  site = await Site.start();
  [key, reader] = await Promise.all([site.ingest(), site.member("bodies", { admin: true })]);
});
afterAll(() => site.close());

async function sealed(id, afterSeconds = TO_SETTLE) {
  await site.pass(afterSeconds);
  const run = await reader.run(id);
  expect(run.evidence).toBe("sealed");
  return run;
}

const post = (body, headers = {}) =>
  key.fetch("/v1/traces", { method: "POST", body, headers: { "content-type": "application/json", ...headers } });

test("bad spans are rejected one by one, and the rest of their batch is stored", async () => {
  const [id, taken] = [newTraceId(), newTraceId()];
  await (await site.writer(taken)).append({ type: "event", event: "run_created" });
  const huge = span(id, 3, { parent: 1, attributes: { text: "x".repeat(33 * MIB) } });
  const reply = await exportSpans(
    key,
    { name: "no ids" },
    span(id, 2, { parent: 1 }),
    huge,
    span(taken, 1),
    span(id, 1),
  );

  expect(reply.partialSuccess).toEqual({ rejectedSpans: "3", errorMessage: expect.stringContaining("traceId") });
  expect(await sealed(id)).toMatchObject({ steps: 2, status: "completed" });
  await reader.items(`${runPath(id)}/replay`);
  await expect
    .poll(async () => (await reader.json("/api/projects/default/connection")).refusals.map(({ code }) => code), {
      timeout: 180_000,
    })
    .toEqual(expect.arrayContaining(["malformed", "payload_too_large", "run_conflict"]));
});

test("a late span opens a second part and corrects the totals, and a repeat opens nothing", async () => {
  const id = newTraceId();
  const root = span(id, 1, { attributes: chat("gpt-4o", 100, 10) });
  await exportSpans(key, root);
  await sealed(id);
  await exportSpans(key, root);
  expect(await reader.run(id)).toMatchObject({ parts: 1, evidence: "sealed", input_tokens: 100 });

  await exportSpans(key, span(id, 2, { parent: 1, end: 9, attributes: chat("gpt-4o", 70, 7) }));
  const run = await sealed(id);
  expect(run).toMatchObject({ parts: 2, steps: 2, status: "completed", input_tokens: 70, output_tokens: 7 });
  expect(Date.parse(run.ended_at) - Date.parse(run.started_at)).toBe(9000);
});

test("a parent that never comes is taken as remote at the stall time, unless the client said it was local", async () => {
  const [silent, local] = [newTraceId(), newTraceId()];
  const failure = { parent: 9, status: { code: 2, message: "gave up" } };
  await exportSpans(
    key,
    span(silent, 1, failure),
    span(silent, 2, { parent: 1, end: 5 }),
    span(local, 1, { ...failure, flags: 0x101 }),
  );

  expect(await sealed(silent, TO_STALL)).toMatchObject({ status: "failed", error: "gave up", steps: 2 });
  expect(await reader.run(local)).toMatchObject({
    status: "stalled",
    evidence: "open",
  });
});

test("log records that come one a request, each twice, still make one conversation", async () => {
  const { requests, expected } = capture("otlp/otel-openai-with-logs");
  const bodyAt = (path) => JSON.parse(String(requests.find((sent) => sent.path === path).body));
  for (const record of bodyAt("/v1/logs").resourceLogs[0].scopeLogs[0].logRecords.flatMap((each) => [each, each])) {
    expect(
      (await key.send("POST", "/v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords: [record] }] }] })).status,
    ).toBe(200);
  }
  await key.send("POST", "/v1/traces", bodyAt("/v1/traces"));

  const [{ id, final_answer: answer }] = expected.per_run;
  expect(await sealed(id)).toMatchObject({ answer, title: expect.stringContaining("weather in Lisbon") });
  const last = (await reader.items(`${runPath(id)}/replay`)).findLast(({ event }) => event === "step_amended");
  expect(conversationOf(last.payload).request.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
});

test("the agent's own name wins over the service's, whichever span comes first", async () => {
  const id = newTraceId();
  const resource = { attributes: [{ key: "service.name", value: { stringValue: "web" } }] };
  const send = (one) =>
    key.send("POST", "/v1/traces", { resourceSpans: [{ resource, scopeSpans: [{ spans: [one] }] }] });
  await send(span(id, 2, { parent: 1 }));
  expect((await reader.run(id)).agent).toBe("web");
  await send(span(id, 1, { attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "triage" } }));
  expect((await reader.run(id)).agent).toBe("triage");
});

test("the ingest key is not stored, even where a span repeats it", async () => {
  const id = newTraceId();
  await exportSpans(key, span(id, 1, { attributes: { command: `node agent.js --key ${key.token}` } }));
  await sealed(id);
  const replay = await reader.text(`${runPath(id)}/replay`);
  expect(replay).toContain("node agent.js --key [credential removed]");
  expect(replay).not.toContain(key.token);
});

test("a refusal has its cause in the request's own encoding", async () => {
  const protobuf = { "content-type": "application/x-protobuf" };
  const cases = [
    [await post("{", {}), 400, "not valid JSON"],
    [await post('{"resourceSpans":3}'), 400, "resourceSpans"],
    [await post("{}", protobuf), 400, "not OTLP protobuf"],
    [await post("{}", { "content-type": "text/plain" }), 415, "application/x-protobuf"],
    [await post(gzipSync(Buffer.alloc(65 * MIB)), { "content-encoding": "gzip" }), 413, "64 MiB"],
    [await post(JSON.stringify(exportOf(...Array(50_001).fill({})))), 413, "50,000"],
    [await site.anonymous.send("POST", "/v1/traces", {}), 401, "ingest key"],
    [await reader.send("POST", "/v1/traces", {}), 401, "ingest key"],
  ];
  for (const [response, status, cause] of cases) {
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(cause)]);
  }
  expect(cases[2][0].headers.get("content-type")).toBe("application/x-protobuf");
  const empty = await post("", protobuf);
  expect([empty.status, await empty.text()]).toEqual([200, ""]);
});

test("uploads that stall hold up no other", async () => {
  // Together they are more than the memory that bodies may take.
  const headers = { authorization: `Bearer ${key.token}`, "content-type": "application/json" };
  const uploads = [1, 2].map(() => request(`${site.url}/v1/traces`, { method: "POST", headers }).on("error", () => {}));
  await Promise.all(uploads.map((upload) => new Promise((sent) => upload.write(Buffer.alloc(44 * MIB, " "), sent))));

  const id = newTraceId();
  const body = JSON.stringify(exportOf(span(id, 1))).padEnd(30 * MIB);
  expect((await post(gzipSync(body), { "content-encoding": "gzip" })).status).toBe(200);
  for (const upload of uploads) upload.destroy();
  expect((await reader.run(id)).steps).toBe(1);
});

test("a request of many commits, sent twice at once, is stored once", async () => {
  const ids = [newTraceId(), newTraceId(), newTraceId()];
  const spans = Array.from({ length: 2700 }, (_, at) =>
    span(ids[at % 3], at + 2, { parent: 1, flags: 0x101, attributes: chat("gpt-4o", 2, 1) }),
  );
  await Promise.all([exportSpans(key, ...spans), exportSpans(key, ...spans)]);
  for (const id of ids) expect(await reader.run(id)).toMatchObject({ steps: 900, input_tokens: 1800 });
});

test("a connection is kept for longer than an exporter waits between batches", async () => {
  const response = await fetch(`${site.url}/v1/traces`, {
    method: "POST",
    headers: { authorization: `Bearer ${key.token}`, "content-type": "application/json" },
    body: "{}",
  });
  expect([response.status, response.headers.get("keep-alive")]).toEqual([200, "timeout=75"]);
});
