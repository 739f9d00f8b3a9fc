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
    const lines = String(gunzipSync(readFileSync(`fixtures/breakpoints/${client}.jsonl.gz`))).split("\n");
    for (const { path, type, body_base64 } of lines.map((line) => JSON.parse(line))) {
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
