import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { GET as downloadTable } from "@/app/api/overview/download/route";
import * as counting from "@/lib/index/totals/counting";
import { secondsIn } from "../support/explorer";
import { tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import { copyRun } from "../support/many-runs";
import { must, Office, problemOf } from "../support/office";
import { runPlantedFaults } from "../support/planted-faults";
import type { Member } from "../support/site";
import { event } from "../support/writer";

const P = "/api/projects/default";

let site: LocalSite, admin: Office, support: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  [admin, support] = [await Office.withToken(site), await site.member("names")];
  await runPlantedFaults(site.url, (await site.ingest()).token);
});
afterAll(() => site.close());

const titlesOf = async (query: string) =>
  (await admin.json(`/api/runs?${query}`)).runs.map(({ title }) => title).sort();

test("a LangGraph agent gives exactly the planted problems, at every level", async () => {
  for (const reader of [admin, support]) {
    const { problems } = await reader.json(`${P}/problems`);
    expect(problems.map(({ runs, step, error_class, state }) => [runs, step, error_class, state])).toEqual([
      [3, "find_order", "TimeoutError", "open"],
      [2, "gpt-4o-mini", "PermissionDeniedError", "open"],
      [1, "retrieve", "TypeError", "open"],
    ]);
  }
});

test("a problem has its runs, and at bodies its variants, releases and end users", async () => {
  const [{ id }] = (await support.json(`${P}/problems`)).problems;
  expect(await titlesOf(`problem=${id}`)).toEqual(["timeout 1", "timeout 22", "timeout 333"]);
  expect(await admin.json(`${P}/problems/${id}`)).toMatchObject({
    variants: [{ message: "No answer for <value> after <number> ms", runs: 3 }],
    releases: [
      { name: "1.1", runs: 2 },
      { name: "1.0", runs: 1 },
    ],
    users: [
      { name: "user 1", runs: 2 },
      { name: "user 2", runs: 1 },
    ],
  });
  expect(await support.text(`${P}/problems/${id}`)).not.toMatch(/variants|releases|user/);
});

test("a problem's messages, releases and end users are those of the period", async () => {
  const project = await admin.add("project");
  for (const [at, user] of ["ann", "ann", "bo", undefined, "cy"].entries()) {
    const [error, release] = at < 2 ? ["KeyError: old", "1"] : ["KeyError: new", "2"];
    await tell(site, `hit-${at}`, { at: 3600 * at, error, about: { user, release } }, project);
  }
  const [path, period] = [`/api/projects/${project}/problems`, `since=${secondsIn(3600)}&until=${secondsIn(4 * 3600)}`];
  const [problem] = (await admin.json(`${path}?until=${secondsIn(2 * 3600)}`)).problems;
  expect(problem).toMatchObject({ runs: 2, user_count: 1, message: "old" });
  expect(await admin.json(`${path}/${problem.id}?${period}`)).toMatchObject({
    runs: 3,
    user_count: 2,
    variants: [
      { message: "new", runs: 2, run: "hit-3" },
      { message: "old", runs: 1, run: "hit-1" },
    ],
    releases: [
      { name: "2", runs: 2 },
      { name: "1", runs: 1 },
    ],
    users: [
      { name: "bo", runs: 1 },
      { name: "ann", runs: 1 },
    ],
  });
  expect(await admin.text(`${path}/${problem.id}?${period}&level=usage`)).not.toMatch(/variants|releases|user|message/);
});

test("it gives exactly the planted flags, each with its step, and good runs have none", async () => {
  const { runs } = await admin.json("/api/runs?status=completed");
  expect(Object.fromEntries(runs.map(({ title, flags }) => [title, flags]))).toEqual({
    good: [],
    "good again": [],
    paged: [],
    handled: ["step_failed"],
    cut: ["cut_short"],
    "nothing found": ["empty_retrieval"],
    blank: ["empty_answer"],
    loop: ["loop"],
  });
  const kinds = {};
  for (const {
    id,
    flags: [flag],
    flag_steps,
  } of runs.filter(({ flags }) => flags.length > 0 && flags[0] !== "empty_answer"))
    kinds[flag] = (await admin.json(`${P}/runs/${id}/step?step=${flag_steps[flag]}`)).kind;
  expect(kinds).toEqual({ step_failed: "tool", cut_short: "model", empty_retrieval: "retriever", loop: "tool" });

  expect(await titlesOf("flag=loop&flag=cut_short")).toEqual(["cut", "loop"]);
  expect((await support.json("/api/runs")).runs.flatMap(({ flags }) => flags).sort()).toEqual([
    "cut_short",
    "step_failed",
  ]);
  expect((await support.json("/api/runs?flag=loop")).runs).toEqual([]);
});

test("threads and end users add up, and end users need bodies", async () => {
  const { threads } = await admin.json(`${P}/threads?user=user 1`);
  expect(threads).toMatchObject([
    { thread_id: "chat 4", runs: 2, failed: 2 },
    { thread_id: "chat 1", runs: 2, failed: 0 },
  ]);
  expect(await titlesOf(`thread=${threads[1].id}`)).toEqual(await titlesOf("thread=chat 1"));
  expect((await support.json(`${P}/threads`)).threads).toHaveLength(7);
  expect((await support.json(`${P}/threads?thread=chat 1`)).threads).toEqual([]);
  expect((await admin.json(`${P}/users?sort=runs`)).users[0]).toMatchObject({ id: "user 0", runs: 6, failed: 2 });
  expect(await problemOf(support.fetch(`${P}/users`))).toBe("403 level_too_high");
});

test("a model and a tool have their own calls and failures, and the graph its loop", async () => {
  const { model, tool } = await admin.json(`${P}/overview`);
  expect([model, tool]).toMatchObject([[{ calls: 29, failed_calls: 2 }], [{ calls: 19, failed_calls: 4 }]]);
  const { edges } = await support.json("/api/overview/graph");
  expect(Object.fromEntries(edges.map(({ from, to, count }) => [`${from} > ${to}`, count]))).toMatchObject({
    "run:support > step:retrieve": 14,
    "step:retrieve > step:agent": 13,
    "step:agent > step:tools": 19,
    "step:tools > step:agent": 16,
    "step:tools > tool:find_order": 19,
  });
});

test("a saved view does not exist below the level of its filters", async () => {
  const save = (name: string, filter: object) =>
    must(admin.send("POST", "/api/views", { project: "default", name, shared: true, filter }));
  await save("Failed", { status: "failed", tool: "find_order" });
  await save("Theirs", { user: "user 1" });
  await save("Typed", { tool: "a guess" });
  await save("Typed as well", { tool: "find_order", and_tool: "a guess" });
  await save("Dear", { min_cost_usd: 1 });
  const seenBy = async (reader) => (await reader.json("/api/views")).views.map(({ name }) => name);
  expect([await seenBy(support), await seenBy(await site.member("usage"))]).toEqual([["Failed"], ["Dear", "Failed"]]);
});

test("a saved view names the score that it sorts by only from usage up", async () => {
  const project = await admin.add("project");
  const layout = { sort: "score.answer relevance", order: "asc" };
  const { id } = await must(admin.send("POST", "/api/views", { project, name: "Worst", shared: true, ...layout }));
  const [views, analyst] = [`/api/views?project=${project}`, await site.member("usage", { project })];
  expect((await analyst.json(views)).views).toMatchObject([layout]);
  const manager = await site.member("names", { project, admin: true });
  for (const reply of [
    await manager.text(views),
    await analyst.text(`${views}&level=names`),
    await (await manager.send("PATCH", `/api/views/${id}`, { name: "Worst of all" })).text(),
  ]) {
    expect(reply).toContain("Worst");
    expect(reply).not.toMatch(/relevance|"order"/);
  }
});

test("and_ asks for a second value of one filter", async () => {
  expect(await titlesOf("node=retrieve&and_node=tools")).toEqual(await titlesOf("node=tools"));
  expect(await titlesOf("node=retrieve&and_node=tools&and_node=absent")).toEqual([]);
});

test("an end user who is erased takes along the views that name them, and no others", async () => {
  const project = await admin.add("project");
  const filters = {
    metadata: { metadata: "customer=ann@example.com" },
    search: { q: 'refund "Ann@example.com"' },
    "Failures (ann@example.com)": { status: "failed" },
    "About ann@example.com.": {},
    another: { q: "joann@example.com" },
    version: { metadata: "version=42" },
  };
  for (const [name, filter] of Object.entries(filters))
    await must(admin.send("POST", "/api/views", { project, name, filter }));
  for (const user of ["ann@example.com", "42"]) {
    await admin.record([event("run_created", { runglass: { user } }), event("run_completed")], project);
    await site.ok(["erase", "--project", project, "--user", user, "--yes"]);
  }
  const { views } = await admin.json(`/api/views?project=${project}`);
  expect(views.map(({ name }) => name)).toEqual(["another", "version"]);
});

test("a retrieval is not counted as a tool call", async () => {
  const { runs } = await admin.json("/api/runs?q=again");
  const { exchanges } = await admin.json(`${P}/runs/${runs[0].id}/exchanges`);
  expect(exchanges).toMatchObject([{ model_calls: 2, tool_calls: 1 }]);
});

test("the keys that Python missed are one variant", async () => {
  const project = await admin.add("project");
  for (const error of ["KeyError('ana')", "KeyError('bo')"])
    await admin.record([event("run_created"), event("run_failed", { error })], project);
  const [{ id }] = (await admin.json(`/api/projects/${project}/problems`)).problems;
  const { variants } = await admin.json(`/api/projects/${project}/problems/${id}`);
  expect(variants).toMatchObject([{ message: "<value>", runs: 2 }]);
});

test("failures with no class are told apart by the name that their messages begin with", async () => {
  const project = await admin.add("project");
  for (const error of ["ReadTimeout('timed out')", "ReadTimeout('timed out')", "ConnectTimeout('timed out')"])
    await admin.record([event("run_created"), event("run_failed", { error })], project);
  const [{ id }] = (await admin.json(`/api/projects/${project}/problems`)).problems;
  expect(await admin.json(`/api/projects/${project}/problems/${id}`)).toMatchObject({
    error_class: null,
    variants: [
      { message: "ReadTimeout: timed out", runs: 2 },
      { message: "ConnectTimeout: timed out", runs: 1 },
    ],
  });
});

test("a graph with a hidden name that fails by itself names no step", async () => {
  const project = await admin.add("project");
  const error = "GraphRecursionError: no end in 25 steps";
  const root = { span_id: "root", name: "Support Agent", error, runglass: { kind: "chain", root: true } };
  await admin.record([event("run_created"), event("step_failed", root), event("run_failed", { error })], project);
  const { problems } = await admin.json(`/api/projects/${project}/problems`);
  expect(problems).toMatchObject([{ step: null, error_class: "GraphRecursionError" }]);
});

test("a resolved problem that returns is marked, and an ignored one is not", async () => {
  const fail = (agent: string) =>
    admin.record([event("run_created", { agent }), event("run_failed", { error: "KeyError: 'a'" })]);
  const states = [];
  for (const state of ["resolved", "ignored"]) {
    const path = `${P}/problems/${(await admin.run((await fail(state)).id)).problem}`;
    await must(support.send("PATCH", path, { state }));
    states.push((await support.json(path)).state);
    await site.pass(1);
    await fail(state);
    states.push((await support.json(path)).state);
  }
  expect(states).toEqual(["resolved", "returned", "ignored", "ignored"]);
});

test("a download brings the totals up to date once", async () => {
  const counts = vi.spyOn(counting, "countRunsOf");
  await admin.text("/api/overview/download?by=model");
  const { length } = counts.mock.calls;
  counts.mockRestore();
  expect(length).toBe(1);
});

test("a download that has to scan stops when its reader has left", async () => {
  const project = await admin.add("project");
  await admin.record([event("run_created"), event("run_completed")], project, "copied");
  await copyRun(site, "copied", 1100);
  const headers = { authorization: `Bearer ${(await site.member("bodies", { project })).token}` };
  for (const by of ["user", "time", "node"]) {
    const url = `${site.url}/?by=${by}&not_tag=test&since=2000-01-01&step=month`;
    const ask = (signal?: AbortSignal) =>
      downloadTable(new Request(url, { headers, signal }), { params: Promise.resolve({}) });
    expect([(await ask()).status, (await ask(AbortSignal.abort())).status]).toEqual([200, 400]);
  }
});

test("a failed step's free-form name shows at bodies alone", async () => {
  const project = await admin.add("project");
  const failed = event("step_failed", { span_id: "s1", name: "refund for ana@example.com", error: "Declined" });
  await admin.record([event("run_created"), failed, event("run_failed", { error: "Declined" })], project);
  const stepAt = async (level: string) =>
    (await admin.json(`/api/runs?project=${project}&level=${level}`)).runs[0].failed_step;
  expect([await stepAt("bodies"), await stepAt("usage")]).toEqual(["refund for ana@example.com", "Step"]);
});

test.each([
  ["the step whose message became the run's", "ValueError: No such order", "ValueError: No such order", "lookup"],
  ["no step, where none has the run's message", "ValueError: No such order", "ValueError: Bad reply", null],
  ["a step whose error was thrown again in another class", "KeyError: sku-1", "RuntimeError: Lost sku-1", "lookup"],
])("at bodies a run names %s, as its page does", async (_, thrown, error, expected) => {
  const project = await admin.add("project");
  const failed = (name: string, error: string) => event("step_failed", { span_id: name, name, error });
  const steps = [failed("lookup", thrown), failed("notify", "ValueError: No address")];
  await admin.record([event("run_created"), ...steps, event("run_failed", { error })], project);
  const [run] = (await admin.json(`/api/runs?project=${project}`)).runs;
  const outline = await admin.json(`/api/projects/${project}/runs/${run.id}/outline`);
  expect([run.failed_step, outline.failure_began_in]).toEqual([expected, expected]);
});

test("a comparison tells a cancelled step from a failed one, also without their words", async () => {
  const project = await admin.add("project");
  for (const [id, error] of Object.entries({ stopped: "CancelledError: Stopped", broken: "KeyError: sku" })) {
    const step = event("step_failed", { span_id: "s1", name: "lookup", error });
    await admin.record([event("run_created"), step, event("run_completed")], project, id);
  }
  const reader = await site.member("names", { project });
  const { pairs } = await reader.json(`/api/compare?left=${project}/stopped&right=${project}/broken`);
  expect(pairs.at(-1)).toMatchObject({
    left: { status: "cancelled" },
    right: { status: "failed" },
    differences: ["status"],
  });
});
