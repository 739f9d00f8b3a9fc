import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath } from "../support/client";
import { contentOf, folderOf } from "../support/files";
import { load, newProjectOn } from "../support/load-files";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";

let site: LocalSite;
beforeAll(async () => void (site = await LocalSite.start()));
afterAll(() => site.close());

const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const folderWith = (...files: object[][]) => folderOf(files.map((rows, at) => [`${at}.jsonl`, jsonLines(rows)]));

function ordersOf<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, at) => ordersOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

describe("Langfuse's batch exports", () => {
  const [at, end] = ["2026-06-03T10:00:04Z", "2026-06-03T10:00:06Z"];
  const trace = (fit?: unknown[]) => ({ id: "job", timestamp: at, bookmarked: false, fit });
  const span = (id: string, fit: unknown[]) => ({ id, traceId: "job", type: "SPAN", startTime: at, endTime: end, fit });
  const event = (id: string, fit: unknown[]) => ({ ...span(id, fit), latencyMs: 2000 });
  const score = (value: unknown, more = {}) => ({
    id: `score-${value}`,
    traceId: "job",
    name: "fit",
    dataType: "NUMERIC",
    value,
    ...more,
  });
  const SPANS = [span("one", [0.5]), span("two", [1])];

  test.each<[string, object[][], string[]]>([
    ["a trace that repeats its steps'", [SPANS, [trace([0.5, 1])]], ["one 0.5", "two 1"]],
    ["a mean, and one row", [SPANS, [trace([0.75])], [score(0.5, { observationId: "one" })]], ["one 0.5", "two 1"]],
    ["a mean whose rows come apart", [[trace([0.75])], [score(0.5)], [score(1)]], ["run 0.5", "run 1"]],
    ["a boolean as a word", [[trace(["True"])], [score(1, { dataType: "BOOLEAN" })]], ["run true"]],
    ["a boolean as a number", [[trace([0])], [score(0, { dataType: "BOOLEAN" })]], ["run false"]],
    ["labels", [[trace(["good", "poor"])], [score("good", { dataType: "CATEGORICAL" })]], ["run good", "run poor"]],
    ["a value that no row has", [[trace([0.5, 0.1])], [score(0.5)]], ["run 0.1", "run 0.5"]],
    ["two equal rows", [[trace([1])], [score(1), score(1, { id: "again" })]], ["run 1", "run 1"]],
    [
      "events, which all repeat their trace's",
      [[event("one", [0.5, 1]), event("two", [1])], [trace([0.75])]],
      ["one 0.5", "run 1"],
    ],
    [
      "events whose trace has a value between theirs",
      [
        [event("one", [0.2, 0.5]), event("two", [1, 0.5])],
        [span("one", [0.2]), span("two", [1])],
      ],
      ["one 0.2", "run 0.5", "two 1"],
    ],
    ["events whose trace has the value of one", [[event("one", [1, 1]), event("two", [1])]], ["one 1", "run 1"]],
    [
      "events that each have the same value",
      [
        [event("one", [1]), event("two", [1])],
        [span("one", [1]), span("two", [1])],
      ],
      ["one 1", "two 1"],
    ],
    [
      "a lone event, and then all",
      [[event("one", [0.5, 1])], [event("one", [0.5, 1]), event("two", [1])]],
      ["one 0.5", "run 1"],
    ],
    ["events and a row", [[event("one", [1]), event("two", [1])], [score(1)]], ["run 1"]],
  ])("count each score once, together or in any order: %s", async (_, files, expected) => {
    const apart = ordersOf(files.map((rows) => folderWith(rows)));
    for (const folders of [[folderWith(...files)], ...apart]) {
      const { project, member } = await newProjectOn(site);
      for (const folder of folders) await load(folder, project);
      for (const folder of folders) expect((await load(folder, project)).runs).toMatchObject([{ changed: false }]);
      const { scores } = await member.json(`${runPath("job", project)}/scores`);
      expect(scores.map(({ step, value, label }) => `${step ?? "run"} ${value ?? label}`).sort()).toEqual(expected);
    }
  });

  test("leave a person's score alone, and do not give way to it", async () => {
    const { project, member } = await newProjectOn(site);
    const [folder, path] = [folderWith([trace([1])]), `${runPath("job", project)}/scores`];
    await load(folder, project);
    await must(member.send("POST", path, { name: "fit", value: 1 }));
    expect((await load(folder, project)).runs).toMatchObject([{ changed: false }]);
    await load(folderWith([score(1)]), project);
    expect((await member.json(path)).scores).toHaveLength(2);
  });

  test("of scores alone say that they were stored, if they are new or changed", async () => {
    const { project } = await newProjectOn(site);
    const changes = [];
    for (const row of [trace(), score(1), score(1), score(1, { comment: "Neat" })])
      changes.push((await load(folderWith([row]), project)).runs[0].changed);
    expect(changes).toEqual([true, true, false, true]);
  });
});

describe("Langfuse's export to blob storage", () => {
  const timeAt = (second: number) => `2026-06-03 10:00:0${second}.000000`;
  const own = { project_id: "shop", environment: "default" };
  const top = {
    ...own,
    id: "top",
    trace_id: "job",
    type: "SPAN",
    parent_observation_id: "",
    start_time: timeAt(0),
    end_time: timeAt(4),
    name: "sweep",
    level: "ERROR",
    status_message: "No broom",
    input: "Sweep up",
    provided_model_name: "",
    usage_details: {},
    cost_details: {},
    total_cost: 0,
    tool_call_names: [],
  };
  const call = {
    ...top,
    id: "call",
    type: "GENERATION",
    parent_observation_id: "top",
    start_time: timeAt(1),
    level: "DEFAULT",
    provided_model_name: "small-1",
    usage_details: { input: "30", output: "4" },
    total_cost: 0.25,
    tool_call_names: ["fetch"],
  };
  const about = { user_id: "u-1", session_id: "chat-1", tags: ["night"] };
  const scores = [
    { ...own, id: "s", trace_id: "job", observation_id: null, name: "fit", value: 0.5, data_type: "NUMERIC" },
  ];
  const traces = [{ ...own, ...about, id: "job", timestamp: timeAt(0), name: "job", input: "Sweep up", public: false }];
  const events = [{ ...top, parent_observation_id: "remote" }, call].map((row) => ({
    ...row,
    ...about,
    trace_name: "job",
    is_root_observation: row.id === "top",
  }));
  const WRITERS: Record<string, (rows: object[]) => string | Buffer> = {
    jsonl: jsonLines,
    "jsonl.gz": (rows) => gzipSync(jsonLines(rows)),
    json: (rows) => JSON.stringify(rows),
    csv: (rows) => stringify(rows, { header: true, quoted: true, cast: { boolean: String } }),
  };

  test("has the same run from two periods, together or in any order", async () => {
    const late = { ...events[1], end_time: timeAt(6) };
    const apart = ordersOf([folderWith([events[0]]), folderWith([late])]);
    for (const folders of [[folderWith([events[0]], [late])], ...apart]) {
      const { project, member } = await newProjectOn(site);
      for (const folder of folders) await load(folder, project);
      for (const folder of folders) expect((await load(folder, project)).runs).toMatchObject([{ changed: false }]);
      expect(await member.run("job", project)).toMatchObject({
        status: "failed",
        error: "No broom",
        started_at: "2026-06-03T10:00:00.000000Z",
        ended_at: "2026-06-03T10:00:06.000000Z",
      });
    }
  });

  test.each(Object.keys(WRITERS))("is read as %s, with its manifests and empty periods", async (ending) => {
    for (const tables of [
      { traces, observations: [call, top], scores },
      { observations_v2: events, scores },
    ]) {
      const files = Object.entries(tables).flatMap(([table, rows]): [string, string | Buffer][] => [
        [`${table}/2026-06-03T11-00-00.${ending}`, WRITERS[ending](rows)],
        [`${table}/2026-06-03T12-00-00.${ending}`, WRITERS[ending]([])],
      ]);
      const manifest = JSON.stringify({ version: 1, exportSource: "EVENTS", window: {}, tables: [], files: [] });
      const { project, member } = await newProjectOn(site);
      expect((await load(folderOf([...files, ["manifests/one.json", manifest]]), project)).problems).toEqual([]);
      expect(await member.run("job", project)).toMatchObject({
        status: "failed",
        error: "No broom",
        title: "Sweep up",
        started_at: "2026-06-03T10:00:00.000000Z",
        models: ["small-1"],
        input_tokens: 30,
        cost_usd: 0.25,
        user: "u-1",
        thread_id: "chat-1",
        tags: ["night"],
      });
      expect((await member.json(`${runPath("job", project)}/scores`)).scores).toMatchObject([
        { name: "fit", value: 0.5 },
      ]);
    }
  });
});

describe("a file of OTLP", () => {
  const ids = { traceId: "ab".repeat(16), spanId: "cd".repeat(8) };
  const attributes = (fields: Record<string, string>) =>
    Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const span = {
    ...ids,
    name: "chat",
    startTimeUnixNano: "1780000000000000000",
    endTimeUnixNano: "1780000001000000000",
    attributes: attributes({ "gen_ai.operation.name": "chat", "gen_ai.request.model": "small-1" }),
  };
  const logged = (eventName: string, fields: Record<string, string>) => ({
    ...ids,
    eventName,
    timeUnixNano: span.endTimeUnixNano,
    attributes: attributes(fields),
  });
  const logsOf = (...logRecords: object[]) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  const SPANS = { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
  const LOGS = logsOf(
    logged("gen_ai.user.message", { content: "Sweep up" }),
    logged("gen_ai.choice", { message: "Swept." }),
    logged("gen_ai.evaluation.result", { "gen_ai.evaluation.name": "fit", "gen_ai.evaluation.score.label": "good" }),
  );

  test("gives its spans the messages and evaluations of its log records, whichever comes first", async () => {
    for (const folders of [[folderWith([LOGS, SPANS])], ...ordersOf([folderWith([LOGS]), folderWith([SPANS])])]) {
      const { project, member } = await newProjectOn(site);
      for (const folder of folders) expect(await load(folder, project)).toMatchObject({ problems: [], leftOut: [] });
      for (const folder of folders) expect((await load(folder, project)).runs).toMatchObject([{ changed: false }]);
      const run = await member.run(ids.traceId, project);
      expect(run).toMatchObject({ status: "completed", evidence: "sealed", title: "Sweep up", answer: "Swept." });
      expect((await member.json(`${runPath(ids.traceId, project)}/scores`)).scores).toMatchObject([{ name: "fit" }]);
    }
  });

  test("is selected whole, though its log records come before their span", async () => {
    const [{ logRecords }] = LOGS.resourceLogs[0].scopeLogs;
    const folder = folderWith([logsOf(...logRecords.slice(2)), logsOf(...logRecords.slice(0, 2)), SPANS]);
    const { project, member } = await newProjectOn(site);
    expect((await load(folder, project, { since: 1780000002000 })).runs).toEqual([]);
    await load(folder, project, { since: 1780000000000 });
    expect(await member.run(ids.traceId, project)).toMatchObject({ title: "Sweep up", answer: "Swept." });
    expect((await member.json(`${runPath(ids.traceId, project)}/scores`)).scores).toMatchObject([{ name: "fit" }]);
  });

  test.each<[string, (admin: Office, project: string) => Promise<unknown>]>([
    [
      "a mask was added",
      (admin, project) => admin.admin("PATCH", `projects/${project}/keeping`, { patterns: ["Sweep"] }),
    ],
    [
      "the project stores less",
      (admin, project) => admin.admin("PATCH", `projects/${project}/keeping`, { store: "usage" }),
    ],
    [
      "its run was erased",
      (admin, project) => must(admin.send("POST", "/api/storage/erase", { by: "run", project, value: ids.traceId })),
    ],
  ])("adds nothing when it comes again after %s", async (_, change) => {
    const member = await Office.withToken(site);
    const project = await member.add("project");
    const folder = folderWith([SPANS, logsOf(...LOGS.resourceLogs[0].scopeLogs[0].logRecords.slice(0, 2))]);
    await load(folder, project);
    await change(member, project);
    const before = await contentOf(member, ids.traceId, project);
    const { runs } = await load(folder, project);
    expect(await contentOf(member, ids.traceId, project)).toEqual(before);
    expect(runs).toMatchObject([{ changed: false }]);
  });

  test("says once that its metrics and other log records were left out", async () => {
    const others = [{ resourceMetrics: [{}] }, logsOf({ body: { stringValue: "Ready" } })];
    const { project } = await newProjectOn(site);
    expect(await load(folderWith([SPANS, ...others, ...others]), project)).toMatchObject({
      problems: [],
      leftOut: [expect.stringContaining("metrics"), expect.stringContaining("Log records")],
    });
  });
});
