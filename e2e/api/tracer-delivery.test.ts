import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { MAX_PAYLOAD_BYTES, MIB } from "@/lib/errors/limits";
import { openFeed, Runglass, type RunglassOptions, type Trace } from "@/sdk/src";
import { runPath } from "../support/client";
import { callToolThenAnswer, SCRIPTED_ANSWER, SCRIPTED_TOTALS, startScriptedModel } from "../support/scripted-model";
import { Site, type Member } from "../support/site";
import { chatModel, forecaster, QUESTION, readRun, standIn } from "../support/tracer";
import { until } from "../support/wait";

let site: Site, viewer: Member, key: string;

beforeAll(async () => {
  vi.spyOn(console, "warn").mockImplementation(() => {});
  site = await Site.start();
  viewer = await site.member("bodies");
  key = (await site.ingest()).token;
});
afterAll(() => site.close());

function client(options: RunglassOptions = {}) {
  const runglass = new Runglass({ url: site.url, key, ...options });
  async function recorded(trace: Trace) {
    expect(await runglass.flush(50_000)).toBe(true);
    return readRun(viewer, trace.runId);
  }
  return { runglass, recorded };
}

type Forward = (body: string, project?: string) => Promise<Response>;

/** Gives the address of a proxy, where `decide` may pass a request on, answer it, or break the connection by throwing. */
async function proxy(decide: (body: string, forward: Forward) => Promise<Response>) {
  const server = await standIn(async (request, response) => {
    const forward: Forward = async (body, project) => (await site.ingest(project)).send("POST", request.url, body);
    try {
      const reply = await decide(await text(request), forward);
      response.writeHead(reply.status).end(await reply.text());
    } catch {
      response.destroy();
    }
  });
  onTestFinished(server.close);
  return server.url;
}

test("the manual API records nested steps, text and every kind of token, and the feed reader reads them", async () => {
  const { runglass, recorded } = client();
  const run = runglass.trace("By hand", { agent: "plain" });
  expect(run.url).toBe(`${site.url}/r/${run.runId}`);
  const answer = await run.step("plan", async () => {
    expect(() => run.step("lookup", { kind: "tool", input: { id: 2n ** 70n } }, () => JSON.parse("{"))).toThrow(
      SyntaxError,
    );
    const call = run.step("small-1", { kind: "model", input: [{ role: "user", content: "Hi" }] });
    for (const piece of ["Hel", "lo \ud83d", "\ude42"]) call.text(piece);
    call.usage({ input: 9, output: 5, cacheRead: 4, cacheWrite: 1, reasoning: 2 });
    call.end();
    return "Done";
  });
  run.end(answer);

  const { shape, texts, feed, events, run: summary } = await recorded(run);
  expect([shape, texts]).toEqual(["plan(lookup! small-1)", ["Hello 🙂"]]);
  expect(summary).toMatchObject({ status: "completed", answer: "Done", agent: "plain", input_tokens: 9, steps: 3 });
  expect(events("model_called")[0].data.runglass).toMatchObject({
    cache_read_tokens: 4,
    cache_write_tokens: 1,
    reasoning_tokens: 2,
  });
  expect(feed).toContain('"id":1180591620717411303424');

  let typed = "";
  for await (const item of openFeed({
    url: site.url,
    token: viewer.token,
    project: "default",
    run: run.runId,
    level: "bodies",
  })) {
    if (item.type === "text") typed += item.text;
  }
  expect(typed).toBe("Hello 🙂");
});

test("with bodies off, no content leaves the process, and the tree and the totals still do", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const agent = forecaster(model.url, () => Promise.reject(new Error("secret-error"))).compile();
  const secrets = [
    "Lisbon",
    "light rain",
    ...["error", "title", "user", "tag", "plan", "thread"].map((name) => `secret-${name}`),
  ];

  for (const bodies of [true, false]) {
    let sent = "";
    const { runglass, recorded } = client({
      bodies,
      url: await proxy((body, forward) => ((sent += body), forward(body))),
    });
    const trace = runglass.trace("secret-title", { bodies: true, user: "secret-user", tags: ["secret-tag"] });
    const config = { metadata: { plan: "secret-plan" }, configurable: { thread_id: "secret-thread" } };
    for await (const chunk of await agent.stream(QUESTION, { ...config, callbacks: [trace], streamMode: "messages" }))
      void chunk;

    const { run, shape } = await recorded(trace);
    expect(secrets.filter((secret) => sent.includes(secret))).toEqual(bodies ? secrets : []);
    expect(shape).toBe("LangGraph(agent(gpt-4o-mini) tools(get_weather!) agent(gpt-4o-mini))");
    expect(run).toMatchObject(SCRIPTED_TOTALS);
  }
});

test("a value is whole up to the server's limit, and cut and marked beyond it", async () => {
  const { runglass, recorded } = client();
  const run = runglass.trace("Large");
  const large = "x".repeat(20 * MIB);
  run.step("echo", { kind: "tool", input: large }, () => large);
  run.step("flood", { kind: "tool" }, () => "東".repeat(12 * MIB));
  run.end();

  const { events } = await recorded(run);
  const [echo, flood] = events("tool_called");
  expect([events("step_started")[0].payload.args === large, echo.payload.result === large]).toEqual([true, true]);
  expect([echo.data.runglass.truncated, flood.data.runglass.truncated]).toEqual([undefined, true]);
  expect(Buffer.byteLength(flood.payload.result) / MAX_PAYLOAD_BYTES).toBeCloseTo(0.99, 1);
});

test("a traced program makes the same requests as an untraced one, so an endpoint that refuses streaming works", async () => {
  const model = await startScriptedModel((request) =>
    request.stream ? { failure: { status: 400, message: "No streaming here." } } : callToolThenAnswer(request),
  );
  onTestFinished(() => model.stop());
  const { runglass, recorded } = client();
  const trace = runglass.trace("Unchanged");
  const ask = (callbacks: Trace[]) => chatModel(model.url).invoke(QUESTION.messages, { callbacks });

  const [plain, traced] = [await ask([]), await ask([trace])];
  expect(model.requests[1]).toEqual(model.requests[0]);
  expect(traced.constructor).toBe(plain.constructor);
  expect((await recorded(trace)).run).toMatchObject({ status: "completed", answer: SCRIPTED_ANSWER });
  await expect(ask([runglass.trace("Asked", { stream: true })])).rejects.toThrow("No streaming here.");
});

test("a run that is deleted in mid-run is sent no further, and takes no room from the others", async () => {
  const statuses: number[] = [];
  const url = await proxy((body, forward) => forward(body).then((reply) => (statuses.push(reply.status), reply)));
  const { runglass, recorded } = client({ url, bufferBytes: 40_000 });
  const deleted = runglass.trace("Deleted");
  recordNumbers(deleted, 0, 1);
  await runglass.flush(30_000);
  await site.ok(["delete", "--project", "default", "--run", deleted.runId, "--yes"]);
  recordNumbers(deleted, 1, 2);
  expect(await runglass.flush(30_000)).toBe(false);
  recordNumbers(deleted, 2, 100, () => "x".repeat(2000));

  const other = runglass.trace("Other");
  recordNumbers(other, 0, 5, () => "y".repeat(2000));
  other.end();
  const { events } = await recorded(other);
  expect(events("tool_called").map(({ payload }) => payload?.result.length)).toEqual(Array(5).fill(2000));
  expect(statuses.filter((status) => status === 410)).toHaveLength(1);
});

function recordNumbers(run: Trace, from: number, to: number, output = (index: number): unknown => index) {
  for (let index = from; index < to; index++) run.step(`n${index}`, { kind: "tool" }, () => output(index));
}

const numbers = (count: number) => Array.from({ length: count }, (_, index) => `n${index}`).join(" ");

test("with the server killed and restarted in mid-run, nothing is missing or repeated", async () => {
  const words = Array.from({ length: 30 }, (_, index) => ` w${index}`);
  const { runglass, recorded } = client();
  const trace = runglass.trace("Restart", { stream: true });
  async function beforePiece(index: number) {
    if (index === 10)
      await until(async () => (await viewer.fetch(runPath(trace.runId))).ok).then(() => site.stop("SIGKILL"));
    if (index === 20) await site.serve();
  }
  const model = await startScriptedModel(() => ({
    text: words.join(""),
    usage: { input: 5, output: 30 },
    beforePiece,
  }));
  onTestFinished(() => model.stop());
  await forecaster(model.url)
    .compile()
    .invoke(QUESTION, { callbacks: [trace] });

  const { run, shape, pieces } = await recorded(trace);
  expect([shape, pieces, run.output_tokens, run.parts]).toEqual(["LangGraph(agent(gpt-4o-mini))", words, 30, 1]);
});

test("a batch whose acknowledgement is lost is sent again and stored once", async () => {
  let requests = 0;
  const url = await proxy(async (body, forward) => {
    const reply = await forward(body);
    if (requests++ % 2 === 0) throw new Error("lost");
    return reply;
  });
  const { runglass, recorded } = client({ url });
  const run = runglass.trace("Lossy");
  recordNumbers(run, 0, 5);
  await runglass.flush(30_000);
  recordNumbers(run, 5, 10);
  run.end();
  expect((await recorded(run)).shape).toBe(numbers(10));
});

test("a graph finishes while the server has answered nothing, and flush gives up in its time", async () => {
  const [model, server] = await Promise.all([startScriptedModel(), standIn(() => {})]);
  onTestFinished(() => (server.close(), model.stop()));
  const { runglass } = client({ url: server.url });
  const agent = forecaster(model.url).compile();
  const said = async (callbacks: Trace[]) =>
    (await agent.invoke(QUESTION, { callbacks })).messages.map(({ type, text }) => [type, text]);
  expect(await said([runglass.trace("Hanging")])).toEqual(await said([]));
  expect(await runglass.flush(50)).toBe(false);
});

test("a full buffer gives up bodies before steps, stays within its bound, and the run counts what it lost", async () => {
  let sent = 0;
  const url = await proxy((body, forward) => ((sent += body.length), forward(body)));
  const { runglass, recorded } = client({ url, bufferBytes: 40_000 });
  const run = runglass.trace("Flood");
  recordNumbers(run, 0, 100, () => "x".repeat(2000));
  run.end();

  const { events, run: summary } = await recorded(run);
  const [{ data: lost }] = events("entries_dropped");
  const ends = events("tool_called");
  expect(summary.status).toBe("completed");
  expect(sent).toBeLessThan(41_000);
  expect(lost.bodies).toBe(ends.filter(({ payload }) => !payload).length);
  expect(lost.events).toBe(200 - ends.length - events("step_started").length);
  expect([lost.bodies > 0, lost.events > 0]).toEqual([true, true]);
});

test("a proxy's size limit costs only the body that is too large, and the run says so", async () => {
  const url = await proxy(async (body, forward) =>
    body.length > 5000 ? new Response("<html>", { status: 413 }) : forward(body),
  );
  const { runglass, recorded } = client({ url });
  const run = runglass.trace("Limited");
  recordNumbers(run, 0, 20, (index) => (index === 7 ? "x".repeat(6000) : index));
  run.end();

  const { shape, events } = await recorded(run);
  expect(shape).toBe(numbers(20));
  expect(events("tool_called").filter(({ payload }) => !payload)).toMatchObject([{ data: { tool: "n7" } }]);
  expect(events("entries_dropped")).toMatchObject([{ data: { bodies: 1, cause: expect.stringContaining("413") } }]);
});

test("a site that has lost a run's beginning gets the rest, with a notice", async () => {
  let project = `other-${randomUUID().slice(0, 8)}`;
  await site.addProject(project);
  const { runglass, recorded } = client({ url: await proxy((body, forward) => forward(body, project)) });
  const run = runglass.trace("Restored");
  recordNumbers(run, 0, 2);
  await runglass.flush(30_000);
  project = "default";
  recordNumbers(run, 2, 3);
  run.end();

  const { shape, events, run: summary } = await recorded(run);
  expect([shape, summary.title, events("entries_dropped")[0].data.events]).toEqual(["n2", "Restored", 5]);
});
