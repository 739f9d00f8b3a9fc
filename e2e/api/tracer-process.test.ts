import getPort from "get-port";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SCENES } from "@/sdk/example/script";
import { runPath } from "../support/client";
import type { Env } from "../support/command";
import { SCRIPTED_ANSWER, startScriptedModel } from "../support/scripted-model";
import { Site, type Member } from "../support/site";
import { readRun, standIn, startNode } from "../support/tracer";
import { until } from "../support/wait";

let site: Site, viewer: Member, settings: Env;

beforeAll(async () => {
  site = await Site.start({ RUNGLASS_STALL_SECONDS: "6" });
  viewer = await site.member("bodies");
  settings = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
});
afterAll(() => site.close());

async function startAgent(mode: string, env: Env = {}) {
  const agent = startNode(["--expose-gc", "e2e/clients/traced.mjs", mode], { ...settings, ...env });
  onTestFinished(() => void agent.child.kill("SIGKILL"));
  const id = await until(() => /^(.+)\n/.exec(agent.stdout)?.[1], "the run's id");
  return Object.assign(agent, { id });
}

async function runOf(id: string) {
  const reply = await viewer.fetch(runPath(id));
  return reply.ok ? reply.json() : {};
}

test("a program that just ends delivers its run, with the parent that another process gave it", async () => {
  const agent = await startAgent("plain", { RUNGLASS_URL: ` ${site.url}/ `, RUNGLASS_PARENT_RUN: "parent-1" });
  expect([await agent.exited, agent.stderr]).toEqual([0, ""]);
  const { run, shape, events } = await readRun(viewer, agent.id);
  expect([run.status, shape]).toEqual(["completed", "LangGraph(add add add last)"]);
  expect(events("run_created")[0].data).toMatchObject({ parent_run: "parent-1", runglass: { surface: "api" } });
});

test.each([
  ["throw", 1, "Error: gave up"],
  ["crash", 1, "RangeError: thrown in a timer"],
  ["reject", 1, "TypeError: never awaited"],
  ["exit", 3, "Error: The process exited with code 3 before the run ended."],
])("a program that dies by %s still delivers its run, as failed", async (mode, code, error) => {
  const agent = await startAgent(mode);
  expect(await agent.exited).toBe(code);
  const { run, shape } = await readRun(viewer, agent.id);
  expect([run.status, run.error, shape]).toEqual(["failed", error, "LangGraph!(add add add last!)"]);
});

test("heartbeats keep a long step running, and a kill leaves all that came before", async () => {
  const agent = await startAgent("hang");
  await until(async () => (await runOf(agent.id)).models?.length, "the model call");
  const began = Date.now();
  await until(async () => {
    expect((await runOf(agent.id)).status).toBe("running");
    return Date.now() - began > 8000;
  });

  agent.child.kill("SIGKILL");
  await until(async () => (await runOf(agent.id)).status === "stalled", "the run to stall");
  const feed = await viewer.stream(`${runPath(agent.id)}/feed?level=bodies`);
  await until(() => feed.items.some(({ text }) => text === "Last words"), "the last words");
  await feed.close();
  expect(
    feed.items.filter(({ event, data }) => event === "span_recorded" && data.runglass.name === "add"),
  ).toHaveLength(3);
});

test("a graph that never waits for anything is still delivered as it goes", async () => {
  const agent = await startAgent("spin");
  await until(async () => (await runOf(agent.id)).steps > 20, "steps to arrive");
  expect(agent.child.exitCode).toBeNull();
});

test("a stream that the program drops half read ends as cancelled", async () => {
  const agent = await startAgent("drop");
  const id = await until(() => agent.stdout.split("\n")[1], "the run's id");
  await until(async () => (await runOf(id)).status === "cancelled", "the run to be cancelled");
  expect(agent.child.exitCode).toBeNull();
});

async function answeredBy(listener: Parameters<typeof standIn>[0]) {
  const server = await standIn(listener);
  onTestFinished(server.close);
  return { RUNGLASS_URL: server.url };
}

test.each<[string, () => Promise<Env>, RegExp]>([
  ["down", async () => ({ RUNGLASS_URL: `http://127.0.0.1:${await getPort()}` }), /ECONNREFUSED.*RUNGLASS_URL/],
  ["hanging", () => answeredBy(() => {}), /has not taken everything/],
  ["failing", () => answeredBy((_, reply) => reply.writeHead(503).end()), /answered 503/],
  ["another site", () => answeredBy((_, reply) => reply.end("<html>")), /not Runglass.*RUNGLASS_URL/],
  ["refusing the key", async () => ({ RUNGLASS_KEY: "rgi_wrong" }), /401.*RUNGLASS_KEY/],
  ["given no key", async () => ({ RUNGLASS_KEY: "" }), /RUNGLASS_KEY is not set/],
  ["misspelt", async () => ({ RUNGLASS_URL: site.url.replace("http://", "") }), /RUNGLASS_URL is not an address/],
])("with the server %s, the program gets its result, warns once and exits", async (_, env, cause) => {
  const agent = await startAgent("plain", await env());
  expect(await agent.exited).toBe(0);
  expect(agent.stdout).toContain("counted 3");
  expect(agent.stderr.trim().split("\n")).toEqual([expect.stringMatching(cause)]);
});

test("the example runs on its scripted model, and on an OpenAI-compatible endpoint", async () => {
  const model = await startScriptedModel(() => ({ text: SCRIPTED_ANSWER }));
  onTestFinished(() => model.stop());
  const [scripted, served] = await Promise.all(
    [{}, { OPENAI_API_KEY: "made-up", OPENAI_BASE_URL: model.url, OPENAI_MODEL: "local-1" }].map(async (env) => {
      const example = startNode(["--import", "tsx", "sdk/example/main.ts"], { ...settings, ...env });
      expect(await example.exited).toBe(0);
      return readRun(viewer, /\/r\/(\S+)/.exec(example.stderr)[1]);
    }),
  );
  expect(scripted.shape).toBe(
    "shop-support(look_up_order(find_order) read_help(HelpPages) answer(scripted-model) tools(track_parcel) answer(scripted-model))",
  );
  expect(served.run).toMatchObject({ models: ["local-1"], answer: SCRIPTED_ANSWER });
});

test("the example shop frames a link that comes to show the customer's conversation", async () => {
  const env = { ...settings, RUNGLASS_TOKEN: viewer.token, PORT: "0" };
  const shop = startNode(["--import", "tsx", "sdk/example/embed.ts"], env);
  onTestFinished(() => void shop.child.kill("SIGKILL"));
  const origin = await until(() => /is at (\S+)\. /.exec(shop.stdout)?.[1], "the shop's address");
  const [{ question, answer }] = SCENES;
  const page = await (await fetch(origin, { method: "POST", body: new URLSearchParams({ question }) })).text();

  const token = /<iframe src="[^"]+\/s\/([^?]+)\?embed=1/.exec(page)[1];
  const [{ runId }] = await site.sql(`SELECT "runId" FROM "ShareLink"`);
  await until(async () => (await runOf(runId)).status === "completed");
  expect((await site.anonymous.json(`${runPath(runId)}/conversation?share=${token}`)).turns).toMatchObject([
    { role: "user", text: question },
    { role: "assistant", text: answer },
  ]);
});
