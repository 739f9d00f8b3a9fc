// Which equal tool calls make the flag `loop`.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { AskReader } from "@/lib/index/problems/ask-reader";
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
const graph = (name: string) => step("CHAIN", name);
const named = (name: string, round: number) =>
  step("CHAIN", name, { metadata: JSON.stringify({ langgraph_node: name, langgraph_step: round }) });
const generate = (id: string) => ({
  name: "ai.generateText",
  "ai.operationId": "ai.generateText",
  "ai.telemetry.functionId": id,
});
const bare = (result: string) => ({ ...tool("next page", ""), "input.value": "{}", "output.value": result });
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
  ["one subgraph, round after round", thrice((at) => [named("a", at), graph("a1"), named("tools", 2), READ]), 5],
  ["one function of the AI SDK", thrice(() => [generate("helper"), READ]), 3],
  ["an entrypoint's tasks, one after another", thrice(() => [node(0), READ]), 3],
  ["a tool with no arguments and one result", thrice(() => [bare("pending")]), 2],
  ["a tool with no arguments that fails", thrice(() => [{ ...bare(""), error: "KeyError: a" }]), 2],
  ["a tool that is given a credential", thrice(() => [tool("log in", "[credential removed]")]), 2],
])("equal calls by %s are a loop", async (_, paths, first) => {
  expect(await loopOf(paths)).toBe(first);
});

test.each([
  ["three agents", thrice((at) => [agent(`helper ${at}`), READ]), {}],
  ["copies of one agent at once", thrice(() => [agent("helper"), READ]), { atOnce: true }],
  ["a graph's quick branches", thrice(() => [node(1), READ]), {}],
  ["sub-agents with a task each", thrice((at) => [tool("task", `${at}`), agent("helper"), READ]), {}],
  ["subgraphs in a node each", thrice((at) => [named(`a${at}`, at), graph("LangGraph"), named("tools", 2), READ]), {}],
  ["graphs with a name each", thrice((at) => [graph(`a${at}`), named("tools", 2), READ]), {}],
  ["three functions of the AI SDK", thrice((at) => [generate(`helper_${at}`), READ]), {}],
  ["a tool with no arguments and new results", thrice((at) => [bare(`page ${at}`)]), {}],
  ["a tool whose arguments are hidden", thrice(() => [{ ...READ, "input.value": "__REDACTED__" }]), {}],
  ["a tool whose arguments are masked", thrice(() => [tool("notify", "to [email removed]")]), {}],
])("equal calls by %s are none", async (_, paths, options) => {
  expect(await loopOf(paths, options)).toBeNull();
});

test("a loop is found after many calls that agents only shared, also by a reindex", async () => {
  const shared = Array.from({ length: 20 }, (_, at) => [agent(`helper ${at}`), READ]);
  expect(await loopOf([...shared, ...thrice(() => [tool("search", "refund")])], { reindex: true })).toBe(42);
});

const given = (step: object, input: unknown) => ({ ...step, "input.value": JSON.stringify(input) });
const toolCall = (at: number) => ({ type: "tool_call", id: `call ${at}`, name: "read file", args: {} });
const model = (question: string, reply: object = { tool_calls: [toolCall(0)] }) => ({
  ...given(step("LLM", "model"), [{ role: "user", content: question }]),
  "output.value": JSON.stringify({ role: "assistant", ...reply }),
});
const inGraph = (input: unknown) => [given(graph("support"), input), named("tools", 2), READ];

test.each([
  ["an agent", thrice((at) => [given(agent("helper"), `question ${at}`), READ])],
  ["a graph", thrice((at) => inGraph({ topic: at }))],
  ["a function", thrice((at) => [given(graph("answer"), { question: at }), READ])],
  ["a task", thrice((at) => [named("main", 0), given(node(0), { page: at }), READ])],
  ["a model with no step around it", thrice((at) => [[model(`question ${at}`)], [READ]]).flat()],
  ["an agent that reports no input", thrice((at) => [[model(`question ${at}`)], [agent("helper"), READ]]).flat()],
])("%s that is asked three things may make the same call for each", async (_, paths) => {
  expect(await loopOf(paths)).toBeNull();
});

test.each([
  ["an agent that is asked the same each time", thrice(() => [given(agent("helper"), "question"), READ]), 3],
  ["a graph whose history only grows", thrice((at) => inGraph({ messages: [{ tool_calls: [toolCall(at)] }] })), 4],
  ["a node whose state changes", thrice((at) => [given(node(at + 1), { tries: at }), READ]), 3],
  [
    "tasks that are handed a model's calls",
    thrice((at) => [named("main", 0), given(node(0), [toolCall(at)]), READ]),
    4,
  ],
  ["a model that is asked once", thrice((at) => [[model("question")], [given(graph("turn"), at), READ]]).flat(), 4],
  ["a model that calls in plain text", thrice((at) => [[model(`Seen ${at}`, { content: "Act" })], [READ]]).flat(), 3],
])("%s still loops", async (_, paths, first) => {
  expect(await loopOf(paths)).toBe(first);
});

test("tasks beside their entrypoint loop in a later turn of a thread, where branches do not", async () => {
  const pushed = (from: unknown) =>
    node(2, {
      metadata: JSON.stringify({ langgraph_node: "work", langgraph_step: 2, langgraph_path: ["__pregel_push", from] }),
    });
  expect(await loopOf(thrice(() => [pushed(["__pregel_pull", "main"]), READ]))).toBe(3);
  expect(await loopOf(thrice((at) => [pushed(at), READ]))).toBeNull();
});

const user = (content: string) => ({ role: "user", content });
const CALLED = [
  { role: "assistant", tool_calls: [toolCall(0)] },
  { role: "tool", content: "Nothing" },
];
const ANSWERED = [...CALLED, { role: "assistant", content: "Done" }];
const shown = (...prompt: object[]) => given(model(""), prompt);
/** From the second round on, the prompt holds the one before it. */
const rounds = (history: object[], at: number) => shown(...(at > 0 ? [user("Go"), ...history] : []), user(`Say ${at}`));
const RETRIES = ["Find it", "Find it\nError: gone", "Find it\nError: busy"];

test.each([
  ["a step counter after the history", thrice((at) => [[rounds(CALLED, at)], [READ]]).flat(), 3],
  ["a clock or a summary before it", thrice((at) => [[shown(user(`At ${at}`), ...CALLED)], [READ]]).flat(), 3],
  [
    "a critic in a graph",
    thrice((at) => [
      [named("agent", 2 * at + 1), rounds(ANSWERED, at)],
      [named("tools", 2 * at + 2), READ],
    ]).flat(),
    5,
  ],
  ["a masked question", thrice(() => [[shown(user("Write to [email removed]"), ...CALLED)], [READ]]).flat(), 3],
  ["an error added to the prompt", RETRIES.flatMap((words) => [[model(words)], [READ]]), 3],
  ["an error added to an agent's input", RETRIES.map((words) => [given(agent("helper"), { task: words }), READ]), 3],
  ["a list of messages that grows", thrice((at) => inGraph({ messages: RETRIES.slice(0, at + 1).map(user) })), 4],
  ["new ids for the same messages", thrice((at) => inGraph({ messages: [{ ...user("Go"), id: at }] })), 4],
])("a loop is not hidden by %s", async (_, paths, first) => {
  expect(await loopOf(paths)).toBe(first);
});

test.each([
  ["turns of one conversation", thrice((at) => [[rounds(ANSWERED, at)], [READ]]).flat()],
  [
    "turns that each make the call twice",
    thrice((at) => [[model(`Say ${at}`)], [READ], [shown(user(`Say ${at}`), ...CALLED)], [READ]]).flat(),
  ],
  ["a graph's items, with a prompt each", thrice((at) => [[model(`Item ${at}`)], [node(at + 1), READ]]).flat()],
  ["numbers that begin alike", ["Order 1", "Order 10", "Order 100"].flatMap((words) => [[model(words)], [READ]])],
  ["questions that are alike once masked", thrice(() => [[model("Write to [email removed]")], [READ]]).flat()],
  ["inputs that are alike once masked", thrice(() => [given(agent("helper"), "Write to [email removed]"), READ])],
  ["records with an id each", thrice((at) => inGraph({ id: at }))],
])("%s are separate requests", async (_, paths) => {
  expect(await loopOf(paths)).toBeNull();
});

test("a late step has prompts read again only if it bears on the loop, and a reindex agrees", async () => {
  const project = await admin.add("project");
  const [key, id] = [await site.ingest(project), newTraceId()];
  const at = (start: number, { name, ...attributes }) =>
    span(id, start + 2, { name, parent: 1, start, end: start + 1, attributes });
  const flags = async () => (await admin.json(`/api/runs?project=${project}`)).runs[0].flag_steps;
  const read = vi.spyOn(AskReader.prototype, "read");

  await exportSpans(key, ...[5, 1, 3].map((start) => at(start, READ)), span(id, 1, { attributes: agent("lead") }));
  expect(await flags()).toEqual({ loop: "0000000000000003" });
  await exportSpans(key, at(10, graph("tidy")));
  expect(await flags()).toEqual({ loop: "0000000000000003" });
  expect(read).toHaveBeenCalledTimes(1);

  await exportSpans(key, ...thrice((turn) => at(2 * turn, model(`question ${turn}`))));
  expect(await flags()).toEqual({});
  await exportSpans(key, at(12, graph("tidy")));
  expect(read).toHaveBeenCalledTimes(2);
  read.mockRestore();

  await site.ok(["reindex", "--project", project]);
  expect(await flags()).toEqual({});
});
