import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Level } from "@/lib/levels/level";
import { capture, replay } from "../support/captures";
import { Client, runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { POSTGRES_URL } from "../support/postgres";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, piece, smallRun } from "../support/writer";

const followed = scratchDir();
let site: Site;
let admin: Member;

beforeAll(async () => {
  site = await Site.start({}, ["--runs", followed]);
  admin = await site.member("bodies", { admin: true });
});
afterAll(() => site.close().then(() => rmSync(followed, { recursive: true })));

async function ask(action: "count" | "delete", selection: object, caller: Client = admin) {
  const response = await caller.send("POST", `/api/storage/${action}`, selection);
  return { status: response.status, ...(await response.json()) };
}

const one = (value: string) => ({ by: "run", project: "default", value });
const exists = async (id: string, project?: string) => (await admin.fetch(runPath(id, project))).ok;

async function record(runglass: object, project?: string) {
  const writer = await site.writer(undefined, project);
  return (await writer.append(event("run_created", { runglass }), ...smallRun().slice(1))).id;
}

async function addProject(name: string, level: Level = "bodies") {
  await site.addProject(name);
  await site.grant(admin.email, name, level);
}

const silenceFor = (days: number, project: string) =>
  site.sql(`UPDATE "Run" SET "heardAt" = "heardAt" - ${days * 86_400_000} WHERE "project" = $1`, project);

test("a count deletes nothing, and the deletion takes every row and link of the run", async () => {
  const [id, kept] = [await record({ tags: ["solo"] }), await record({})];
  const [{ key }] = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, id);
  const link = await (await admin.send("POST", `${runPath(id)}/shares`, { level: "names" })).json();
  expect([await ask("count", one(id)), await exists(id)]).toMatchObject([{ runs: 1 }, true]);

  expect(await ask("delete", one(id))).toMatchObject({ status: 200, runs: 1 });
  expect([await exists(id), await exists(kept)]).toEqual([false, true]);
  expect((await site.anonymous.fetch(`${runPath(id)}?share=${link.token}`)).status).toBe(401);
  for (const table of ["Part", "Chunk", "Step", "Label", "Purge"])
    expect(await site.sql(`SELECT 1 FROM "${table}" WHERE "runKey" = $1`, key)).toEqual([]);
  expect(await site.sql(`SELECT 1 FROM "Search" WHERE "rowid" >> 21 = $1`, key)).toEqual([]);
  expect(
    await site.sql(`SELECT "actor", "detail" FROM "AuditEntry" WHERE "action" = 'runs.delete' AND "subject" = $1`, id),
  ).toEqual([{ actor: admin.email, detail: "1 run" }]);
});

test("an open feed is told that its run was deleted, and the writer is told to stop", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  const stream = await admin.stream(`${runPath(writer.id)}/feed?level=bodies`);
  await until(() => stream.items.length === 1);
  await ask("delete", one(writer.id));
  await stream.ended;
  expect(stream.items.at(-1)).toEqual({ type: "dropped", reason: "deleted" });

  for (const from of [0, 1]) {
    const response = await writer.post({ from, entries: [event("run_created")] });
    expect([response.status, (await response.json()).code]).toEqual([410, "run_deleted"]);
  }
});

test.each(["proviras", "otlp", "langsmith"])(
  "late %s data is acknowledged, and brings nothing back",
  async (protocol) => {
    const sent = capture(`${protocol}/${readdirSync(path.join(ROOT, "fixtures/clients", protocol))[0]}`);
    const key = (await site.ingest()).token as string;
    const statuses = await replay(site.url, key, sent);
    for (const { id } of sent.expected.per_run) expect(await ask("delete", one(id))).toMatchObject({ runs: 1 });

    expect(await replay(site.url, key, sent)).toEqual(statuses);
    for (const { id } of sent.expected.per_run) expect(await exists(id)).toBe(false);
  },
);

test.each(["run", "age", "project"])(
  "after a deletion by %s, late data that names only a step is dropped",
  async (by) => {
    const project = `loose-${by}`;
    await addProject(project);
    let headers = { "x-api-key": (await site.ingest(project)).token as string };
    const call = async (method: string, path: string, body: object) =>
      (await fetch(`${site.url}/langsmith${path}`, { method, headers, body: JSON.stringify(body) })).ok;
    const [root, chain, late, later] = Array.from({ length: 4 }, () => crypto.randomUUID());
    const step = { run_type: "chain", start_time: "2026-09-01T10:00:00Z", inputs: { text: "bandicoot" } };
    const feedback = (id: string) =>
      call("POST", "/feedback", { run_id: id, key: "helpful", score: 0, comment: "slow" });
    const stored = async () => [
      (await admin.json(`/api/runs?project=${project}`)).runs.length,
      (await site.sql(`SELECT 1 FROM "Score" WHERE "project" = $1`, project)).length,
    ];
    await call("POST", "/runs", { ...step, id: root });
    await call("POST", "/runs", { ...step, id: chain, parent_run_id: root });
    await feedback(chain);
    expect(await stored()).toEqual([1, 1]);
    await silenceFor(2, project);
    const chosen = { by, project, ...(by === "run" && { value: root }), ...(by === "age" && { days: 1 }) };
    expect(await ask("delete", chosen)).toMatchObject({ runs: 1 });
    if (by === "project") {
      await addProject(project);
      headers = { "x-api-key": await site.ok(["token", "create", "--ingest", project]) };
    }

    expect([
      await call("POST", "/runs", { ...step, id: late, parent_run_id: chain }),
      await call("POST", "/runs", { ...step, id: later, parent_run_id: late }),
      await call("PATCH", `/runs/${chain}`, { end_time: "2026-09-01T10:00:01Z", outputs: step.inputs }),
      await feedback(chain),
      await feedback(later),
    ]).not.toContain(false);
    expect(await stored()).toEqual([0, 0]);
  },
);

test("a deletion in bulk keeps no step's id of a run that has been silent for over a week", async () => {
  await addProject("silent");
  const headers = { "x-api-key": (await site.ingest("silent")).token as string };
  const [root, child] = [crypto.randomUUID(), crypto.randomUUID()];
  for (const step of [{ id: root }, { id: child, parent_run_id: root }]) {
    const body = JSON.stringify({ ...step, run_type: "chain", start_time: "2026-09-01T10:00:00Z" });
    expect((await fetch(`${site.url}/langsmith/runs`, { method: "POST", headers, body })).ok).toBe(true);
  }
  await silenceFor(8, "silent");
  await ask("delete", { by: "age", project: "silent", days: 1 });
  expect(await site.sql(`SELECT "id" FROM "Tombstone" WHERE "project" = 'silent'`)).toEqual([{ id: root }]);
});

test("a followed folder does not bring its run back, even after a restart", async () => {
  const [deleted, later] = readdirSync(path.join(ROOT, "fixtures/evidence/runs"));
  const follow = async (name: string) => {
    cpSync(path.join(ROOT, "fixtures/evidence/runs", name), path.join(followed, name), { recursive: true });
    await until(() => exists(name));
  };
  await follow(deleted);
  await ask("delete", one(deleted));
  await site.stop();
  await site.serve(["--runs", followed]);
  await follow(later);
  expect(await exists(deleted)).toBe(false);
});

test("an end user's runs go from every project, and the audit log does not name them", async () => {
  await addProject("billing");
  const user = "customer-17@example.com";
  const [here, there, other] = [await record({ user }), await record({ user }, "billing"), await record({ user: "x" })];
  expect([await site.ok(["delete", "--user", user]), await exists(here)]).toEqual(["2", true]);

  expect(await site.ok(["delete", "--user", user, "--yes"])).toBe("2");
  expect([await exists(here), await exists(there, "billing"), await exists(other)]).toEqual([false, false, true]);
  const log = JSON.stringify(await site.sql(`SELECT * FROM "AuditEntry"`));
  expect([log.includes("1 run of one end user"), log.includes(user)]).toEqual([true, false]);
});

test("a count tells an admin nothing that their level hides, and others get none", async () => {
  await addProject("guarded", "usage");
  const [id] = [await record({ tags: ["vip"] }, "guarded"), await record({ tags: ["vip"] })];
  for (const action of ["count", "delete"] as const) {
    expect(await ask(action, { by: "tag", value: "vip", project: "guarded" })).toMatchObject({
      code: "level_too_high",
    });
    expect(await ask(action, { by: "tag", value: "vip" })).toMatchObject({ runs: 1, skipped_projects: ["guarded"] });
  }
  expect(await exists(id, "guarded")).toBe(true);

  const [outsider, engineer] = await Promise.all([site.member(null, { admin: true }), site.member("bodies")]);
  const probe = (value: string) => ask("count", { by: "run", project: "guarded", value }, outsider);
  expect([(await probe(id)).status, await probe(id)]).toEqual([403, await probe("missing")]);
  expect(await ask("delete", { by: "project", project: "default" }, engineer)).toMatchObject({ code: "admin_only" });
  expect((await engineer.fetch("/api/storage")).status).toBe(403);
});

test("a selection that is incomplete or misspelt deletes nothing", async () => {
  const id = await record({ tags: ["keep"] });
  for (const selection of [{}, { project: "default" }, { by: "tag", value: "keep", projcet: "billing" }])
    expect(await ask("delete", selection)).toMatchObject({ status: 400 });
  for (const args of [
    ["--project", "default"],
    ["--tag", "keep", "--run", id],
  ])
    expect((await site.run(["delete", ...args, "--yes"])).code).toBe(2);
  expect(await exists(id)).toBe(true);
});

test("a project goes with its runs and keys, and its disk use is shown until then", async () => {
  await addProject("trial");
  await Promise.all(Array.from({ length: 130 }, () => record({}, "trial")));
  const useOf = async () =>
    (await admin.json("/api/storage")).projects.find(({ name }: { name: string }) => name === "trial");
  expect(await useOf()).toMatchObject({
    runs: 130,
    bucket_bytes: 0,
    database_bytes: expect.toSatisfy((bytes) => bytes > 130 * 300),
  });

  expect(await ask("delete", { by: "project", project: "trial" })).toMatchObject({ runs: 130 });
  expect(await useOf()).toBeUndefined();
  expect((await (await site.writer(undefined, "trial")).post({ from: 0 })).status).toBe(401);
  expect(
    await site.sql(`SELECT "detail" FROM "AuditEntry" WHERE "action" = 'runs.delete' AND "project" = 'trial'`),
  ).toEqual([{ detail: "130 runs, all that the project had" }]);
});

test("retention deletes a project's old runs and no others, and a purge that was cut short is finished", async () => {
  await addProject("brief");
  const [old, recent, elsewhere, cut] = [
    await record({}, "brief"),
    await record({}, "brief"),
    await record({}),
    await record({}),
  ];
  for (const [id, days] of [
    [old, 7.1],
    [recent, 6.9],
    [elsewhere, 100],
  ] as const)
    await site.sql(`UPDATE "Run" SET "heardAt" = $1 WHERE "id" = $2`, Date.now() - days * 86_400_000, id);
  await site.sql(`INSERT INTO "Purge" SELECT "key", 0 FROM "Run" WHERE "id" = $1`, cut);
  await site.ok(["project", "set", "brief", "--retain-days", "7"]);
  await site.stop();
  await site.serve();

  await until(async () => !(await exists(old, "brief")) && !(await exists(cut)));
  expect([await exists(recent, "brief"), await exists(elsewhere)]).toEqual([true, true]);
});

test.skipIf(POSTGRES_URL)("no trace of a deleted run's text is left in the SQLite files", async () => {
  // Short texts are stored uncompressed, and the search index shares prefixes, so each canary has its own beginning.
  const canariesOf = (index: number) => ["title", "tag", "piece", "prompt"].map((kind) => `${index}x${kind}canary`);
  await Promise.all(
    Array.from({ length: 300 }, async (_, index) => {
      const [title, tag, text, request] = index % 5 === 0 ? canariesOf(index) : Array(4).fill(`${index}xkept`);
      const writer = await site.writer();
      await writer.append(
        event("run_created", { runglass: { title, tags: [tag], user: index % 5 ? "stays" : "leaves" } }),
      );
      await writer.append(piece("a1", text));
      await writer.append(event("model_called", { span_id: "a1" }, { request }), event("run_completed"));
    }),
  );
  const onDisk = () => {
    const files = readdirSync(site.dataDir).map((name) => readFileSync(path.join(site.dataDir, name), "latin1"));
    return ["titlecanary", "tagcanary", "piececanary", "promptcanary"].filter((text) => files.join().includes(text));
  };
  expect(onDisk()).toHaveLength(4);

  expect(await ask("delete", { by: "user", value: "leaves" })).toMatchObject({ runs: 60, overwritten: true });
  expect(onDisk()).toEqual([]);
  expect((await admin.json("/api/runs?q=11xkept")).runs).toHaveLength(1);
  expect((await site.run(["compact"])).code).toBe(0);
});
