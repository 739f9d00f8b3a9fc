// Which equal tool calls make the flag `loop`.
import { afterAll, beforeAll, expect, test } from "vitest";
import { LocalSite } from "../support/local-site";
import { Office } from "../support/office";
import { exportSpans, newTraceId, span } from "../support/spans";

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

const step = (kind: string, name: string, more = {}) => ({ name, "openinference.span.kind": kind, ...more });
const agent = (name: string) => step("AGENT", name);
const tool = (name: string, args: string) => step("TOOL", name, { "tool.name": name, "input.value": `"${args}"` });
const node = (round: number, more = {}) =>
  step("CHAIN", "work", { metadata: JSON.stringify({ langgraph_node: "work", langgraph_step: round }), ...more });
const thrice = <Item>(make: (at: number) => Item) => [0, 1, 2].map(make);
const READ = tool("read file", "README.md");

/** Each path is steps within steps, below one root. A request holds one span, and children come first, as they end. */
async function loopOf(paths: object[][], { atOnce = false, reindex = false } = {}) {
  const project = await admin.add("project");
  const [key, id] = [await site.ingest(project), newTraceId()];
  const spans = [span(id, 1, { name: "lead", end: 1000, attributes: agent("lead") })];
  for (const [at, path] of paths.entries()) {
    for (const [depth, { name, error, ...attributes }] of path.entries()) {
      const times = atOnce && depth === 0 ? { start: 0, end: 900 } : { start: 2 * at, end: 2 * at + 1 };
      const [parent, status] = [depth === 0 ? 1 : spans.length, error && { code: 2, message: error }];
      spans.push(span(id, spans.length + 1, { name, parent, attributes, status, ...times }));
    }
  }
  for (const one of [...spans.slice(1).toSorted(byEnd), spans[0]]) await exportSpans(key, one);
  await site.pass(60);
  if (reindex) await site.ok(["reindex", "--project", project]);
  const [run] = (await admin.json(`/api/runs?project=${project}`)).runs;
  expect(run.status).toBe("completed");
  return run.flags.includes("loop") ? Number.parseInt(run.flag_steps.loop, 16) : null;
}

const byEnd = (left, right) =>
  Number(BigInt(left.endTimeUnixNano) - BigInt(right.endTimeUnixNano)) || right.spanId.localeCompare(left.spanId);

test.each([
  ["one agent", thrice(() => [READ]), 2],
  ["one node, round after round", thrice((at) => [node(at), READ]), 3],
  ["the attempts at a node", thrice((at) => [node(1, at < 2 && { error: "KeyError: a" }), READ]), 3],
  ["one agent that is handed the work again and again", thrice(() => [agent("helper"), READ]), 3],
  ["one agent, each call reported twice", thrice(() => [READ, READ]), 2],
  ["one sub-agent that is given the same task", thrice(() => [tool("task", "a"), agent("helper"), READ]), 2],
])("equal calls by %s are a loop", async (_, paths, first) => {
  expect(await loopOf(paths)).toBe(first);
});

test.each([
  ["three agents", thrice((at) => [agent(`helper ${at}`), READ]), {}],
  ["copies of one agent at once", thrice(() => [agent("helper"), READ]), { atOnce: true }],
  ["a graph's quick branches", thrice(() => [node(1), READ]), {}],
  ["sub-agents with a task each", thrice((at) => [tool("task", `${at}`), agent("helper"), READ]), {}],
])("equal calls by %s are none", async (_, paths, options) => {
  expect(await loopOf(paths, options)).toBeNull();
});

test("a loop is found after many calls that agents only shared, also by a reindex", async () => {
  const shared = Array.from({ length: 20 }, (_, at) => [agent(`helper ${at}`), READ]);
  expect(await loopOf([...shared, ...thrice(() => [tool("search", "refund")])], { reindex: true })).toBe(42);
});
