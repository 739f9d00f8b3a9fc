import { afterAll, beforeAll, expect, test } from "vitest";
import type { Comparison } from "@/lib/reader/step-view";
import { runPath } from "../support/client";
import { step, supportRun } from "../support/explorer";
import { tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { event } from "../support/writer";

let site: LocalSite;
let engineer: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  await site.addProject("other");
  engineer = await site.member("bodies");
  await site.grant(engineer.email, "other", "names");
  await tell(site, "base");
  await tell(site, "again", { at: 100, seconds: 9, tokens: 5 });
  await tell(site, "answered", { answer: "Goodbye", model: "gpt-5" });
  await tell(site, "answered", { answer: "Goodbye" }, "other");
});
afterAll(() => site.close());

const compare = (left: string, right: string): Promise<Comparison> =>
  engineer.json(`/api/compare?left=${left}&right=${right}`);
const rowsOf = ({ pairs }: Comparison) =>
  pairs.map(({ left, right, differences }) => [left?.name, right?.name, ...differences]);

test("runs that differ only in time and tokens do not diverge, and show both figures", async () => {
  const comparison = await compare("default/base", "default/again");
  expect(comparison.first_divergence).toBeNull();
  expect(comparison.pairs[1]).toMatchObject({
    left: { duration_ms: 2000, input_tokens: 100 },
    right: { duration_ms: 9000, input_tokens: 5 },
  });
});

test("a call to another model is the same step, and says what differs", async () => {
  const comparison = await compare("default/base", "default/answered");
  expect(rowsOf(comparison)).toEqual([
    ["lookup", "lookup"],
    ["gpt-4o-mini", "gpt-5", "name", "output"],
  ]);
  expect(comparison.first_divergence).toBe(1);
});

test("an extra step leaves the later ones aligned, and is the divergence rather than the root that it failed", async () => {
  const tool = (id: string, at: number) => step("tool_called", id, "root", [at, at + 1], { tool: id });
  const root = (data: object) =>
    step("span_recorded", "root", null, [0, 9], { ...data, runglass: { kind: "agent", name: "support" } });
  await (await site.writer("short")).append(event("run_created"), tool("one", 1), tool("three", 3), root({}));
  await (
    await site.writer("detour")
  ).append(event("run_created"), root({ status: "ERROR" }), tool("three", 3), tool("two", 2), tool("one", 1));
  const comparison = await compare("default/short", "default/detour");
  expect(rowsOf(comparison)).toEqual([
    ["support", "support", "status"],
    ["one", "one"],
    [undefined, "two", "missing"],
    ["three", "three"],
  ]);
  expect(comparison.first_divergence).toBe(2);
});

test("a step that only one run has stands under its own parent", async () => {
  const tool = (id: string, parent: string, at: number) => step("tool_called", id, parent, [at, at + 1], { tool: id });
  const around = [tool("root", "none", 0), tool("tools", "root", 0)];
  await (await site.writer("went-on")).append(...around, tool("weather", "tools", 1), tool("reply", "root", 2));
  await (await site.writer("stopped")).append(...around, tool("order", "tools", 1));
  expect(rowsOf(await compare("default/went-on", "default/stopped")).slice(-4)).toEqual([
    ["tools", "tools"],
    ["weather", undefined, "missing"],
    [undefined, "order", "missing"],
    ["reply", undefined, "missing"],
  ]);
});

let written = 0;

async function compareSteps(left: object[], right: object[]) {
  const ids = [`left-${++written}`, `right-${written}`];
  for (const [at, steps] of [left, right].entries())
    await (await site.writer(ids[at])).append(event("run_created"), ...steps, event("run_completed"));
  return compare(`default/${ids[0]}`, `default/${ids[1]}`);
}

const call = (payload: object) => [
  step("model_called", "say", null, [0, 1], { model: "m" }, { request: "Hi", ...payload }),
];
const search = (id: string, span: [number, number], args: object) =>
  step("tool_called", id, null, span, { tool: "search" }, { args });
const picture = (data: string) => ({
  request: [{ role: "user", content: [{ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }] }],
});
const parent = (output: object) => [
  step("span_recorded", "root", null, [0, 2], { runglass: { kind: "chain", name: "graph" } }, { output }),
  step("tool_called", "look", "root", [0, 1], { tool: "lookup" }),
];

test.each([
  ["the order of keys", [search("a", [0, 1], { x: 1, y: 2 })], [search("a", [0, 1], { y: 2, x: 1 })], []],
  [
    "the ids of messages",
    parent({ messages: [{ type: "ai", id: "1", content: "Hi" }] }),
    parent({ messages: [{ type: "ai", id: "2", content: "Hi" }] }),
    [],
  ],
  [
    "the order of steps that overlap",
    [search("a", [0, 3], { q: "tea" }), search("b", [1, 3], { q: "milk" })],
    [search("a", [0, 1], { q: "milk" }), search("b", [2, 3], { q: "tea" })],
    [],
  ],
  [
    "the order of steps that follow each other",
    [search("a", [0, 1], { q: "tea" }), search("b", [2, 3], { q: "milk" })],
    [search("a", [0, 1], { q: "milk" }), search("b", [2, 3], { q: "tea" })],
    ["input", "input"],
  ],
  ["an id among a tool's arguments", [search("a", [0, 1], { id: "1" })], [search("a", [0, 1], { id: "2" })], ["input"]],
  ["a parent's output", parent({ refund: true }), parent({ refund: false }), ["output"]],
  ["an image of the same size", call(picture("AAAA")), call(picture("BBBB")), ["input"]],
  ...[
    (value) => ({ parameters: { temperature: value } }),
    (value) => ({ extra: { invocation_params: { max_tokens: value } } }),
    (value) => ({ attributes: { "gen_ai.request.top_p": value } }),
    (value) => ({ attributes: { "ai.settings.maxOutputTokens": value } }),
    (value) => ({ attributes: { "llm.invocation_parameters": JSON.stringify({ seed: value }) } }),
    (value) => ({ request: { messages: [{ role: "user", content: "Hi" }], temperature: value } }),
  ].map((spelled) => [JSON.stringify(spelled(1)), call(spelled(0)), call(spelled(1)), ["settings"]]),
])("where only %s differs", async (_, left, right, expected) => {
  const { pairs } = await compareSteps(left, right);
  expect(pairs.length).toBeGreaterThan(0);
  expect(pairs.flatMap(({ differences }) => differences)).toEqual(expected);
});

test("runs whose steps are alike can still differ in their own answer or error", async () => {
  const ended = async (id: string, ...ending: Parameters<typeof event>) =>
    (await site.writer(id)).append(event("run_created"), ...call({ response: "Hello" }), event(...ending));
  await ended("yes", "run_completed", {}, { output: "Yes" });
  await ended("no", "run_completed", {}, { output: "No" });
  await ended("late", "run_failed", { error: "Too late" });
  await ended("broke", "run_failed", { error: "No budget" });
  expect(await compare("default/yes", "default/no")).toMatchObject({
    run_differences: ["answer"],
    right: { answer: "No" },
  });
  expect((await compare("default/late", "default/broke")).run_differences).toEqual(["error"]);
  expect((await compare("default/late", "default/broke&level=usage")).run_differences).toEqual([]);
});

test("a call can be read without its history", async () => {
  const turns = ["system", "user", "assistant", "user", "assistant", "tool"].map((role, at) => ({
    role,
    content: `${at}`,
  }));
  await (await site.writer("long")).append(event("run_created"), ...call({ request: { messages: turns } }));
  const { payload } = await engineer.json(`${runPath("long")}/events/1?history=omit`);
  expect(payload.request.messages).toEqual([turns[0], turns[4], turns[5]]);
});

test("runs in two projects are compared at the lower level, so sameness tells nothing hidden", async () => {
  const comparison = await compare("default/base", "other/answered");
  expect([comparison.level, comparison.first_divergence]).toEqual(["names", null]);
  expect(JSON.stringify(comparison)).not.toMatch(/tokens|cost|"error"/);
  expect((await engineer.fetch("/api/compare?left=default/base&right=other/answered&level=usage")).status).toBe(403);
});

test("a step reads as text, and an outline pages with plumbing folded away", async () => {
  await (await site.writer("support")).append(...supportRun());
  expect(await engineer.json(`${runPath("support")}/step?step=plan`)).toMatchObject({
    input: "system: Be brief. \n\nuser: Where is my order? ",
    output: "assistant: Let me look. ",
  });
  const outline = await engineer.json(`${runPath("support")}/outline?limit=3`);
  expect(outline).toMatchObject({
    steps: [
      { id: "root", depth: 0, input_tokens: 4000 },
      { id: "plan", depth: 1 },
      { id: "busy", status: "failed" },
    ],
    next_offset: 3,
  });
  expect(outline.steps[0].cost_usd).toBeCloseTo(outline.run.cost_usd, 9);
});

test("a run whose stored bytes were changed is not compared, and does not break a search", async () => {
  await tell(site, "changed", { answer: "tampered" });
  await site.sql(
    `UPDATE "Chunk" SET "lines" = "payloads" WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = 'changed')`,
  );
  expect((await engineer.fetch("/api/compare?left=default/base&right=default/changed")).status).toBe(409);
  expect((await engineer.json("/api/runs?q=tampered")).runs).toMatchObject([{ id: "changed", evidence: "broken" }]);
});

test("a run whose bodies were erased does not differ for the lack of them", async () => {
  await tell(site, "erased");
  const admin = await site.member("bodies", { admin: true });
  await admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: "erased" });
  for (const comparison of [
    await compare("default/base", "default/erased"),
    await compare("default/erased", "default/base"),
  ])
    expect(comparison).toMatchObject({ level: "usage", run_differences: [], first_divergence: null });
  expect((await compare("default/answered", "default/erased")).first_divergence).toBe(1);
});
