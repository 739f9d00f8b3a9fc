import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { Client as LangSmith } from "langsmith";
import { afterAll, beforeAll, expect, test } from "vitest";
import { deleting } from "@/lib/features/retention/deletion-job";
import { erasing } from "@/lib/features/retention/erasure-job";
import { applyRetention } from "@/lib/features/retention/upkeep";
import { Receiver } from "@/lib/features/transfer/receiver/receiver";
import { sendRuns } from "@/lib/features/transfer/sender/send-runs";
import { finishJob } from "@/lib/store/jobs/runner";
import { runPath, type Client } from "../support/client";
import { scratchDir } from "../support/command";
import { secondsIn } from "../support/explorer";
import { checkExport } from "../support/exports";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { figuresOf, markedRun, repliesOn, scoreMarked } from "../support/marked-run";
import { must, Office, problemOf } from "../support/office";
import { Provrun } from "../support/provrun";
import { approve, ask } from "../support/requests";
import { chat, exportSpans, newTraceId, span } from "../support/spans";
import { placesOf } from "../support/stored-bytes";
import { event, piece, smallRun } from "../support/writer";

let site: LocalSite;
let admin: Office;
let key: Client;
let publicKey: string;

beforeAll(async () => {
  site = await LocalSite.start({ RUNGLASS_ALERT_HOSTS: "127.0.0.1" });
  [admin, key, publicKey] = await Promise.all([Office.withToken(site), site.ingest(), site.ok(["public-key"])]);
});
afterAll(() => site.close());

const storage = (action: string, body: object) => must(admin.send("POST", `/api/storage/${action}`, body));
const eraseRun = (value: string) => storage("erase", { by: "run", project: "default", value });
const totalsOf = async (project = "default") =>
  (await admin.json(`/api/projects/${project}/overview?since=2026-03-01&until=2026-03-02`)).total;

test("an erased end user's words are in no reply and no stored byte, and the figures stay", async () => {
  const { id } = await admin.record(markedRun("quokka"));
  const other = await admin.record(markedRun("wombat"));
  await scoreMarked(key, id, "quokka");
  for (const note of [
    { text: `quokka, @${(await site.member("bodies")).email}` },
    { text: "Seen", level: "names", step: "about quokka" },
  ])
    await must(admin.send("POST", `${runPath(id)}/notes`, note));
  await share(admin, id, "bodies", { label: "For quokka", step: "about quokka" });
  await must(admin.send("POST", "/api/views", { project: "default", name: "Theirs", filter: { user: "quokka" } }));
  const before = [await figuresOf(admin, id), await totalsOf()];
  expect(before[1]).toMatchObject({ runs: 2, input_tokens: 18_000 });
  expect(await repliesOn(admin, id)).toContain("quokka");
  expect(await placesOf(site, "quokka")).toEqual(
    expect.arrayContaining([
      "Chunk.lines",
      "Chunk.text",
      "Chunk.payloads",
      "Note.text",
      "Score.comment",
      "ProblemValue.value",
    ]),
  );

  expect(await storage("erase", { by: "user", value: "quokka" })).toMatchObject({ runs: 1, objects_pending: false });

  expect(await placesOf(site, "quokka")).toEqual([]);
  expect(await repliesOn(admin, id)).not.toContain("quokka");
  expect([await figuresOf(admin, id), await totalsOf()]).toEqual(before);
  const run = await admin.run(id);
  expect(run).toMatchObject({ evidence: "sealed", stored: "usage", title: null, user: null });
  const exported = await checkExport(admin, publicKey, id);
  expect(exported).toEqual({
    faults: [],
    text: expect.stringContaining(`"bodies_erased_at": "${run.bodies_erased_at}"`),
  });
  expect(exported.text).not.toContain("quokka");
  expect((await admin.json(`${runPath(id)}/notes`)).notes).toMatchObject([{ text: "Seen" }]);
  expect((await admin.json(`${runPath(id)}/scores`)).scores).toMatchObject([
    { value: 1, comment: null },
    { value: null },
  ]);
  expect((await admin.json(`${runPath(id)}/conversation`)).turns[0]).toEqual({
    role: "user",
    text: null,
    missing: "erased",
  });
  expect(await repliesOn(admin, other.id)).toContain("wombat");
  expect((await admin.json("/api/admin/audit?kind=changes")).entries[0]).toMatchObject({
    action: "runs.erase",
    detail: "1 run of one end user",
  });

  expect(await storage("delete", { by: "user", value: "quokka" })).toMatchObject({ runs: 1 });
});

test.each([
  ["erase", "numbat"],
  ["delete", "bilby"],
])("to %s an end user takes the reasons of the requests for their runs, and no others", async (action, user) => {
  const project = await admin.add("project");
  const asker = await site.member("names", { project });
  for (const id of ["theirs", "old"]) await admin.record(markedRun(id === "old" ? "dingo" : user), project, id);
  const request = await approve(admin, await ask(asker, "theirs", { reason: `(a), since: ${user}\n(b)` }, project));
  await ask(asker, "old", { reason: "Ticket 12" }, project);

  await storage(action, { by: "user", value: user, project });

  expect(await placesOf(site, user)).toEqual([]);
  const { entries } = await admin.json(`/api/admin/audit?kind=changes&project=${project}`);
  expect(entries.filter((entry: { action: string }) => entry.action === "request.create")).toMatchObject([
    { subject: "old", detail: expect.stringContaining("since: Ticket 12 (") },
    { subject: "theirs", detail: `bodies for ${asker.email}, since: [reason erased] (${request})` },
  ]);
});

test.each([
  ["delete", "potoroo"],
  ["erase", "bettong"],
])("to %s a run for its age takes the reasons of its requests", async (action, word) => {
  const project = await admin.add("project");
  await admin.record(smallRun(), project, "old");
  await ask(await site.member("names", { project }), "old", { reason: `${word} rang` }, project);
  await site.sql(`UPDATE "Run" SET "heardAt" = 0 WHERE "project" = $1`, project);
  expect(await placesOf(site, word)).toContain("AuditEntry.detail");

  await storage(action, { by: "age", project, days: 1 });
  expect(await placesOf(site, word)).toEqual([]);
});

test("a request that is made while its run is being deleted leaves no reason", async () => {
  const { id } = await admin.record(smallRun());
  // As the deletion's commit stands to a request that opened the run just before it.
  await site.sql(`INSERT INTO "Tombstone" VALUES ('default', $1)`, id);
  const asker = await site.member("names");
  const reply = await asker.send("POST", `${runPath(id)}/requests`, { level: "bodies", reason: "pademelon rang" });
  expect([reply.status, await placesOf(site, "pademelon")]).toEqual([404, []]);
});

test("LangSmith's steps that come after retention took their run are dropped, or can be deleted and expire", async () => {
  const project = await admin.add("project");
  const headers = { "x-api-key": (await site.ingest(project)).token as string };
  const send = (path: string, body: object) =>
    must(fetch(`${site.url}/langsmith${path}`, { method: "POST", headers, body: JSON.stringify(body) }));
  const [root, node] = [randomUUID(), randomUUID()];
  const post = (fields: object, metadata = {}) =>
    send("/runs", {
      ...{ id: randomUUID(), name: "agent", run_type: "chain", start_time: "2026-09-01T10:00:00Z" },
      ...{ extra: { metadata: { langgraph_node: "agent", langgraph_step: 1, ...metadata } }, ...fields },
    });
  const expire = async () => {
    await site.sql(`UPDATE "Run" SET "heardAt" = 0 WHERE "project" = $1`, project);
    await site.sql(`UPDATE "Score" SET "createdAt" = 0 WHERE "project" = $1`, project);
    await applyRetention();
    for (const { id } of await site.sql(`SELECT "id" FROM "Job" WHERE "kind" = 'delete'`))
      await finishJob(deleting, id);
  };
  const stored = () =>
    site.sql(
      `SELECT * FROM (SELECT "project" FROM "Run" UNION ALL SELECT "project" FROM "Score") AS "rows" WHERE "project" = $1`,
      project,
    );
  await must(admin.send("PUT", `/api/admin/projects/${project}/retention`, { days: 1 }));
  await post({ id: root });
  await post({ id: node, parent_run_id: root });
  await expire();

  await post({ parent_run_id: node, trace_id: root });
  await post({ parent_run_id: root });
  expect(await stored()).toEqual([]);

  await post({ parent_run_id: node }, { user_id: "late-7", thread_id: "late-chat" });
  await post({ parent_run_id: node, trace_id: randomUUID() }, { user_id: "late-7" });
  expect(await storage("count", { by: "user", project, value: "late-7" })).toMatchObject({ runs: 2 });
  expect(await storage("count", { by: "thread", project, value: "late-chat" })).toMatchObject({ runs: 1 });

  await send("/feedback", { run_id: randomUUID(), key: "helpful", comment: "Slow" });
  expect(await stored()).toHaveLength(3);
  await expire();
  expect(await stored()).toEqual([]);
});

test("the command's count does not say that there is nothing to do for an end user with no runs left", async () => {
  await must(admin.send("POST", "/api/views", { project: "default", name: "Gone", filter: { user: "dunnart" } }));
  expect((await site.run(["erase", "--user", "dunnart"])).stderr).toContain("saved views");
  await site.ok(["erase", "--user", "dunnart", "--yes"]);
  expect(await placesOf(site, "dunnart")).toEqual([]);
});

test("opened labels stay, apart from the end user who is erased", async () => {
  const project = await admin.add("project");
  const open_labels = { user: "names", "metadata.customer": "usage", "metadata.contact": "usage" };
  await admin.admin("PATCH", `projects/${project}/audiences`, { open_labels });
  for (const user of ["numbat", "dingo"])
    await admin.record(
      markedRun(`${user}-said`, { user, metadata: { customer: "Acme", contact: user, plan: "gold" } }),
      project,
      user.slice(0, 3),
    );
  const namesBy = async (by: string) =>
    (await admin.json(`/api/projects/${project}/breakdown?by=${by}&since=2026-03-01`)).rows.map(
      ({ name, runs }: never) => [name, runs],
    );

  await storage("erase", { by: "project", project });
  expect(await namesBy("user")).toEqual(
    expect.arrayContaining([
      ["dingo", 1],
      ["numbat", 1],
    ]),
  );
  await storage("erase", { by: "user", project, value: "numbat" });
  expect(await namesBy("user")).toEqual(
    expect.arrayContaining([
      ["dingo", 1],
      [null, 1],
    ]),
  );
  expect([await namesBy("metadata.customer"), await namesBy("metadata.plan")]).toEqual([[["Acme", 2]], [[null, 2]]]);
  expect(await placesOf(site, "numbat")).toEqual([]);
});

test("a live run's feeds end as rewritten, and its late data brings no words back", async () => {
  const writer = await admin.record(markedRun("bilby").slice(0, 3));
  const feed = await admin.stream(`${runPath(writer.id)}/feed?level=bodies`);
  await eraseRun(writer.id);
  await feed.ended;
  expect(feed.items.at(-1)).toMatchObject({ type: "dropped", reason: "rewritten" });

  await writer.append(piece("m", "more of bilby"), ...markedRun("bilby").slice(3));
  await writer.append(event("note_added", { runglass: { user: "bilby" } }, { text: "bilby" }), event("run_failed"));
  await scoreMarked(key, writer.id, "bilby");
  expect(await admin.run(writer.id)).toMatchObject({ status: "failed", parts: 2, steps: 3, input_tokens: 9000 });
  expect(await placesOf(site, "bilby")).toEqual([]);
  expect((await checkExport(admin, publicKey, writer.id)).faults).toEqual([]);
});

test("feedback that names no trace is never written with its words once the run is erased", async () => {
  const { id } = await admin.record(smallRun(), "default", crypto.randomUUID());
  await eraseRun(id);
  const langsmith = new LangSmith({ apiUrl: `${site.url}/langsmith`, apiKey: key.token });
  await langsmith.createFeedback(id, "late", { score: 1, comment: "dunnart" });
  expect((await admin.json(`${runPath(id)}/scores`)).scores).toMatchObject([{ name: "late", value: 1, step: null }]);
  expect(await placesOf(site, "dunnart")).toEqual([]);
});

test("a late step that names no trace joins its sealed run, and so brings no words back", async () => {
  const project = await admin.add("project");
  const headers = { "x-api-key": (await site.ingest(project)).token };
  const call = async (method: string, path: string, body: object) =>
    (await fetch(`${site.url}/langsmith${path}`, { method, headers, body: JSON.stringify(body) })).status;
  const [root, chain, late] = [crypto.randomUUID(), crypto.randomUUID(), crypto.randomUUID()];
  const step = { run_type: "chain", start_time: "2026-09-01T10:00:00Z", end_time: "2026-09-01T10:00:01Z" };
  await call("POST", "/runs", { ...step, id: root });
  await call("POST", "/runs", { ...step, id: chain, parent_run_id: root, end_time: undefined });
  await site.pass(60);
  await storage("erase", { by: "run", project, value: root });
  expect((await admin.run(root, project)).evidence).toBe("sealed");

  const words = { text: "bandicoot" };
  expect(await call("POST", "/runs", { ...step, id: late, parent_run_id: chain, inputs: words })).toBe(202);
  expect(await placesOf(site, "bandicoot")).toEqual([]);
  await site.pass(60);
  expect(await call("PATCH", `/runs/${chain}`, { end_time: step.end_time, outputs: words })).toBe(202);
  expect(await placesOf(site, "bandicoot")).toEqual([]);
  expect((await admin.json(`/api/runs?project=${project}`)).runs).toMatchObject([{ id: root, steps: 3 }]);
});

test("a long run is erased while it is being written, and loses no step", async () => {
  const calls = (from: number, count: number) =>
    Array.from({ length: count }, (_, n) =>
      event("model_called", { span_id: `s${from + n}`, input_tokens: 1 }, { response: "galah" }),
    );
  const writer = await admin.record([event("run_created")]);
  for (let sent = 0; sent < 900; sent += 100) await writer.append(...calls(sent, 100));
  let isErased = false;
  const erased = eraseRun(writer.id).finally(() => (isErased = true));
  let steps = 900;
  while (!isErased) await writer.append(...calls(steps++, 1));
  await erased;
  await writer.append(event("run_completed"));
  expect(steps).toBeGreaterThan(901);
  expect(await admin.run(writer.id)).toMatchObject({ steps, input_tokens: steps });
  expect([await placesOf(site, "galah"), (await checkExport(admin, publicKey, writer.id)).faults]).toEqual([[], []]);
});

test("a thread or a tag is erased by itself, and the command counts first", async () => {
  const ids: string[] = [];
  for (const labels of [{ thread_id: "chat 1" }, { thread_id: "chat 1" }, { tags: ["legal"] }, {}])
    ids.push((await admin.record(markedRun("emu", labels))).id);
  const erased = () => Promise.all(ids.map(async (id) => "bodies_erased_at" in (await admin.run(id))));
  expect(await site.ok(["erase", "--thread", "chat 1"])).toBe("2");
  expect(await erased()).toEqual([false, false, false, false]);
  expect((await site.run(["erase", "--thread", "chat 1", "--yes"])).stderr).toContain("Erased the bodies of 2 runs.");
  await storage("erase", { by: "tag", value: "legal" });
  expect(await erased()).toEqual([true, true, true, false]);
  await site.ok(["reindex"]);
  expect(await site.ok(["delete", "--tag", "legal"])).toBe("1");
  const { thread } = await admin.run(ids[0]);
  expect(await storage("count", { by: "thread", project: "default", value: thread })).toMatchObject({ runs: 2 });
  const member = await site.member("bodies");
  expect(await problemOf(member.send("POST", "/api/storage/erase", { by: "tag", value: "emu" }))).toBe(
    "403 admin_only",
  );
});

test.each(["user", "tag"])("a %s takes the resumes that can only be of its turns, and do not name it", async (by) => {
  const project = await admin.add("project");
  const named = (value: string) => (by === "user" ? { user: value } : { tags: [value] });
  const turns = {
    asked: ["own", named("dingo")],
    resumed: ["own", { resumes: "yes" }],
    another: ["shared", named("other")],
    beside: ["shared", named("dingo")],
    unsure: ["shared", { resumes: "yes" }],
  } as const;
  for (const [at, [id, [thread_id, labels]]] of Object.entries(turns).entries())
    await admin.record(
      [event("run_created", { runglass: { thread_id, ...labels } }, undefined, secondsIn(at)), event("run_completed")],
      project,
      id,
    );
  expect(await storage("erase", { by, project, value: "dingo" })).toMatchObject({
    runs: 3,
    related: by === "user" ? 1 : 0,
  });
  const erased = Object.keys(turns).map(async (id) => "bodies_erased_at" in (await admin.run(id, project)));
  expect(await Promise.all(erased)).toEqual([true, true, false, true, false]);
});

test("a run that serves several threads goes with any of them, also after a reindex", async () => {
  const turn = (thread_id: string) => event("span_recorded", { span_id: thread_id, runglass: { thread_id } });
  await admin.record([event("run_created"), ...["first", "second", "third"].map(turn), event("run_completed")]);
  const thread = (value: string) => ({ by: "thread", project: "default", value });
  expect(await storage("erase", thread("second"))).toMatchObject({ runs: 1 });
  await site.ok(["reindex"]);
  const counts = ["first", "second", "third", "fourth"].map(async (id) => (await storage("count", thread(id))).runs);
  expect(await Promise.all(counts)).toEqual([1, 1, 1, 0]);
});

test("an end user, a thread or a tag that is too long to be stored whole still finds its run", async () => {
  const project = await admin.add("project");
  await admin.admin("PATCH", `projects/${project}/audiences`, { open_labels: { user: "names" } });
  const value = "bilby-".repeat(80);
  const attributes = chat("small-1", 1, 1, { "user.id": value, "session.id": value, "tag.tags": `["${value}"]` });
  await exportSpans(await site.ingest(project), span(newTraceId(), 1, { attributes }));
  for (const by of ["user", "thread", "tag"])
    expect(await storage("erase", { by, project, value }), by).toMatchObject({ runs: 1 });
  expect(await placesOf(site, "bilby")).toEqual([]);
});

test("a deletion takes a run that was erased since its count", async () => {
  const { id } = await admin.record(markedRun("taipan"));
  const chosen = { by: "user", value: "taipan" };
  const { as_of } = await storage("count", chosen);
  await eraseRun(id);
  expect(await storage("delete", { ...chosen, as_of })).toMatchObject({ runs: 1 });
});

test("an erasure does not bring back a resolved problem, or look like news to an alert", async () => {
  const project = await admin.add("project");
  const { id } = await admin.record(markedRun("kea"), project);
  await site.sql(`UPDATE "Run" SET "heardAt" = "heardAt" + 60000 WHERE "id" = $1`, id);
  const problems = async () =>
    (await admin.json(`/api/projects/${project}/problems?state=open&state=resolved&state=returned&since=2026-03-01`))
      .problems;
  const [{ id: problem }] = await problems();
  await must(admin.send("PATCH", `/api/projects/${project}/problems/${problem}`, { state: "resolved" }));
  const alert = { when: "new_problem", url: `${site.url}/hook`, level: "names" };
  await must(admin.send("POST", `/api/projects/${project}/alerts`, alert));
  await storage("erase", { by: "project", project });
  expect(await problems()).toMatchObject([{ id: problem, state: "resolved", runs: 1 }]);
  expect(await site.sql(`SELECT 1 FROM "AlertCheck"`)).toEqual([]);
});

test("a folder loses its outputs too, still verifies, and is not taken again", async () => {
  const folder = new Provrun(scratchDir()).answer("a kookaburra").output("kookaburra.txt", "a kookaburra").end();
  const receiver = new Receiver("default");
  await sendRuns([folder.dir], receiver, "import");
  const link = await share(admin, folder.id, "bodies");
  expect(await link.text(`${runPath(folder.id)}/outputs/kookaburra.txt`)).toBe("a kookaburra");
  await eraseRun(folder.id);

  expect((await link.fetch(`${runPath(folder.id)}/outputs/kookaburra.txt`)).status).toBe(404);
  expect(await link.run(folder.id)).toMatchObject({ status: "completed", steps: 1, outputs: [] });
  expect((await checkExport(admin, publicKey, folder.id)).faults).toEqual([]);
  expect(await receiver.closed([folder.id])).toEqual([folder.id]);
  expect(await sendRuns([folder.dir], receiver, "import")).toMatchObject([
    { result: "refused", reason: expect.stringContaining("erased") },
  ]);
  expect(await placesOf(site, "kookaburra")).toEqual([]);
});

test("a folder that is still being written is followed no further", async () => {
  const folder = new Provrun(scratchDir()).answer("a cassowary");
  await sendRuns([folder.dir], new Receiver("default"), "push");
  await eraseRun(folder.id);
  folder.answer("another cassowary").end();
  expect(await sendRuns([folder.dir], new Receiver("default"), "push")).toMatchObject([{ result: "refused" }]);
  expect(await placesOf(site, "cassowary")).toEqual([]);
});

test("a broken run loses its words and stays broken", async () => {
  const folder = new Provrun(scratchDir()).answer("a platypus");
  appendFileSync(folder.events, "a platypus, and no JSON\n");
  await sendRuns([folder.end().dir], new Receiver("default"), "import");
  const { id: tampered } = await admin.record(smallRun({ answer: "a platypus" }));
  await site.sql(
    `UPDATE "Part" SET "sealedAt" = '2020' WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = $1)`,
    tampered,
  );
  for (const id of [folder.id, tampered]) {
    await eraseRun(id);
    expect(await admin.run(id)).toMatchObject({ evidence: "broken", stored: "usage" });
    expect((await admin.fetch(`${runPath(id)}/replay`)).status).toBe(409);
  }
  expect(await placesOf(site, "platypus")).toEqual([]);
});

test("bodies are erased after the project's days, but for a kept run's, and the runs stay", async () => {
  const project = await admin.add("project");
  await site.ok(["project", "set", project, "--bodies-days", "7"]);
  for (const id of ["old", "kept", "new"]) await admin.record(markedRun("possum"), project, id);
  await must(admin.send("PUT", `${runPath("kept", project)}/keep`));
  await site.sql(`UPDATE "Run" SET "heardAt" = $1 WHERE "id" IN ('old', 'kept')`, Date.now() - 7.1 * 86_400_000);
  const waiting = () => site.sql(`SELECT "id" FROM "Job" WHERE "kind" = 'erase' AND "endedAt" IS NULL`);

  await applyRetention();
  await finishJob(erasing, (await waiting())[0].id);
  const titles = await Promise.all(["old", "kept", "new"].map(async (id) => (await admin.run(id, project)).title));
  expect(titles).toEqual([null, "about possum", "about possum"]);
  expect(await totalsOf(project)).toMatchObject({ runs: 3, input_tokens: 27_000 });
  await applyRetention();
  expect(await waiting()).toEqual([]);
});

test("a thread whose id is a number finds its run", async () => {
  await admin.record([event("run_created", { runglass: { thread_id: 4711 } }), event("run_completed")]);
  expect(await storage("erase", { by: "thread", project: "default", value: "4711" })).toMatchObject({ runs: 1 });
});

test("the end of a deleted trace is dropped, also where the client sends no trace id", async () => {
  const client = new LangSmith({ apiUrl: `${site.url}/langsmith`, apiKey: key.token, autoBatchTracing: false });
  const id = crypto.randomUUID();
  await client.createRun({ id, name: "ask", run_type: "chain", inputs: {} });
  await storage("delete", { by: "run", project: "default", value: id });
  await client.updateRun(id, { outputs: { said: "dunnart" }, end_time: Date.now() });
  expect(await placesOf(site, "dunnart")).toEqual([]);
});
