import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { FileDestination } from "@/lib/features/transfer/files/outbox";
import { tryParseJson } from "@/lib/json/parse";
import { runPath } from "../support/client";
import { ROOT } from "../support/command";
import { contentOf, fileCase, fileCases, filesIn, folderOf, FILES, type FileCase } from "../support/files";
import { load, newProjectOn } from "../support/load-files";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";

const UPSTREAM = fileCases(process.env.RUNGLASS_TEST_FILES ?? path.join(ROOT, "../shared/files/upstream"));
const BAKERY = fileCase("claude-code/streamed-turns");
const BATCH = fileCase("langfuse/batch-exports");

let site: LocalSite;
let reader: Member;
let counter: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  [reader, counter] = [await site.member("bodies"), await site.member("usage")];
  for (const { input } of [...fileCases(), ...UPSTREAM]) expect((await load(input)).problems).toEqual([]);
});
afterAll(() => site.close());

const newProject = () => newProjectOn(site);

/** Imports folders into a new project, one after another, and expects what the case gave as it is. */
async function expectSame({ runs }: FileCase, ...folders: string[]) {
  const { project, member } = await newProject();
  for (const folder of folders) expect((await load(folder, project)).problems).toEqual([]);
  expect((await member.json("/api/runs")).runs).toHaveLength(runs.length);
  for (const { id } of runs) expect(await contentOf(member, id, project)).toEqual(await contentOf(reader, id));
}

function rewritten({ input }: FileCase, change: (text: string, name: string) => string | Buffer) {
  const isData = (name: string) => /\.(jsonl?|csv)$/.test(name);
  return folderOf([...filesIn(input)].map(([name, bytes]) => [name, isData(name) ? change(`${bytes}`, name) : bytes]));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

async function check({ input, runs }: FileCase) {
  const again = await load(input);
  expect(again.runs.map(({ id, changed }) => [id, changed]).sort()).toEqual(runs.map(({ id }) => [id, false]).sort());
  for (const { readable, models, tools, ...exact } of runs) {
    const run = await reader.run(exact.id);
    expect.soft(run).toMatchObject({ ...exact, evidence: "sealed", parts: 1 });
    expect.soft([run.models.toSorted(), run.tools.toSorted()]).toEqual([models.toSorted(), tools.toSorted()]);
    const words = stringsIn(await reader.items(`${runPath(exact.id)}/replay`)).join("\n");
    for (const text of readable) expect.soft(words).toContain(text);

    expect((await counter.run(exact.id)).models.toSorted()).toEqual(models.toSorted());
    for (const route of ["", "/replay", "/feed?level=usage", "/feed?level=names", "/outline", "/related", "/scores"])
      expect.soft(await counter.text(runPath(exact.id) + route)).not.toMatch(/canary/i);
  }
}

describe("a case gives its expected result, shows no content below bodies, and changes nothing when imported again", () => {
  test.each(fileCases())("$name", check);
  test("other people's files", async ({ skip }) => {
    skip(UPSTREAM.length === 0, "They are not in the repository. Set RUNGLASS_TEST_FILES to a folder of such cases.");
    for (const each of UPSTREAM) await check(each);
  });
  test("nor does the list or a search", async () => {
    expect((await reader.json("/api/runs?q=CANARY")).runs.length).toBeGreaterThan(20);
    expect((await counter.json("/api/runs?q=CANARY")).runs).toEqual([]);
    expect(await counter.text("/api/runs?limit=200")).not.toMatch(/canary/i);
  });
});

describe("a session", () => {
  const stepsOf = async (id: string) => (await reader.json(`${runPath(id)}/outline`)).steps;

  test("has the user's turns at the top, and each sub-agent under the call that started it", async () => {
    const steps = await stepsOf(fileCase("claude-code/subagents-compaction").runs[0].id);
    const parentOf = (step) => steps.slice(0, steps.indexOf(step)).findLast(({ depth }) => depth < step.depth);
    expect(steps.filter(({ depth }) => depth === 0).map(({ name }) => name)).toEqual(["Turn 1", "Turn 2", "Turn 3"]);
    const helpers = steps.filter(({ name }) => name === "general-purpose");
    expect(helpers.map((step) => parentOf(step).name)).toEqual(["Agent", "Agent"]);
    expect(steps.filter(({ name }) => name === "History compacted")).toHaveLength(1);
  });

  test("that began as a copy is linked to its original", async () => {
    const [original, ...copies] = fileCase("claude-code/resume-and-fork").runs;
    for (const { id } of copies) expect((await reader.json(`${runPath(id)}/related`)).parent.id).toBe(original.id);
  });

  test.each(fileCases().filter(({ name }) => /streamed|classic/.test(name)))(
    "that is imported after each line ends as if it were imported once: $name",
    async (each) => {
      const linesOf = (text: string) => text.split(/(?<=\n)/);
      const cuts = Array.from({ length: 45 }, (_, count) =>
        rewritten(each, (text) => linesOf(text).slice(0, count).join("")),
      );
      await expectSame(each, ...cuts, each.input, cuts[10], cuts[20]);
    },
  );

  test("reads no file through a link or outside the folder", async () => {
    const outside = folderOf([["private.txt", "not for the site"]]);
    const files = [...filesIn(BAKERY.input)];
    const [spilled] = files.find(([name]) => name.includes("tool-results")) ?? [""];
    const folder = folderOf([...files.filter(([name]) => name !== spilled), [`${spilled}.kept`, ""]]);
    symlinkSync(path.join(outside, "private.txt"), path.join(folder, spilled));
    const { project, member } = await newProject();
    await load(folder, project);
    const replay = await member.text(`${runPath(BAKERY.runs[0].id, project)}/replay`);
    expect(replay).toContain("Output too large");
    expect(replay).not.toContain("not for the site");
    expect(await reader.text(`${runPath(BAKERY.runs[0].id)}/replay`)).not.toContain("Output too large");
  });

  test("has its credentials masked before they are sent, and its colour codes dropped", async () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const folder = rewritten(BAKERY, (text) =>
      text.replaceAll("1998 != 1999", `\\u001b[31m${key}\\u001b[0m`).replace("pytest -q", key),
    );
    let sent = "";
    const wire: FileDestination = { isRemote: true, send: async (body) => ((sent += body), { runs: [] }) };
    await load(folder, "default", {}, wire);
    expect(sent).toContain("test_total failed");
    expect(sent).not.toMatch(/a1B2|\[31m/);
  });
});

describe("an export", () => {
  test("keeps its dates, threads, end users and scores", async () => {
    const { id } = BATCH.runs[0];
    const about = { thread_id: "session-c6aae9", user: "user-7", tags: ["sample"] };
    expect(await reader.run(id)).toMatchObject({ ...about, started_at: expect.stringMatching(/^2026-06-02T10:00:00/) });
    expect((await reader.json(`${runPath(id)}/scores`)).scores).toContainEqual(
      expect.objectContaining({ name: "helpfulness", value: 0.8 }),
    );
  });

  test("of observations gains what the export of their traces says, in a later import", async () => {
    const only = (word: string) => folderOf([...filesIn(BATCH.input)].filter(([name]) => name.includes(word)));
    await expectSame(BATCH, only("observations"), only("traces"));
  });

  test("of traces gains how each ended from the export of their observations, in a later import", async () => {
    const [at, end] = ["2026-06-03T10:00:04.000000Z", "2026-06-03T10:00:06.000000Z"];
    const trace = { id: "job-1", timestamp: at, name: "job", userId: "u-1", input: "Sweep up", bookmarked: false };
    const step = { id: "one", traceId: "job-1", type: "SPAN", startTime: at, endTime: end };
    const rows = [trace, { ...step, level: "ERROR", statusMessage: "No broom" }];
    const folders = rows.map((row) => folderOf([["export.jsonl", JSON.stringify(row)]]));
    const { project, member } = await newProject();
    const changes = [];
    for (const folder of [...folders, ...folders]) changes.push((await load(folder, project)).runs[0].changed);
    expect(changes).toEqual([true, true, false, false]);
    const run = await member.run("job-1", project);
    expect(run).toMatchObject({ status: "failed", error: "No broom", title: "Sweep up", user: "u-1", ended_at: end });
  });

  test("made while a call was under way gains its tokens and its ending from a later one", async () => {
    const [at, end] = ["2026-06-03T10:00:04.000000Z", "2026-06-03T10:00:06.000000Z"];
    const trace = { id: "job-2", timestamp: at, name: "job" };
    const begun = { id: "one", traceId: "job-2", type: "GENERATION", model: "small-1", startTime: at };
    const ended = { ...begun, endTime: end, usageDetails: { input: 30, output: 4 }, level: "ERROR" };
    const { project, member } = await newProject();
    const changes = [];
    for (const step of [begun, begun, ended, begun, ended]) {
      const folder = folderOf([["trace.json", JSON.stringify({ trace, observations: [step] })]]);
      changes.push((await load(folder, project)).runs[0].changed);
    }
    expect(changes).toEqual([true, false, true, false, false]);
    const totals = { input_tokens: 30, output_tokens: 4 };
    expect(await member.run("job-2", project)).toMatchObject({ status: "failed", ended_at: end, ...totals });
  });

  test("of scores says which runs are not here yet, and keeps their scores", async () => {
    const at = "2026-06-03T10:00:04Z";
    const score = { id: "s", traceId: "job-3", name: "fit", dataType: "NUMERIC", value: 1 };
    const trace = { id: "job-3", timestamp: at, bookmarked: false };
    const [scores, traces] = [score, trace].map((row) => folderOf([["export.jsonl", JSON.stringify(row)]]));
    const { project, member } = await newProject();
    expect((await load(scores, project)).runs).toMatchObject([{ refused: expect.stringContaining("scores are kept") }]);
    await load(traces, project);
    expect((await member.json(`${runPath("job-3", project)}/scores`)).scores).toMatchObject([{ name: "fit" }]);
    expect((await load(scores, project)).problems).toEqual([]);
  });

  test("of events names the call that failed, though its top observation's parent is missing", async () => {
    const [at, later, end] = ["04", "05", "06"].map((second) => `2026-06-03T10:00:${second}Z`);
    const failed = { traceId: "job-4", endTime: end, level: "ERROR", statusMessage: "No broom" };
    const rows = [
      { ...failed, id: "one", type: "AGENT", parentObservationId: "request", startTime: at },
      { ...failed, id: "two", type: "TOOL", name: "sweep", parentObservationId: "one", startTime: later },
    ];
    await load(folderOf([["events.json", JSON.stringify(rows)]]));
    expect(await reader.run("job-4")).toMatchObject({ status: "failed", failed_step: "sweep" });
  });

  test("of LangSmith may be a page of its API", async () => {
    const times = { start_time: "2026-06-03T10:00:04Z", end_time: "2026-06-03T10:00:06Z" };
    const items = [{ id: "job-5", trace_id: "job-5", run_type: "LLM", prompt_tokens: 30, ...times }];
    await load(folderOf([["page.json", JSON.stringify({ items, next_cursor: null })]]));
    expect(await reader.run("job-5")).toMatchObject({ status: "completed", input_tokens: 30 });
  });

  test("of OTLP fails where a stream's last call did, as at the endpoint", async () => {
    const traceId = "5a".repeat(16);
    const span = (spanId: string, end: number, said: object, more = {}) => ({
      traceId,
      spanId: spanId.repeat(16),
      startTimeUnixNano: "1780400000000000000",
      endTimeUnixNano: `178040000${end}000000000`,
      attributes: Object.entries(said).map(([key, stringValue]) => ({ key, value: { stringValue } })),
      ...more,
    });
    const refused = { parentSpanId: "1".repeat(16), status: { code: 2, message: "No room" } };
    const spans = [
      span("2", 1, { "ai.operationId": "ai.streamText.doStream" }, refused),
      span("1", 2, { "ai.operationId": "ai.streamText", "ai.response.finishReason": "other" }),
    ];
    const request = { resourceSpans: [{ scopeSpans: [{ scope: { name: "ai" }, spans }] }] };
    await load(folderOf([["stream.json", JSON.stringify(request)]]));
    expect(await reader.run(traceId)).toMatchObject({ status: "failed", error: "No room" });
  });

  test("whose top span has a parent in another service ends with the import", async () => {
    const [traceID, references] = ["abc456", [{ refType: "CHILD_OF", traceID: "abc456", spanID: "2e" }]];
    const spans = [{ traceID, spanID: "1f", references, startTime: 1780400000000000, duration: 2000 }];
    await load(folderOf([["jaeger.json", JSON.stringify({ data: [{ traceID, spans }] })]]));
    expect(await reader.run(traceID.padStart(32, "0"))).toMatchObject({ status: "completed", evidence: "sealed" });
  });

  test("from Jaeger is read as its OTLP would be", async () => {
    const tags = Object.entries({
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "small-1",
      "gen_ai.usage.input_tokens": 12,
    });
    const span = {
      traceID: "abc123",
      spanID: "1f",
      operationName: "chat",
      startTime: 1780400000000000,
      duration: 2000,
      processID: "p1",
    };
    const spans = [
      { ...span, tags: tags.map(([key, value]) => ({ key, value, type: value === 12 ? "int64" : "string" })) },
    ];
    const data = [{ traceID: "abc123", spans, processes: { p1: { serviceName: "shop" } } }];
    await load(folderOf([["jaeger.json", JSON.stringify({ data, total: 0, errors: null })]]));
    expect(await reader.run("abc123".padStart(32, "0"))).toMatchObject({
      status: "completed",
      models: ["small-1"],
      input_tokens: 12,
      started_at: "2026-06-02T11:33:20.000000Z",
      ended_at: "2026-06-02T11:33:20.002000Z",
    });
  });

  test("from Tempo is read as its OTLP would be", async () => {
    const each = fileCase("otlp/one-request");
    const asTempo = (text: string) =>
      text
        .replace("resourceSpans", "batches")
        .replaceAll("scopeSpans", "instrumentationLibrarySpans")
        .replace(/(?<=Id": ")[\da-f]+/gi, (hex) => Buffer.from(hex, "hex").toString("base64"));
    await expectSame(each, rewritten(each, asTempo));
  });
});

describe("files as people save them", () => {
  const dated = fileCases().filter(({ name }) => name !== "atif/totals-only");
  test.each(dated)("with a byte order mark and Windows line ends: $name", async (each) => {
    const asOnWindows = (text: string, name: string) =>
      `\ufeff${name.endsWith(".csv") ? stringify(parse(text), { record_delimiter: "windows", quoted: true }) : text.replaceAll("\n", "\r\n")}`;
    await expectSame(each, rewritten(each, asOnWindows));
  });

  test("as one list, indented, or gzipped", async () => {
    const each = fileCase("langsmith/flat-runs");
    const lines = `${filesIn(each.input).get("runs.jsonl")}`;
    const runs = lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    await expectSame(each, folderOf([["list", JSON.stringify(runs)]]));
    await expectSame(each, folderOf([["reply.json", JSON.stringify({ runs, cursors: { next: null } }, null, 2)]]));
    await expectSame(each, folderOf([["sorted.json", JSON.stringify({ cursors: { next: null }, runs })]]));
    await expectSame(each, folderOf([["jq.jsonl", runs.map((run) => JSON.stringify(run, null, 2)).join("\n")]]));
    await expectSame(each, folderOf([["runs.jsonl.gz", gzipSync(lines.trim())]]));
  });

  const inSpreadsheet = (change: (csv: string) => string | Buffer) =>
    rewritten(BATCH, (text, name) => (name.endsWith(".csv") ? change(text) : text));

  test.each([";", "\t"])("through a spreadsheet that separates with %j and adds empty rows", async (delimiter) => {
    await expectSame(
      BATCH,
      inSpreadsheet((csv) => `${stringify(parse(csv), { delimiter })}${delimiter.repeat(29)}\n\n`),
    );
  });

  const inRows = (change: (row: string[], index: number) => string[]) => (csv: string) =>
    stringify(parse(csv).map(change));
  const asJson = (isQuoted: RegExp) =>
    inRows((row, index) => row.map((cell) => (index > 0 && isQuoted.test(cell) ? JSON.stringify(cell) : cell)));

  test.each<[string, (csv: string) => string]>([
    ["times in quotes, as Langfuse writes them", asJson(/^2026-/)],
    ["all text in quotes, as Langfuse has written it", asJson(/^(?![\d.]+$)/)],
    ["a sep= line", (csv) => `sep=;\r\n${stringify(parse(csv), { delimiter: ";" })}`],
    ["a title and notes above the header", (csv) => `Our "best traces\n\nExported:,June\n${csv}`],
    [
      "the header typed again in words",
      inRows((row, index) => (index > 0 ? row : row.map((name) => name.replace(/[A-Z]/g, " $&").toUpperCase()))),
    ],
    ["a space after each comma", (csv) => stringify(parse(csv), { delimiter: ", ", quoted: true })],
  ])("a CSV with %s", async (_, change) => {
    await expectSame(BATCH, inSpreadsheet(change));
  });

  test("LangSmith's runs from a data frame, with decimal commas or a cell that could be misread", async () => {
    const each = fileCase("langsmith/flat-runs");
    const runs = `${filesIn(each.input).get("runs.jsonl")}`.trim().split("\n");
    const cast = { number: (count: number) => `${count},0`, object: JSON.stringify };
    const columns = [...new Set(runs.flatMap((line) => Object.keys(JSON.parse(line))))];
    const rows = runs.map((line) => JSON.parse(line));
    for (const row of rows) row.total_cost = row.total_cost?.toString().replace(".", ",");
    const csv = stringify(rows, { header: true, columns, delimiter: ";", cast });
    await expectSame(each, folderOf([["runs.csv", csv]]));

    const untidy = `Runs\n${csv.replace(";1300,0;", ";1.300;")}Total;;;\n`;
    const { runs: stored, problems } = await load(folderOf([["runs.csv", untidy]]), (await newProject()).project);
    expect(problems).toEqual([expect.stringMatching(/row 10: prompt_tokens is "1\.300".* row 13: It is not a run/)]);
    expect(stored).toHaveLength(each.runs.length);
  });

  test("a table of something else is named as that", async () => {
    expect((await load(folderOf([["prices.csv", "bread,price\nrye,3\n"]]))).problems).toEqual([
      expect.stringMatching(/no row names the columns .* It begins: bread,price$/),
    ]);
  });

  test("a Codex log that Codex has compressed is read, and a damaged one is named", async () => {
    const each = fileCase("codex/classic-turns");
    const [[name, log]] = filesIn(each.input);
    // One frame with a window of 128 KiB, and one block that is stored as it is.
    const head = Buffer.from("28b52ffd0038000000", "hex");
    head.writeUIntLE(log.length * 8 + 1, 6, 3);
    const packed = Buffer.concat([head, log]);
    await expectSame(each, folderOf([[`${name}.zst`, packed]]));
    for (const damaged of [packed.subarray(0, -500), log])
      expect((await load(folderOf([["a.jsonl.zst", damaged]]), (await newProject()).project)).problems).toEqual([
        expect.stringContaining("does not inflate as zstd"),
      ]);
  });

  test("with line ends of two kinds", async () => {
    await expectSame(
      BATCH,
      inSpreadsheet((csv) => stringify(parse(csv), { quoted: true }).replace("\n", "\r\n")),
    );
  });

  test("a trajectory with a speaker that its format lacks is refused, and not read as the system's words", async () => {
    const misspelt = rewritten(fileCase("atif/totals-only"), (text) =>
      text.replace('"source": "agent"', '"source": "Agent"'),
    );
    expect(await load(misspelt, (await newProject()).project)).toEqual({
      runs: [],
      leftOut: [],
      problems: [expect.stringContaining('source of step 2 is not "system", "user" or "agent"')],
    });
  });

  test.each<[string, (csv: string) => string | Buffer, RegExp]>([
    ["added a row of totals", (csv) => `${csv.trimEnd()}\nTotal,,,1352\n`, /not a trace, an observation or a score/],
    [
      "rewrote the dates",
      (csv) => csv.replaceAll(/2026-06-03T(\d\d:\d\d)[^"]*/g, "03/06/2026 $1"),
      /row 2: startTime is "03\/06\/2026 10:00".*spreadsheet/,
    ],
    [
      "took an id for a number",
      (csv) => csv.replace("b4b204b02a28ab0e", "1.23457E+15"),
      /row 2: .*spreadsheet has taken an id for a number/,
    ],
    ["saved UTF-16", (csv) => Buffer.from(`\ufeff${csv}`, "utf16le"), /not UTF-8/],
    ["packed it with xz", () => Buffer.from("fd377a585a000004e6d6b446", "hex"), /unpack it/],
    ["saved Windows-1252", (csv) => Buffer.from(csv.replace("breads", "crêpes"), "latin1"), /not UTF-8/],
  ])("through a spreadsheet that %s, the cause is named and the other files go on", async (_, change, cause) => {
    const { runs, problems } = await load(inSpreadsheet(change), (await newProject()).project);
    expect(problems).toEqual([expect.stringMatching(cause)]);
    expect(runs.map(({ id }) => id)).toEqual(expect.arrayContaining([BATCH.runs[0].id, BATCH.runs[1].id]));
  });

  test("a damaged line costs only itself, and a file that is cut short says so", async () => {
    const { project, member } = await newProject();
    const damaged = rewritten(BAKERY, (text) => text.replace('"operation":"enqueue"', '"opera'));
    expect((await load(damaged, project)).problems).toEqual([
      expect.stringMatching(/^At line 14: It is not a valid JSON/),
    ]);
    expect(await contentOf(member, BAKERY.runs[0].id, project)).toEqual(await contentOf(reader, BAKERY.runs[0].id));
    const short = rewritten(fileCase("otlp/one-request"), (text) => text.slice(0, -200));
    expect((await load(short, project)).problems).toEqual([expect.stringContaining("cut short")]);
  });
});

describe("the command", () => {
  const CODEX = fileCase("codex/classic-turns");
  const home = () =>
    folderOf([
      ...filesIn(BAKERY.input),
      ...filesIn(CODEX.input),
      ["history.jsonl", "not a log"],
      ["todos/list.json", "{}"],
      ["projects/-home-dev-left/a.jsonl", '{"type":"summary","summary":"Left","leafUuid":"1"}\n'],
    ]);

  test("pushes an agent's folder, reads only its logs, and prints the addresses", async () => {
    const { project, member } = await newProject();
    const env = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest(project)).token };
    const { code, stdout, stderr } = await site.run(["push", home()], { env });
    expect([code, stderr]).toEqual([0, expect.stringContaining("2 stored, 0 unchanged, 0 refused")]);
    expect(stderr).not.toContain("left out");
    for (const { id } of [...BAKERY.runs, ...CODEX.runs]) {
      expect(stdout).toContain(`${site.url}/p/${project}/runs/${id}\n`);
      expect(await contentOf(member, id, project)).toEqual(await contentOf(reader, id));
    }
  });

  test("lists with --dry-run what --since and --cwd leave, and needs no key for that", async () => {
    const listed = async (...options: string[]) =>
      (await site.ok(["push", home(), "--dry-run", ...options])).split("\n");
    expect(await listed("--since", "2026-08-03T09:01:50Z")).toEqual([
      `${BAKERY.runs[0].id}\tclaude-code\t2026-08-03T09:00Z\t${(await reader.run(BAKERY.runs[0].id)).steps} steps\t/home/dev/CANARY_bakery`,
    ]);
    expect(await listed("--cwd", "/home/dev/CANARY-library")).toEqual([expect.stringContaining(CODEX.runs[0].id)]);
    expect((await load(home(), "default", { cwd: "/home/dev/CANARY-lib" })).runs).toEqual([]);
    expect((await load(BATCH.input, "default", { since: Date.parse("2026-06-03") })).runs).toMatchObject([
      { id: BATCH.runs[2].id },
    ]);
  });

  test("imports an archive, names the file that it does not understand, and exits with 1", async () => {
    const folder = folderOf([...filesIn(BATCH.input), ["prices.json", '{"bread": 3}']]);
    const archive = path.join(folderOf([]), "all.tar.gz");
    execFileSync("tar", ["-czf", archive, "-C", folder, "."]);
    const { code, stdout, stderr } = await site.run(["import", archive, "--project", (await newProject()).project]);
    expect([code, stdout]).toEqual([1, "3 stored, 0 unchanged, 0 refused; 0 not verified.\n"]);
    expect(stderr).toMatch(/all\.tar\.gz\/prices\.json: left out\. It is not a Claude Code .* the keys: bread\./);
  });
});

describe("an upload", () => {
  const upload = (member: Member, project: string, name: string, body: Buffer) =>
    member.fetch(`/api/projects/${project}/archives?name=${encodeURIComponent(name)}`, { method: "POST", body });

  test("may be one file, whatever its name", async () => {
    const { project, member } = await newProject();
    const [bytes] = filesIn(path.join(FILES, "otlp/one-request/input")).values();
    const reply = await upload(member, project, "../.my trace", bytes);
    expect(await reply.json()).toEqual({
      runs: [{ id: fileCase("otlp/one-request").runs[0].id, result: "stored", evidence: "sealed" }],
    });
    const refused = await upload(member, project, "notes.txt", Buffer.from("some words"));
    expect([refused.status, (await refused.json()).detail]).toEqual([
      400,
      expect.stringContaining("It is not a Claude Code"),
    ]);
  });

  test("does not bring back a run that was deleted", async () => {
    const { project } = await newProject();
    await site.sql(`INSERT INTO "Tombstone" ("project", "id") VALUES ($1, $2)`, project, BATCH.runs[0].id);
    expect((await load(BATCH.input, project)).problems).toEqual([expect.stringContaining("was deleted")]);
    expect(await site.sql(`SELECT "id" FROM "Run" WHERE "project" = $1`, project)).toHaveLength(2);
  });
});

/** A value of another type in some place of a record, or a place less. */
function mutated(value: unknown, choose: (below: number) => number): unknown {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  const odd = [undefined, null, -1, 1e308, "", "\u0000\ud800", "9999-99-99", true, [], [null], {}, [[{}]], "__proto__"];
  if (keys.length === 0 || choose(8) === 0) return odd[choose(odd.length)];
  const key = keys[choose(keys.length)];
  return Object.assign(structuredClone(value), { [key]: mutated(value[key], choose) });
}

test.each(fileCases())("damaged records give only runs and clean refusals: $name", async (each) => {
  const generator = xorshift128plus(20);
  const choose = (below: number) => uniformInt(generator, 0, below - 1);
  function damaged(text: string) {
    const record = tryParseJson(text) === undefined ? undefined : JSON.parse(text);
    if (record === undefined) return text.slice(0, choose(text.length + 1)) + text.slice(choose(text.length + 1));
    return JSON.stringify(mutated(mutated(record, choose), choose)) ?? "";
  }
  for (let round = 0; round < Number(process.env.RUNGLASS_TEST_ROUNDS ?? 4); round++) {
    const folder = rewritten(each, (text) =>
      tryParseJson(text) === undefined
        ? text.replace(/.+/g, (line) => (choose(3) === 0 ? damaged(line) : line))
        : damaged(text),
    );
    const { project, member } = await newProject();
    const { runs, problems } = await load(folder, project);
    expect(problems.join("\n")).not.toMatch(
      /TypeError|RangeError|Cannot read|is not (a function|iterable)|undefined|Invalid time/,
    );
    for (const { id } of runs.filter(({ changed }) => changed)) await member.text(`${runPath(id, project)}/markdown`);
  }
});
