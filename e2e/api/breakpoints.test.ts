// What real clients sent of graphs that write "Draft" in a node `draft` and then "Sent" in a node `send`. Each thread is
// named for how the two are joined. Unless its name says otherwise, the graph has a breakpoint before `send`.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

const FINISHED = { status: "completed", paused: false, caveat: null, unreported: null };
const PAUSED = { status: "waiting", paused: true, answer: null, caveat: null, returned_after: ["draft"] };
const RESUMED = { ...PAUSED, status: "completed" };
const either = (node: string, answer: string) => ({
  ...FINISHED,
  caveat: "breakpoint",
  returned_after: [node],
  answer,
});

/** One step a request and the last first, so that no order of arrival is relied on. */
function apart(body: Buffer): Buffer[] {
  const { post = [], patch = [] } = JSON.parse(String(body));
  const batches = [...post.map((step) => ({ post: [step] })), ...patch.map((step) => ({ patch: [step] }))];
  return batches.reverse().map((batch) => Buffer.from(JSON.stringify(batch)));
}

const requestsOf = (client: string) =>
  String(gunzipSync(readFileSync(`fixtures/breakpoints/${client}.jsonl.gz`)))
    .split("\n")
    .map((line) => JSON.parse(line));

const WITHHELD = { role: "assistant", text: null, missing: "may_be_draft" };

async function repliesByLink(path: string, terms = {}) {
  const { token } = await must(admin.send("POST", `${path}/shares`, { view: "conversation", ...terms }));
  const { turns } = await (await fetch(`${site.url}${path}/conversation?share=${token}`)).json();
  return turns.filter(({ role }) => role === "assistant");
}

test.each(["langsmith-js", "langsmith-python"])(
  "a link has no draft whose graph came before its nodes: %s",
  async (client) => {
    const project = await admin.add("project");
    const { post } = JSON.parse(atob(requestsOf(client)[0].body_base64));
    const root = post.find((step) => !step.parent_run_id && step.name === "plain");
    const headers = { "content-type": "application/json", "x-api-key": (await admin.key(project)).token };
    await fetch(`${site.url}/langsmith/runs/batch`, {
      method: "POST",
      headers,
      body: JSON.stringify({ post: [root] }),
    });
    expect(await repliesByLink(runPath(root.id, project))).toEqual([WITHHELD]);
  },
);

test("whoever shares a graph that is still running is told that its reply may need confirming", async () => {
  const project = await admin.add("project");
  const { post } = JSON.parse(atob(requestsOf("langsmith-python")[0].body_base64));
  const root = post.find((step) => !step.parent_run_id && step.name === "plain");
  const begun = post
    .filter((step) => step.trace_id === root.id)
    .map((step) => ({ ...step, end_time: null, outputs: null }));
  const headers = { "content-type": "application/json", "x-api-key": (await admin.key(project)).token };
  await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers, body: JSON.stringify({ post: begun }) });
  const conversation = await admin.json(`${runPath(root.id, project)}/conversation`);
  expect(conversation).toMatchObject({ state: "working", may_have_drafts: true });
});

describe.each([
  ["langsmith-js", false],
  ["langsmith-js", true],
  ["langsmith-python", false],
  ["langsmith-otel", false],
  ["langfuse", false],
])("%s, out of order: %s", (client, isReversed) => {
  const showsEdges = client === "langsmith-js";
  let project: string;

  beforeAll(async () => {
    project = await admin.add("project");
    const { token } = await admin.key(project);
    for (const { path, type, body_base64 } of requestsOf(client)) {
      const whole = Buffer.from(body_base64, "base64");
      const headers = { "content-type": type, authorization: `Bearer ${token}`, "x-api-key": token };
      for (const body of isReversed ? apart(whole) : [whole]) {
        expect((await fetch(site.url + path, { method: "POST", headers, body })).ok).toBe(true);
      }
    }
    await site.pass(60);
  });

  async function runsOf(thread: string) {
    const { runs } = await admin.json(`/api/runs?project=${project}&thread=${encodeURIComponent(thread)}`);
    const read = async ({ id }) => ({ caveat: null, unreported: null, ...(await admin.json(runPath(id, project))) });
    return Promise.all(runs.reverse().map(read));
  }

  test.each(["goto", "fan"])("a graph waits where its last node names the next: %s", async (thread) => {
    expect(await runsOf(thread)).toMatchObject([PAUSED]);
  });

  test.each(["plain", "after", "s-updates", "s-values", "s-messages"])(
    "an edge says what it can: %s",
    async (thread) => {
      expect(await runsOf(thread)).toMatchObject([showsEdges ? PAUSED : either("draft", "Draft")]);
    },
  );

  test("a graph waits before its first node, and inside a subgraph", async () => {
    expect(await runsOf("unnamed")).toMatchObject([{ ...PAUSED, returned_after: [] }]);
    const named = { caveat: "breakpoint", returned_after: [], answer: null };
    expect(await runsOf("first")).toMatchObject([showsEdges ? { ...PAUSED, returned_after: [] } : named]);
    expect(await runsOf("sub")).toMatchObject([{ status: "waiting", answer: null }]);
  });

  test("a graph that finished keeps its answer, and has no mark in lists", async () => {
    expect(await runsOf("gotoend")).toMatchObject([{ ...FINISHED, answer: "Draft" }]);
    const done = showsEdges ? { ...FINISHED, answer: "Sent" } : either("send", "Sent");
    expect(await runsOf("done")).toMatchObject([done]);
    expect((await runsOf("done resumed"))[0]).toMatchObject(done);
    expect((await runsOf(showsEdges ? "cached" : "fork"))[0]).toMatchObject(done);
  });

  test.each(["cond", "mapped", "mappedend"])("a router's word may be a key for the end: %s", async (thread) => {
    const [run] = await runsOf(thread);
    expect(run).toMatchObject(either("draft", "Draft"));
    expect(await admin.text(`${runPath(run.id, project)}/markdown`)).toContain("The graph returned after “draft”");
    expect(await admin.text(`${runPath(run.id, project)}?level=usage`)).not.toMatch(/caveat|returned_after/);
  });

  test("a resume proves the pause, and the draft is no longer a reply", async () => {
    for (const thread of ["plain resumed", "cond resumed", "goto resumed", ...(showsEdges ? [] : ["edit"])]) {
      const runs = await runsOf(thread);
      expect(runs, thread).toMatchObject([RESUMED, { status: "completed", answer: "Sent" }]);
      const [first, second] = runs.map(({ id }) => runPath(id, project));
      expect(await admin.text(`${first}/conversation`)).not.toContain("Draft");
      expect((await admin.json(`${first}/exchanges`)).exchanges).toMatchObject([{ paused: true, answer: null }]);
      expect((await admin.json(`${second}/exchanges`)).exchanges).toMatchObject([{ resumed: true }]);
    }
    expect((await runsOf("mappedend resumed"))[0]).toMatchObject({ paused: false, answer: "Draft" });
  });

  const linkedReplies = async (thread: string, terms = {}) =>
    repliesByLink(runPath((await runsOf(thread))[0].id, project), terms);

  test.each(["plain", "after", "s-updates", "s-values", "s-messages", "cond", "mapped", "goto", "fan", "sub"])(
    "a conversation link has no draft that waits: %s",
    async (thread) => {
      const isSeen = (await runsOf(thread))[0].paused;
      for (const terms of [{}, { thread: true }])
        expect(await linkedReplies(thread, terms)).toEqual(isSeen ? [] : [WITHHELD]);
    },
  );

  test("a link has a reply that the trace or its creator shows to be final, and never a sure draft", async () => {
    const said = (text: string) => [{ role: "assistant", text }];
    expect(await linkedReplies("gotoend")).toEqual(showsEdges ? said("Draft") : [WITHHELD]);
    expect(await linkedReplies("done")).toEqual(showsEdges ? said("Sent") : [WITHHELD]);
    expect(await linkedReplies("done", { no_breakpoints: true })).toEqual(said("Sent"));
    expect(await linkedReplies("goto", { no_breakpoints: true })).toEqual([]);
    expect(await linkedReplies("plain resumed", { thread: true, no_breakpoints: true })).toEqual(said("Sent"));

    const [{ id }] = await runsOf("mappedend");
    const { turns } = await admin.json(`${runPath(id, project)}/conversation`);
    expect(turns.at(-1)).toEqual({ role: "assistant", text: "Draft", may_be_draft: true });
  });

  test("erasing bodies changes no status", async () => {
    const statuses = async () => (await admin.json(`/api/runs?project=${project}`)).runs.map(({ status }) => status);
    const before = await statuses();
    for (const thread of ["fan", "plain", "unnamed", "done"]) {
      const [{ id }] = await runsOf(thread);
      await must(admin.send("POST", "/api/storage/erase", { by: "run", project, value: id }));
    }
    expect(await statuses()).toEqual(before);
  });
});
