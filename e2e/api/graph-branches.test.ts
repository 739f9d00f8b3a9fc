// A graph's quick branch often ends before its neighbour begins, and the two are still side by side.
import { randomUUID } from "node:crypto";
import { RunnableLambda } from "@langchain/core/runnables";
import { entrypoint, MessagesAnnotation, START, StateGraph, task } from "@langchain/langgraph";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { transaction } from "@/lib/db/client";
import { countRunsOf } from "@/lib/index/totals/counting";
import { reindexRun } from "@/lib/store/reindex/reindex";
import { submit } from "@/lib/store/writer/submit";
import { Runglass } from "@/sdk/src";
import { LocalSite } from "../support/local-site";
import { Office } from "../support/office";
import { POSTGRES_URL, untilWaiting } from "../support/postgres";
import { exportSpans, newTraceId, span } from "../support/spans";

const NODES = [
  { name: "classify", round: 1 },
  { name: "load customer", round: 2, error: "ConnectionError: reset" },
  { name: "search help", round: 2 },
  { name: "load customer", round: 2 },
  { name: "answer", round: 3 },
];
const EDGES = {
  "run:support > step:classify": 1,
  "step:classify > step:load customer": 1,
  "step:classify > step:search help": 1,
  "step:load customer > step:load customer": 1,
  "step:load customer > step:answer": 1,
  "step:search help > step:answer": 1,
};

let site: LocalSite, admin: Office, project: string, key;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
beforeEach(async () => {
  project = await admin.add("project");
  key = await admin.key(project);
});
afterAll(() => site.close());

async function expectEdges(expected: object) {
  await site.pass(60);
  for (const reader of [admin, await site.member("names", { project })]) {
    const { edges } = await reader.json(`/api/overview/graph?project=${project}`);
    expect(Object.fromEntries(edges.map(({ from, to, count }) => [`${from} > ${to}`, count]))).toEqual(expected);
  }
}

// First, while the clock is real: the tracer times its own steps.
test("the tracer records each node's round, and names shows it", async () => {
  const runglass = new Runglass({ url: site.url, key: key.token, agent: "support" });
  const trace = runglass.trace("Branches");
  const idle = RunnableLambda.from(() => ({}));
  await new StateGraph(MessagesAnnotation)
    .addNode({ left: idle, right: idle, join: idle })
    .addEdge(START, "left")
    .addEdge(START, "right")
    .addEdge(["left", "right"], "join")
    .compile()
    .invoke({ messages: [] }, { callbacks: [trace] });
  await runglass.flush(50_000);
  await site.pass(60);
  const [{ id }] = (await admin.json(`/api/runs?project=${project}`)).runs;
  const replay = await admin.text(`/api/projects/${project}/runs/${id}/replay?level=names`);
  const facts = replay
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).data?.runglass ?? {});
  const rounds = facts.flatMap(({ kind, name, round }) => (kind === "chain" && round ? [[name, round]] : []));
  expect(Object.fromEntries(rounds)).toEqual({ left: 1, right: 1, join: 2 });
  await expectEdges({
    "run:support > step:left": 1,
    "run:support > step:right": 1,
    "step:left > step:join": 1,
    "step:right > step:join": 1,
  });
});

test("tasks that were awaited in turn are drawn in turn", async () => {
  vi.useRealTimers();
  const runglass = new Runglass({ url: site.url, key: key.token, agent: "support" });
  const [plan, write] = ["plan", "write"].map((name) => task(name, async () => name));
  const main = entrypoint("main", async () => [await plan(), await write()]);
  await main.invoke("Go", { callbacks: [runglass.trace("Tasks")] });
  await runglass.flush(50_000);
  await expectEdges({ "run:support > step:main": 1, "step:main > step:plan": 1, "step:plan > step:write": 1 });
});

test("subgraphs whose nodes have the same names stay apart", async () => {
  // The fake clock falls behind on a busy machine, and the tracer would follow it back in time.
  vi.useRealTimers();
  const runglass = new Runglass({ url: site.url, key: key.token, agent: "support" });
  const idle = RunnableLambda.from(() => ({}));
  const inner = (first: string, second: string) =>
    new StateGraph(MessagesAnnotation)
      .addNode({ [first]: idle, [second]: idle })
      .addEdge(START, first)
      .addEdge(first, second)
      .compile();
  await new StateGraph(MessagesAnnotation)
    .addNode({ agent: idle, finder: inner("agent", "tools"), writer: inner("tools", "agent") })
    .addEdge(START, "agent")
    .addEdge("agent", "finder")
    .addEdge("finder", "writer")
    .compile()
    .invoke({ messages: [] }, { callbacks: [runglass.trace("Team")] });
  await runglass.flush(50_000);
  const [finder, writer] = ["step/step%3Afinder", "step/step%3Awriter"];
  await expectEdges({
    "run:support > step:agent": 1,
    "step:agent > step:finder": 1,
    "step:finder > step:writer": 1,
    [`step:finder > ${finder}:agent`]: 1,
    [`${finder}:agent > ${finder}:tools`]: 1,
    [`step:writer > ${writer}:tools`]: 1,
    [`${writer}:tools > ${writer}:agent`]: 1,
  });
  const table = await admin.text(`/api/overview/download?by=node&project=${project}`);
  expect(table.match(/^step,agent,\w*/gm)?.sort()).toEqual(["step,agent,", "step,agent,finder", "step,agent,writer"]);
});

test("each node finds as many runs as it counts, at every level and after a reindex", async () => {
  // A path is a node inside those before it. The free-form name is no declared one, so it is hidden below bodies.
  const runs = [
    ["finder/tools"],
    ["finder/agent", "writer/tools"],
    ["finder", "tools"],
    ["left/finder/tools", "right/finder/tools"],
    ["Ann's desk/tools"],
  ];
  for (const paths of runs) {
    const id = newTraceId();
    const spans = [span(id, 1, { name: "support", end: 10, attributes: { "openinference.span.kind": "CHAIN" } })];
    for (const path of paths) {
      let parent = 1;
      for (const name of path.split("/")) {
        const metadata = JSON.stringify(name.includes(" ") ? {} : { langgraph_node: name, langgraph_step: 1 });
        const kind = name === "tools" || name === "agent" ? "CHAIN" : "AGENT";
        spans.push(
          span(id, spans.length + 1, { name, parent, attributes: { "openinference.span.kind": kind, metadata } }),
        );
        parent = spans.length;
      }
    }
    await exportSpans(key, ...spans);
  }
  const support = await site.member("names", { project });
  const found = async (reader: Office | typeof support, id: string) =>
    (await reader.json(`/api/runs?project=${project}&graph_node=${encodeURIComponent(id)}`)).runs.length;
  const nodesOf = async (reader: Office | typeof support) =>
    (await reader.json(`/api/overview/graph?project=${project}`)).nodes.filter(({ kind }) => kind !== "run");
  // Before any read of the totals, and once more when they are made anew.
  expect(await found(support, "step/agent%3Afinder:tools")).toBe(1);
  await site.ok(["reindex"]);

  const [whole, cut] = [await nodesOf(admin), await nodesOf(support)];
  for (const [reader, own] of [
    [admin, whole],
    [support, cut],
  ] as const) {
    for (const { id } of [...whole, ...cut])
      expect([id, await found(reader, id)]).toEqual([id, own.find((node) => node.id === id)?.runs ?? 0]);
  }
  const placesOfTools = (nodes: typeof whole) =>
    nodes.filter(({ name }) => name === "tools").map(({ within }) => within);
  const places = [[], ["finder"], ["writer"], ["left", "finder"], ["right", "finder"]];
  expect(new Set(placesOfTools(whole))).toEqual(new Set([...places, ["Ann's desk"]]));
  expect(new Set(placesOfTools(cut))).toEqual(new Set([...places, [null]]));
  expect(await admin.text(`/api/overview/download?by=node&project=${project}`)).toContain("step,tools,left > finder,");
});

test("a subgraph that runs out of steps is a problem of the node that ran it", async () => {
  const trace_id = randomUUID();
  const [node, error] = [randomUUID(), "GraphRecursionError: Recursion limit of 12 reached"];
  const failed = { trace_id, run_type: "chain", start_time: new Date(), end_time: new Date(), error };
  const metadata = { langgraph_node: "Orders Team", langgraph_step: 1 };
  const post = [
    { ...failed, id: trace_id, name: "support" },
    { ...failed, id: node, parent_run_id: trace_id, name: "Orders Team", extra: { metadata } },
    { ...failed, id: randomUUID(), parent_run_id: node, name: "LangGraph", extra: { metadata } },
  ];
  const body = JSON.stringify({ post });
  await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers: { "x-api-key": key.token }, body });
  expect((await admin.json(`/api/projects/${project}/problems`)).problems).toMatchObject([{ step: "Orders Team" }]);
  expect((await admin.json(`/api/runs?project=${project}`)).runs).toMatchObject([{ failed_step: "Orders Team" }]);
});

test("through LangSmith, branches stand side by side and a retry is a loop", async () => {
  const trace_id = randomUUID();
  const run = (from: number, to: number, fields: object) => {
    const [start_time, end_time] = [from, to].map((second) => new Date(1_790_000_000_000 + second * 1000));
    return { id: randomUUID(), trace_id, run_type: "chain", start_time, end_time, ...fields };
  };
  const nodes = NODES.map(({ name, round, error }, at) => {
    const metadata = { langgraph_node: name, langgraph_step: round };
    return run(2 * at, 2 * at + 1, { name, error, parent_run_id: trace_id, extra: { metadata } });
  });
  const body = JSON.stringify({ post: [run(0, 10, { id: trace_id, name: "support" }), ...nodes] });
  await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers: { "x-api-key": key.token }, body });
  await expectEdges(EDGES);
});

test("and so through OpenTelemetry", async () => {
  const id = newTraceId();
  const nodes = NODES.map(({ name, round, error }, at) => {
    const metadata = JSON.stringify({ langgraph_node: name, langgraph_step: round });
    const attributes = { "openinference.span.kind": "CHAIN", metadata };
    const status = error && { status: { code: 2, message: error } };
    return span(id, at + 2, { name, parent: 1, start: 2 * at, end: 2 * at + 1, attributes, ...status });
  });
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "support" };
  await exportSpans(key, ...nodes, span(id, 1, { name: "support", end: 10, attributes }));
  await expectEdges(EDGES);
});

test.runIf(POSTGRES_URL)("a run is counted and indexed again at the same time, with no deadlock", async () => {
  const id = newTraceId();
  const agent = (at: number, parent?: number) =>
    span(id, at, { name: `agent_${at}`, parent, attributes: { "openinference.span.kind": "AGENT" } });
  await exportSpans(key, agent(1), agent(2, 1));
  await countRunsOf([project]);
  await exportSpans(key, agent(3, 1));
  const [run] = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, id);
  const { both } = await transaction(async (tx) => {
    // Counting stops here, with the run's row locked and its labels still to write.
    await tx.$executeRaw`LOCK TABLE "GroupedRun"`;
    const counting = countRunsOf([project]);
    await untilWaiting(site, 1);
    const reindexing = reindexRun(Number(run.key), (index) =>
      submit({ project, id, source: "otlp" }, { type: "reindex", ...index }),
    );
    await untilWaiting(site, 2);
    return { both: Promise.all([counting, reindexing]) };
  });
  await both;
  expect((await admin.json(`/api/runs/values?project=${project}&field=graph_node`)).values).toHaveLength(2);
});
