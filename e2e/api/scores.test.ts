import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { LangfuseClient } from "@langfuse/client";
import { Client as LangSmith } from "langsmith";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Runglass } from "@/sdk/src";
import { itemsIn, runPath, type Client } from "../support/client";
import { idsFor, tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import { must, Office, problemOf } from "../support/office";
import { chat, exportSpans, keyValues, newTraceId, span } from "../support/spans";
import { startNode } from "../support/tracer";
import { event } from "../support/writer";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;

let site: LocalSite, admin: Office, key: Client;
beforeAll(async () => {
  site = await LocalSite.start();
  [admin, key] = [await Office.withToken(site), await site.ingest()];
});
afterAll(() => site.close());

const scoresOf = async (id: string, reader: Client = admin) => (await reader.json(`${runPath(id)}/scores`)).scores;
const score = (id: string, body: object) => must(key.send("POST", `/api/ingest/runs/${id}/scores`, body));
const langsmith = () => new LangSmith({ apiUrl: `${site.url}/langsmith`, apiKey: key.token, autoBatchTracing: false });

async function langsmithRun() {
  const [id, child] = [randomUUID(), randomUUID()];
  const done = { inputs: {}, outputs: {}, start_time: Date.now(), end_time: Date.now(), trace_id: id };
  await langsmith().createRun({ id, name: "agent", run_type: "chain", ...done });
  await langsmith().createRun({ id: child, parent_run_id: id, name: "search", run_type: "tool", ...done });
  return { id, child };
}

test("LangSmith's JavaScript client scores a run and a step", async () => {
  const { id, child } = await langsmithRun();
  await langsmith().createFeedback(id, "thumbs", { score: 0, comment: "Invented" });
  await langsmith().createFeedback(child, "tone", { value: "curt" });
  expect(await scoresOf(id)).toMatchObject([
    { name: "thumbs", value: 0, comment: "Invented", step: null },
    { name: "tone", value: "curt", step: child },
  ]);
});

test.skipIf(!PYTHON)("LangSmith's Python client scores a run, by itself and in a batch", async () => {
  const { id } = await langsmithRun();
  const program = `from langsmith import Client
client = Client()
client.create_feedback("${id}", "correct", score=True)
client.create_feedback("${id}", "batched", score=0.5, trace_id="${id}")
client.flush()`;
  const env = { LANGSMITH_ENDPOINT: `${site.url}/langsmith`, LANGSMITH_API_KEY: key.token } as never;
  await promisify(execFile)(PYTHON, ["-c", program], { env });
  expect(await scoresOf(id)).toMatchObject([
    { name: "correct", value: true },
    { name: "batched", value: 0.5 },
  ]);
});

test("Langfuse's client scores a trace before it has come, and an evaluation event is a score", async () => {
  const traceId = newTraceId();
  const langfuse = new LangfuseClient({ baseUrl: site.url, publicKey: "pk", secretKey: key.token });
  langfuse.score.create({ traceId, name: "helpful", value: 1, dataType: "BOOLEAN" });
  await langfuse.score.flush();
  const attributes = keyValues({ "gen_ai.evaluation.name": "relevance", "gen_ai.evaluation.score.value": 4 });
  const events = [{ name: "gen_ai.evaluation.result", timeUnixNano: "1790000000000000000", attributes }];
  await exportSpans(key, span(traceId, 1, { attributes: chat("gpt-4o", 1, 1), events }));
  expect(await scoresOf(traceId)).toMatchObject([
    { name: "helpful", value: true },
    { name: "relevance", value: 4 },
  ]);
});

test("the tracer scores before, during and after a run, and a bad score costs it nothing else", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const runglass = new Runglass({ url: site.url, key: key.token });
  const trace = runglass.trace("Scored");
  trace.score("early", "before");
  const step = trace.step("search", { kind: "tool" });
  trace.score("", 1);
  trace.score("found", true, { step: step.id });
  step.end();
  trace.end("Done");
  trace.score("late", 0.25, { comment: "Thin" });
  expect(await runglass.flush()).toBe(true);
  expect(await admin.run(trace.runId)).toMatchObject({ evidence: "sealed", steps: 1 });
  expect(await scoresOf(trace.runId)).toMatchObject([
    { value: "before" },
    { value: true, step: step.id },
    { value: 0.25, comment: "Thin" },
  ]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("That score is not recorded")]]);
});

test("a score that is given just before the process exits arrives", async () => {
  const program = `import { Runglass } from "./sdk/dist/index.js";
    const trace = new Runglass().trace("Brief");
    trace.step("first").end(); trace.score("ok", true); trace.end("Done"); console.log(trace.runId); process.exit(0);`;
  const node = startNode(["--input-type=module", "-e", program], { RUNGLASS_URL: site.url, RUNGLASS_KEY: key.token });
  await node.exited;
  const id = node.stdout.trim();
  expect([await admin.run(id), await scoresOf(id)]).toMatchObject([{ status: "completed" }, [{ name: "ok" }]]);
});

test("a retry changes nothing, and each level sees its part", async () => {
  await tell(site, "retried");
  for (const body of [
    { name: "accuracy", value: 0.5, comment: "Half" },
    { name: "tone", value: "curt" },
  ])
    await Promise.all([score("retried", body), score("retried", body)]);
  const atUsage = await scoresOf("retried", await site.member("usage"));
  expect(atUsage).toMatchObject([{ name: "accuracy", value: 0.5 }, { name: "tone" }]);
  expect(JSON.stringify(atUsage)).not.toMatch(/Half|curt/);
  expect(await scoresOf("retried", await site.member("names"))).toEqual([]);
});

test("scores filter, sort and break down the list, and go with notes into the download", async () => {
  for (const [id, value] of [
    ["low", 1],
    ["high", 9],
    ["middle", 5],
  ] as const)
    await tell(site, id, { prompt: id }).then(() => score(id, { name: "stars", value }));
  await must(admin.send("POST", `${runPath("low")}/notes`, { text: "Invented" }));
  expect(await idsFor(admin, "score=stars>1&sort=score.stars&limit=1")).toEqual(["high", "middle"]);
  expect(await idsFor(admin, "score=stars=1")).toEqual(["low"]);
  const { rows } = await admin.json("/api/projects/default/breakdown?by=score.stars&score=stars");
  expect(rows.map(({ name }) => name).sort()).toEqual(["1", "5", "9"]);
  expect(itemsIn(await admin.text("/api/runs/download?format=jsonl&score=stars<2"))).toMatchObject([
    { id: "low", input: "low", answer: "Hello", scores: [{ name: "stars", value: 1 }], notes: [{ text: "Invented" }] },
  ]);
});

test("notes and scores outlast a reindex and go with a deletion, and a text has a limit", async () => {
  await tell(site, "judged");
  await score("judged", { name: "stars", value: 2 });
  const note = (text: string) => admin.send("POST", `${runPath("judged")}/notes`, { text });
  await must(note("Kept"));
  expect(await problemOf(note("x".repeat(10_001)))).toBe("400 invalid_request");
  await site.ok(["reindex"]);
  expect((await admin.json("/api/runs?ids=judged")).runs).toMatchObject([{ open_notes: 1, scores: [{ mean: 2 }] }]);
  await must(admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value: "judged" }));
  for (const table of ["Note", "Score"])
    expect(await site.sql(`SELECT 1 FROM "${table}" WHERE "runId" = 'judged'`)).toEqual([]);
});

test("a note needs a step that the run has, and a score may come before its step", async () => {
  const hidden = event("span_recorded", { span_id: "about a refund" });
  await (await site.writer("stepped")).append(event("step_started", { span_id: "look" }), hidden, event("noted"));
  const send = (author: Client, what: string, body: object) =>
    author.send("POST", `${runPath("stepped")}/${what}`, body);
  const support = await site.member("names");
  const idsAt = async (level: string): Promise<string[]> =>
    (await admin.json(`${runPath("stepped")}/outline?level=${level}`)).steps.map(({ id }: { id: string }) => id);
  const [atNames, atBodies] = [await idsAt("names"), await idsAt("bodies")];
  expect(atBodies).toEqual(["look", "about a refund", "#3"]);

  for (const [at, step] of [...atBodies, ...atNames].entries())
    await must(send(admin, "notes", { text: `Seen ${at}`, step }));
  for (const step of atNames) await must(send(support, "notes", { text: "Seen", step }));
  for (const author of [admin, support])
    for (const step of ["lock", "about a return", "#4"])
      expect(await problemOf(send(author, "notes", { text: "Seen", step }))).toBe("404 no_such_step");
  expect((await admin.json(`${runPath("stepped")}/notes`)).notes).toHaveLength(9);
  await must(send(admin, "scores", { name: "early", value: 1, step: "lock" }));
});

async function runWithHiddenStep(id: string) {
  const step = "about a refund";
  await (await site.writer(id)).append(event("tool_called", { span_id: step, tool: "refund" }));
  const hash: string = (await admin.json(`${runPath(id)}/outline?level=names`)).steps[0].id;
  return { step, hash, scores: `${runPath(id)}/scores` };
}

test("a person has one score on a step, and takes it back, by whichever id their level gives the step", async () => {
  const { step, hash, scores } = await runWithHiddenStep("twice-named");
  const give = (body: object) => must(admin.send("POST", scores, { name: "tone", value: 1, ...body }));
  const takeBack = (step: string) =>
    must(admin.send("DELETE", `${scores}?${new URLSearchParams({ name: "tone", step })}`));
  const onRun = { step: null, value: 1 };
  await give({});
  await give({ step });
  await give({ step: hash, value: 2 });
  expect(await scoresOf("twice-named")).toMatchObject([onRun, { value: 2 }]);
  await takeBack(step);
  expect(await scoresOf("twice-named")).toMatchObject([onRun]);

  await give({ step });
  await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: "twice-named" }));
  expect(await scoresOf("twice-named")).toMatchObject([onRun, { step: hash }]);
  await takeBack(hash);
  expect(await scoresOf("twice-named")).toMatchObject([onRun]);
});

test("taking a score back confirms no guess at a hidden id, and takes nobody else's", async () => {
  const { step, hash, scores } = await runWithHiddenStep("guessed");
  const analyst = await site.member("usage");
  for (const author of [analyst, admin])
    await must(author.send("POST", scores, { name: "tone", value: 1, step: hash }));
  const takeBack = (step: string) => analyst.send("DELETE", `${scores}?${new URLSearchParams({ name: "tone", step })}`);
  for (const guess of [step, "about a return"]) expect(await problemOf(takeBack(guess))).toBe("404 no_such_step");
  expect(await scoresOf("guessed")).toHaveLength(2);
  await must(takeBack(hash));
  expect(await scoresOf("guessed", analyst)).toHaveLength(1);
});

test("a score whose name was masked is taken back by the name that is listed", async () => {
  const project = await admin.add("project");
  await tell(site, "masked", {}, project);
  await admin.admin("PATCH", `projects/${project}/keeping`, { masks: ["emails"] });
  const [author, scores] = [await site.member("bodies", { project }), `${runPath("masked", project)}/scores`];
  await must(author.send("POST", scores, { name: "for jo@example.com", value: 1 }));
  const [{ name }] = (await author.json(scores)).scores;
  expect(name).not.toContain("jo@");
  await must(author.send("DELETE", `${scores}?${new URLSearchParams({ name })}`));
  expect((await author.json(scores)).scores).toEqual([]);
});

test("a mask that came after a run leaves its steps open to scores and notes, and confirms no guess in later runs", async () => {
  const [project, step] = [await admin.add("project"), "jo@example.com"];
  const entries = [event("tool_called", { span_id: step, tool: "refund" })];
  await admin.record(entries, project, "before");
  const [analyst, run] = [await site.member("usage", { project }), runPath("before", project)];
  const give = (path: string, name: string) => analyst.send("POST", `${path}/scores`, { name, value: 1, step });
  await must(give(run, "tone"));
  await admin.admin("PATCH", `projects/${project}/keeping`, { masks: ["emails"] });
  expect((await analyst.json(`${run}/outline`)).steps).toMatchObject([{ id: step }]);

  await must(analyst.send("DELETE", `${run}/scores?${new URLSearchParams({ name: "tone", step })}`));
  await must(give(run, "speed"));
  expect((await analyst.json(`${run}/scores`)).scores).toMatchObject([{ name: "speed", step }]);
  expect(await must(analyst.send("POST", `${run}/notes`, { text: "Slow", step }))).toMatchObject({ step });

  await admin.record(entries, project, "after");
  expect(await problemOf(give(runPath("after", project), "tone"))).toBe("404 no_such_step");
});

test("a score is taken back from a step that never came", async () => {
  const { scores } = await runWithHiddenStep("stepless");
  for (const step of ["lock", "about a return", "#99"]) {
    await must(admin.send("POST", scores, { name: "tone", value: 1, step }));
    const [listed] = (await admin.json(`${scores}?level=usage`)).scores;
    await must(admin.send("DELETE", `${scores}?${new URLSearchParams({ name: "tone", step: listed.step })}`));
    expect(await scoresOf("stepless")).toEqual([]);
  }
});

test("Markdown names the step of what was said at a level that hides the step's id", async () => {
  const { hash, scores } = await runWithHiddenStep("handed");
  const analyst = await site.member("usage");
  await must(analyst.send("POST", scores, { name: "tone", value: 1, step: hash }));
  await must(analyst.send("POST", `${runPath("handed")}/notes`, { text: "Too slow", step: hash }));
  for (const reader of [admin, analyst])
    expect(await reader.text(`${runPath("handed")}/markdown`)).toMatch(/tone, on refund: 1.*, on refund: Too slow/s);
});

test("an id of a program's own that looks like a position stays hidden", async () => {
  const steps = ["look", "#1", "#48213"].map((span_id) => event("span_recorded", { span_id }));
  await (await site.writer("numbered")).append(...steps);
  const [support, notes] = [await site.member("names"), `${runPath("numbered")}/notes`];
  for (const step of ["#1", "#48213"]) {
    await must(admin.send("POST", notes, { text: "Seen", step, level: "names" }));
    expect(await problemOf(support.send("POST", notes, { text: "Seen", step }))).toBe("404 no_such_step");
  }
  const outline = await support.json(`${runPath("numbered")}/outline`);
  expect((await support.json(notes)).notes.map(({ step }: { step: string }) => step)).toEqual(
    outline.steps.slice(1).map(({ id }: { id: string }) => id),
  );
});

test("a note and a score stay on a step with no id, through an erasure and after it", async () => {
  await (await site.writer("nameless")).append(event("run_created"), event("tool_called", { tool: "look" }));
  const [support, path] = [await site.member("usage"), runPath("nameless")];
  async function annotate(name: string) {
    await must(support.send("POST", `${path}/notes`, { text: name, step: "#1" }));
    await must(support.send("POST", `${path}/scores`, { name, value: 1, step: "#1" }));
  }
  await annotate("before");
  await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: "nameless" }));
  await annotate("after");

  for (const reader of [support, admin]) {
    expect((await reader.json(`${path}/outline`)).steps).toMatchObject([{ id: "#1" }]);
    expect((await reader.json(`${path}/notes`)).notes).toMatchObject([{ step: "#1" }, { step: "#1" }]);
    expect((await reader.json(`${path}/scores`)).scores).toMatchObject([{ step: "#1" }, { step: "#1" }]);
  }
});

test("a score whose name holds an operator or a quote is found by the filters on offer", async () => {
  for (const [id, value] of [
    ["quick", true],
    ["slow", false],
  ] as const) {
    await tell(site, id, {});
    await score(id, { name: '"wait"<=2s', value });
  }
  const { values } = await admin.json("/api/runs/values?field=score&containing=wait");
  const found = values.map(async (value) => [
    value,
    (await idsFor(admin, `score=${encodeURIComponent(value)}`)).sort(),
  ]);
  expect(Object.fromEntries(await Promise.all(found))).toEqual({
    '"""wait""<=2s"': ["quick", "slow"],
    '"""wait""<=2s"=yes': ["quick"],
    '"""wait""<=2s"=no': ["slow"],
  });
});

test("a note that is sent again is kept once, unless someone has spoken since or time has passed", async () => {
  await tell(site, "resent");
  const [path, other] = [`${runPath("resent")}/notes`, await site.member("bodies")];
  const say = (who: Client, more = {}) => must(who.send("POST", path, { text: "Agreed", ...more }));
  const count = async () => (await admin.json(`${runPath("resent")}/notes`)).notes.length;
  await Promise.all([say(admin), say(admin)]);
  expect(await count()).toBe(1);

  const reply = { reply_to: (await admin.json(path)).notes[0].id };
  await say(admin, reply);
  await say(admin, reply);
  expect(await count()).toBe(2);

  await say(admin, { level: "names" });
  await say(other);
  await say(admin);
  expect(await count()).toBe(5);

  await site.sql(`UPDATE "Note" SET "createdAt" = '2020-01-01T00:00:00.000+00:00' WHERE "runId" = 'resent'`);
  await say(admin, { level: "names" });
  expect(await count()).toBe(6);
});

test("Markdown has a whole note, a score's label and comment, and says when bodies were erased", async () => {
  const { id } = await langsmithRun();
  const long = (end: string) => `${"The carrier was late. ".repeat(20)}${end}`;
  await must(admin.send("POST", `${runPath(id)}/notes`, { text: long("So refund it.") }));
  await langsmith().createFeedback(id, "tone", { score: 0.25, value: "curt", comment: long("So apologise.") });
  const markdown = await admin.text(`${runPath(id)}/markdown`);
  expect(markdown).toContain(long("So refund it."));
  expect(markdown).toContain(`- tone: 0.25, curt (${long("So apologise.")})`);
  expect(markdown).not.toContain("erased");

  await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: id }));
  expect(await admin.text(`${runPath(id)}/markdown`)).toContain("- Prompts, answers and errors: erased");
});
