import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { unpack } from "@/lib/db/pack";
import { Client, runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { chat, exportSpans, newTraceId, span } from "../support/spans";
import { event } from "../support/writer";

const TIME = "2026-09-21T14:00:00Z";
const PERIOD = "since=2026-09-21&until=2026-09-23";
const KEY = "gsk_Zq7Lm2Xv9Tb4Kc8Wd1Rf6Hs3";
const CONTENT = /HIV|symptoms|6789|biopsy|Schmidt|Zq7Lm2|llama-3-8b/i;
const [TRACE, HEALTH, LATE] = [newTraceId(), newTraceId(), newTraceId()];
const GRAPH = "0195c1de-0000-7000-8000-000000000001";

let site: LocalSite;
let support: Member, finance: Member, engineer: Member;

const idsFor = async (viewer: Client, query: Record<string, string> = {}) =>
  (await viewer.json(`/api/runs?${new URLSearchParams(query)}`)).runs.map(({ id }: { id: string }) => id).sort();
const overviewFor = (viewer: Client, more = "", project = "default") =>
  viewer.json(`/api/projects/${project}/overview?${PERIOD}${more}`);
const addProject = (name: string) => site.sql(`INSERT INTO "Project" ("name") VALUES ($1)`, name);
const runsBy = (rows: { name: string | null; runs: number }[]) => rows.map(({ name, runs }) => [name, runs]);

async function record(id: string, agent: string | undefined, model: string, tool: string, project?: string) {
  await (
    await site.writer(id, project)
  ).append(
    event("run_created", { agent }, undefined, TIME),
    event("model_called", { span_id: "m", model, input_tokens: 1000, output_tokens: 10 }, undefined, TIME),
    event("tool_called", { span_id: "t", tool }, undefined, TIME),
    event("run_completed", {}, undefined, TIME),
  );
}

beforeAll(async () => {
  site = await LocalSite.start();
  [support, finance, engineer] = await Promise.all([site.member("names"), site.member("usage"), site.member("bodies")]);
  await record("triage", "Triage Agent", "gpt-4o", "Search Web");
  await record("chinese", "客服助手", "Llama 3.1 8B", "查询");
  await record("nameless", undefined, "/models/llama-3-8b", "lookup 123-45-6789");

  const key = await site.ingest();
  const named = ["lookup 123-45-6789", "read biopsy.pdf", "Maria Schmidt"];
  await exportSpans(
    key,
    span(TRACE, 1, { name: "HIV symptoms", attributes: { "mlflow.spanType": '"AGENT"' } }),
    span(TRACE, 2, { parent: 1, name: "chat gpt-4o", attributes: chat("gpt-4o", 1000, 10) }),
    ...named.map((name, at) => span(TRACE, 3 + at, { parent: 1, name })),
    span(TRACE, 9, { parent: 1, name: KEY.slice(0, 24) }),
    span(HEALTH, 1, { name: "GET /healthz", attributes: { "http.route": "/healthz" } }),
  );
  const ofGraph = { trace_id: GRAPH, run_type: "chain", start_time: TIME, end_time: TIME };
  const node = { name: "Check Stock", extra: { metadata: { langgraph_node: "Check Stock" } } };
  await key.fetch("/langsmith/runs/batch", {
    method: "POST",
    headers: { "content-type": "application/json", "x-api-key": key.token ?? "" },
    body: JSON.stringify({
      post: [
        { ...ofGraph, id: GRAPH, name: "Maria Schmidt" },
        { ...ofGraph, ...node, id: "node", parent_run_id: GRAPH },
      ],
    }),
  });
  await site.pass(60);
});
afterAll(() => site.close());

describe("a declared name", () => {
  test.each([
    ["triage", { agent: "Triage Agent", model: "gpt-4o", tool: "Search Web" }],
    ["chinese", { agent: "客服助手", model: "Llama 3.1 8B", tool: "查询" }],
  ])("shows and finds the run %s at every level", async (id, { agent, model, tool }) => {
    for (const viewer of [support, engineer]) {
      expect(await viewer.run(id)).toMatchObject({ agent, models: [model], tools: [tool] });
      expect(await idsFor(viewer, { agent, model, tool, q: agent })).toEqual([id]);
      expect((await viewer.json("/api/runs/values?field=agent")).values).toContain(agent);
      expect((await viewer.json(`${runPath(id)}/outline`)).steps).toMatchObject([{ name: model }, { name: tool }]);
    }
  });

  test("of a graph's node shows, where the run's own name does not", async () => {
    expect((await support.json(`${runPath(GRAPH)}/outline`)).steps).toMatchObject([
      { name: "Chain" },
      { name: "Check Stock" },
    ]);
  });
});

describe("a name that may be content", () => {
  const FILTERS = [
    [{ agent: "HIV symptoms" }, TRACE],
    [{ agent: "Maria Schmidt" }, GRAPH],
    [{ model: "/models/llama-3-8b" }, "nameless"],
    [{ tool: "lookup 123-45-6789" }, "nameless"],
    [{ q: "biopsy" }, TRACE],
  ] as const;

  test.each([
    ...[TRACE, GRAPH, "nameless"].flatMap((id) =>
      ["", "/feed?level=OWN", "/replay", "/outline"].map((it) => runPath(id) + it),
    ),
    "/api/runs",
    "/api/runs/download",
    ...["agent", "model", "tool"].map((field) => `/api/runs/values?field=${field}`),
    `/api/projects/default/overview?${PERIOD}`,
  ])("is whole at bodies and absent below it, in %#", async (path) => {
    expect(await engineer.text(path.replace("OWN", "bodies"))).toMatch(CONTENT);
    // An id is random, and may hold the digits.
    for (const [viewer, level] of [
      [support, "names"],
      [finance, "usage"],
    ] as const)
      expect((await viewer.text(path.replace("OWN", level))).replace(/[\da-f]{16,}/g, "")).not.toMatch(CONTENT);
  });

  test.each(FILTERS)("%j finds its run at bodies alone", async (filter, id) => {
    expect([await idsFor(engineer, filter), await idsFor(finance, filter)]).toEqual([[id], []]);
  });

  test("narrows the overview at bodies alone", async () => {
    const runsFor = async (viewer: Client) => (await overviewFor(viewer, "&by=agent&name=HIV symptoms")).total.runs;
    expect([await runsFor(engineer), await runsFor(finance)]).toEqual([1, 0]);
  });
});

describe("the overview's groups", () => {
  test("have a last row for what the level cannot name", async () => {
    const [below, whole] = [await overviewFor(finance), await overviewFor(engineer)];
    expect(runsBy(below.agent)).toEqual([
      ["Triage Agent", 1],
      ["客服助手", 1],
      [null, 3],
    ]);
    expect(runsBy(whole.agent).at(-1)).toEqual([null, 1]);
    expect(runsBy(below.model)).toEqual([
      ["gpt-4o", 2],
      ["Llama 3.1 8B", 1],
      [null, 1],
    ]);
    expect(runsBy(whole.model)).toEqual([
      ["gpt-4o", 2],
      ["/models/llama-3-8b", 1],
      ["Llama 3.1 8B", 1],
    ]);
  });

  test("add up, also past the hundred commonest names", async () => {
    await addProject("many");
    const viewer = await site.member("usage", { project: "many" });
    await Promise.all(Array.from({ length: 103 }, (_, at) => record(`r${at}`, `agent ${at}`, "gpt-4o", "t", "many")));
    const many = await overviewFor(viewer, "", "many");
    expect(many.agent.at(-1)).toMatchObject({ name: null, more_names: 3, runs: 3 });

    for (const overview of [many, await overviewFor(finance), await overviewFor(engineer)]) {
      const sum = (group: string, figure: string) =>
        overview[group].reduce((total: number, row: Record<string, number>) => total + (row[figure] ?? 0), 0);
      expect(sum("agent", "runs")).toBe(overview.total.runs);
      for (const group of ["agent", "model"]) {
        expect(sum(group, "input_tokens")).toBe(overview.total.input_tokens);
        expect(sum(group, "cost_usd")).toBeCloseTo(overview.total.cost_usd, 9);
      }
    }
  });
});

describe("a trace with no AI in it", () => {
  test("is kept, and left out of lists, downloads and totals unless asked for", async () => {
    expect(await support.run(HEALTH)).toMatchObject({ status: "completed", other: true });
    const queries: Record<string, string>[] = [{}, { status: "completed" }, { sort: "duration" }, { q: "healthz" }];
    for (const query of queries) {
      expect(await idsFor(engineer, query)).not.toContain(HEALTH);
      expect(await idsFor(engineer, { ...query, include: "other" })).toContain(HEALTH);
    }
    expect(await support.text("/api/runs/download")).not.toContain(HEALTH);
    expect(await support.text("/api/runs/download?include=other")).toContain(HEALTH);
    expect((await overviewFor(support)).total.runs).toBe(5);
    expect((await overviewFor(support, "&include=other")).total.runs).toBe(6);
  });

  test("is found by its id", async () => expect(await idsFor(support, { q: HEALTH })).toEqual([HEALTH]));

  test("is listed once a span of a convention comes, even one that no reader knows", async () => {
    await exportSpans(await site.ingest(), span(LATE, 1));
    expect((await overviewFor(support)).total.runs).toBe(5);
    await exportSpans(await site.ingest(), span(LATE, 2, { parent: 1, attributes: { "gen_ai.unheard_of": "x" } }));
    expect(await idsFor(support)).toContain(LATE);
    expect((await overviewFor(support)).total.runs).toBe(6);
    expect((await overviewFor(support, "&include=other")).total.runs).toBe(7);
  });
});

test("samples count in totals and downloads only until the project has a run of its own", async () => {
  await addProject("new");
  const viewer = await site.member("bodies", { project: "new", admin: true });
  await viewer.send("POST", "/api/projects/new/samples", {});
  const samples = await idsFor(viewer);
  const { runs } = await viewer.json("/api/runs?order=asc");
  const counted = async () => ({
    totalled: (await viewer.json(`/api/projects/new/overview?since=${runs[0].started_at.slice(0, 4)}-01-01`)).total
      .runs,
    downloaded: (await viewer.text("/api/runs/download?format=jsonl")).trim().split("\n").length,
  });
  expect(samples.length).toBeGreaterThan(1);
  expect(await counted()).toEqual({ totalled: samples.length, downloaded: samples.length });

  await (await site.writer("own", "new")).append(event("run_created"), event("run_completed"));
  expect(await counted()).toEqual({ totalled: 1, downloaded: 1 });
  expect(await idsFor(viewer)).toHaveLength(samples.length + 1);
});

test("a run of very many models keeps a small summary and right totals, also at an admin's price", async () => {
  await addProject("models");
  const admin = await site.member("usage", { project: "models", admin: true });
  const writer = await site.writer("many-models", "models");
  const call = (id: string, model: string) =>
    event("model_called", { span_id: id, model, input_tokens: 1000, output_tokens: 0 }, undefined, TIME);
  const price = (model: string, input: number) => admin.send("PUT", "/api/prices", { model, input, output: 0 });
  const costs = async () => {
    const { total, model } = await overviewFor(admin, "", "models");
    const byModel = model.reduce((sum: number, row: { cost_usd: number }) => sum + row.cost_usd, 0);
    return [(await admin.run("many-models", "models")).cost_usd, total.cost_usd, byModel].map((usd) => usd.toFixed(6));
  };
  await price("early-1500", 1000);
  await writer.append(...Array.from({ length: 1000 }, (_, at) => call(`a${at}`, `early-${at}`)));
  await writer.append(
    ...Array.from({ length: 1000 }, (_, at) => call(`b${at}`, `early-${1000 + at}`)),
    call("c", "gpt-4o"),
  );

  const [row] = await site.sql(`SELECT "summary" FROM "Run" WHERE "id" = 'many-models'`);
  expect(unpack(new Uint8Array(row.summary)).length).toBeLessThan(20_000);
  expect(await admin.run("many-models", "models")).toMatchObject({ input_tokens: 2_001_000, cost_is_partial: true });
  expect(await idsFor(admin, { model: "early-1999" })).toEqual(["many-models"]);
  expect(await costs()).toEqual(Array(3).fill("1.002500"));

  await price("early-700", 2000);
  await writer.append(call("d", "early-700"));
  expect(await costs()).toEqual(Array(3).fill("5.002500"));
  await admin.send("DELETE", "/api/prices?model=early-1500", undefined);
  expect(await costs()).toEqual(Array(3).fill("4.002500"));

  // Dated snapshots, from before and after a price for a model that is already counted apart.
  await writer.append(call("e", "early-1-2025-01-01"));
  await price("early-1", 1000);
  expect(await costs()).toEqual(Array(3).fill("6.002500"));
  await writer.append(call("f", "early-1-20250202"));
  expect(await costs()).toEqual(Array(3).fill("7.002500"));
});

test("the Connect page can wait for one key's first run, whatever other keys send", async () => {
  const admin = await site.member("bodies", { admin: true });
  const { id, secret } = await (await admin.send("POST", "/api/projects/default/keys", { name: "new" })).json();
  const latest = async (query = "") => (await admin.json(`/api/projects/default/connection${query}`)).latest?.id;
  await record("of-another-key", "support", "gpt-4o", "t");
  expect([await latest(), await latest(`?key=${id}`)]).toEqual(["of-another-key", undefined]);

  const trace = newTraceId();
  await exportSpans(new Client(site.url, secret), span(trace, 1));
  await record("of-another-key-again", "support", "gpt-4o", "t");
  expect(await latest(`?key=${id}`)).toBe(trace);
});
