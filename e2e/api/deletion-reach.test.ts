// What a deletion takes, and what it leaves on disk.
import { once } from "node:events";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { transaction } from "@/lib/db/client";
import { siteSecrets } from "@/lib/db/site-secrets";
import { leaveEndUsersToHeirs } from "@/lib/store/removal/heirs";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import { POSTGRES_URL, untilWaiting } from "../support/postgres";
import { ask as askForRun } from "../support/requests";
import type { Member } from "../support/site";
import { filesWith } from "../support/stored-bytes";
import { event } from "../support/writer";

let site: LocalSite;
let admin: Member;
let minute = 0;

beforeAll(async () => {
  site = await LocalSite.start();
  admin = await site.member("bodies", { admin: true });
});
afterAll(() => site.close());

const ask = async (action: string, body: object) => (await admin.send("POST", `/api/storage/${action}`, body)).json();
const inData = (name: string) => path.join(site.dataDir, name);

async function stored(...ids: string[]) {
  const found = await Promise.all(ids.map(async (id) => ((await admin.fetch(runPath(id))).ok ? id : [])));
  return found.flat();
}

async function record(id: string, runglass: object, data = {}) {
  const time = new Date(Date.UTC(2026, 0, 1, 0, minute++)).toISOString();
  return (await site.writer(id)).append({ ...event("run_created", { ...data, runglass }), time });
}

test("a deletion takes the runs that were counted, and none that came or matched later", async () => {
  const chosen = { by: "user", value: "ann" };
  await record("counted", { user: "ann" });
  const unnamed = await record("named-later", {});
  const { as_of } = await ask("count", chosen);
  await record("later", { user: "ann" });
  expect(await ask("delete", { ...chosen, as_of })).toMatchObject({ runs: 1 });
  expect(await stored("counted", "later")).toEqual(["later"]);

  const again = await ask("count", chosen);
  await unnamed.append(event("step_started", { span_id: "s", runglass: { user: "ann" } }));
  expect(await ask("delete", { ...chosen, as_of: again.as_of })).toMatchObject({ code: "count_changed" });
  expect(await stored("named-later", "later")).toHaveLength(2);
});

test("an end user's child runs and later turns are counted, and go when asked for", async () => {
  for (const user of ["bo", "cy"]) {
    const thread_id = `chat of ${user}`;
    await record(`${user}-earlier`, { thread_id });
    await record(`${user}-own`, { thread_id, user });
    await record(`${user}-child`, {}, { parent_run: `${user}-own` });
    await record(`${user}-turn`, { thread_id });
    await record(`${user}-turns-child`, {}, { parent_run: `${user}-turn` });
    await record(`${user}-guest`, { thread_id, user: "someone else" });
  }
  const allOf = (user: string) =>
    ["earlier", "own", "child", "turn", "turns-child", "guest"].map((end) => `${user}-${end}`);
  const { as_of, ...count } = await ask("count", { by: "user", value: "bo" });
  expect(count).toMatchObject({ runs: 1, related: 3 });
  expect(await ask("delete", { by: "user", value: "bo", with_related: true, as_of })).toMatchObject({ runs: 4 });
  expect(await stored(...allOf("bo"))).toEqual(["bo-earlier", "bo-guest"]);

  const { stderr } = await site.run(["delete", "--user", "cy", "--yes"]);
  expect(stderr).toMatch(/Deleted 1 run\.\nKept 3 related runs.*default\/cy-child/s);
  expect(await stored(...allOf("cy"))).toHaveLength(5);
});

test("child runs in other projects go too, unless another run has their parent's id", async () => {
  await site.addProject("helpers");
  await site.grant(admin.email, "helpers", "bodies");
  const recordHelper = async (id: string, data: object) =>
    (await site.writer(id, "helpers")).append(event("run_created", data));
  for (const id of ["di-own", "job-1"]) await record(id, { user: "di" });
  await recordHelper("di-child", { parent_run: "di-own" });
  await record("di-grandchild", {}, { parent_run: "di-child" });
  await recordHelper("job-1", {});
  await recordHelper("not-dis", { parent_run: "job-1" });

  expect(await ask("count", { by: "user", value: "di", project: "default" })).toMatchObject({ runs: 2, related: 0 });
  const { as_of, ...count } = await ask("count", { by: "user", value: "di" });
  expect(count).toMatchObject({ runs: 2, related: 2 });
  expect(await ask("delete", { by: "user", value: "di", with_related: true, as_of })).toMatchObject({ runs: 4 });
  const { runs } = await admin.json("/api/runs?project=helpers&include=other");
  expect(runs.map(({ id }: { id: string }) => id).sort()).toEqual(["job-1", "not-dis"]);
});

test("a count of old runs says how many of them an admin keeps", async () => {
  for (const id of ["old-kept", "old-plain", "new-kept"]) await record(id, {});
  for (const id of ["old-kept", "new-kept"]) await admin.send("PUT", `${runPath(id)}/keep`);
  await site.sql(`UPDATE "Run" SET "heardAt" = 1 WHERE "id" LIKE 'old-%'`);
  expect(await ask("count", { by: "age", project: "default", days: 9 })).toMatchObject({ runs: 2, kept: 1 });
  const { stderr } = await site.run(["delete", "--older-than", "9"]);
  expect(stderr).toContain("That includes 1 run that an admin chose to keep.");
});

test("a run is found by its last tag, however many it has", async () => {
  await record("tagged", { tags: Array.from({ length: 200 }, (_, index) => `tag${index}`) });
  expect(await ask("delete", { by: "tag", value: "tag199" })).toMatchObject({ runs: 1 });
});

test("the reply names the snapshot of an upgrade for a week, after which it is removed", async () => {
  const snapshot = inData("before-upgrade-0003.db");
  writeFileSync(snapshot, "every run");
  const remains = async () => (await ask("delete", { by: "tag", value: "none" })).remains.join();
  expect(await remains()).toContain(snapshot);
  const aged = new Date(Date.now() - 7.1 * 86_400_000);
  utimesSync(snapshot, aged, aged);
  expect(await remains()).not.toContain(snapshot);
  expect(readdirSync(site.dataDir)).not.toContain(path.basename(snapshot));
});

async function recordCanaries() {
  const titleOf = (index: number) => (index % 5 ? `${index}xkept` : `${index}xcanary`);
  await Promise.all(
    Array.from({ length: 300 }, (_, index) =>
      record(`r${index}`, { title: titleOf(index), tags: [titleOf(index)], user: index % 5 ? "stays" : "leaves" }),
    ),
  );
}

test.skipIf(POSTGRES_URL)("a SQLite file over 64 MiB keeps no trace, and stays sound", async () => {
  await recordCanaries();
  await site.sql(`CREATE TABLE "ballast" AS SELECT zeroblob(66 * 1024 * 1024)`);
  // A page whose free space holds a row, as SQLite leaves one now and then when it moves rows.
  const raw = new Database(inData("runglass.db"));
  raw.exec(`CREATE TABLE "moved" ("text"); INSERT INTO "moved" VALUES ('a'), ('0xcanary, a copy'), ('b');
    DELETE FROM "moved" WHERE rowid = 2; PRAGMA wal_checkpoint(TRUNCATE)`);
  raw.close();
  const isOnDisk = () => filesWith(site, "xcanary").length > 0;
  expect([isOnDisk(), statSync(inData("runglass.db")).size > 2 ** 26]).toEqual([true, true]);

  expect(await ask("delete", { by: "user", value: "leaves" })).toMatchObject({
    runs: 60,
    overwritten: true,
    remains: [],
  });
  expect(isOnDisk()).toBe(false);
  expect(await site.sql(`SELECT * FROM pragma_integrity_check`)).toEqual([{ integrity_check: "ok" }]);
  expect((await admin.json("/api/runs?q=11xkept")).runs).toHaveLength(1);
});

test.runIf(POSTGRES_URL)("PostgreSQL's small tables keep no trace, and the reply says what does", async () => {
  await recordCanaries();
  const failing = await record("noted", { user: "0xcanary", thread_id: "noted" });
  await failing.append({ ...event("run_failed"), payload: { error: "No order for 1xcanary" } });
  // Their tables are empty afterwards, and so are not sampled anew.
  for (const name of ["2xcanary", "3xcanary"]) {
    await admin.send("POST", `${runPath("noted")}/notes`, { text: name });
    await admin.send("POST", `${runPath("noted")}/scores`, { name, value: name });
  }
  await askForRun(await site.member("names"), "noted", { reason: "For 4xcanary" });
  await admin.json("/api/projects/default/users");
  await site.sql("ANALYZE");
  const filesWithText = async () => {
    await site.sql("CHECKPOINT");
    return site.sql(`SELECT relname FROM pg_class WHERE relkind IN ('r', 'i', 't') AND NOT relisshared
      AND position('xcanary' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0`);
  };
  const tables = ["Run", "Note", "Score", "RunGroup", "ProblemValue", "AuditEntry", "pg_statistic"];
  expect(await filesWithText()).toEqual(expect.arrayContaining(tables.map((relname) => ({ relname }))));
  await ask("delete", { by: "user", value: "0xcanary" });
  const { remains } = await ask("delete", { by: "user", value: "leaves" });
  expect([await filesWithText(), remains]).toEqual([[], [expect.stringContaining("write-ahead log")]]);
});

test.skipIf(POSTGRES_URL)("beside a reader, writes go on, and the log is emptied once it has left", async () => {
  await record("read", { title: "readcanary" });
  const reader = new Database(inData("runglass.db"));
  onTestFinished(() => void reader.close());
  reader.exec(`BEGIN; SELECT count(*) FROM "Run"`);

  let reply: { remains: string[] } | undefined;
  const deleting = ask("delete", { by: "run", project: "default", value: "read" }).then((answer) => (reply = answer));
  while (
    (await site.sql(`SELECT 1 FROM "Job" WHERE "kind" = 'scrub' AND "endedAt" IS NULL AND "done" > "total"`)).length ===
    0
  )
    await new Promise(setImmediate);
  await record("meanwhile", {});
  expect(reply).toBeUndefined();
  await deleting;
  expect(reply).toMatchObject({
    overwritten: false,
    remains: [expect.stringContaining("Another connection is reading")],
  });

  reader.exec("COMMIT");
  expect(await ask("delete", { by: "tag", value: "none" })).toMatchObject({ overwritten: true });
  expect(filesWith(site, "readcanary")).toEqual([]);
});

test("a command that the bucket turns away says so in words, with no log lines", async () => {
  const bucket = createServer((_, response) => response.writeHead(403).end("<Code>AccessDenied</Code>"));
  onTestFinished(() => void bucket.close());
  await once(bucket.listen(0, "127.0.0.1"), "listening");
  const env = {
    RUNGLASS_S3_URL: `http://127.0.0.1:${(bucket.address() as AddressInfo).port}/runs`,
    RUNGLASS_S3_ACCESS_KEY_ID: "id",
    RUNGLASS_S3_SECRET_ACCESS_KEY: "secret",
  };
  await record("in-bucket", {});
  await site.sql(`INSERT INTO "BucketObject" ("name", "owner", "keepUntil") VALUES ('object', 'gone', 0)`);
  const { code, stderr } = await site.run(["delete", "--run", "in-bucket", "--yes"], { env });
  await site.sql(`DELETE FROM "BucketObject"`);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Deleted 1 run\.\nThe bucket is out of reach/)]);
});

test("an end user's related runs are still found once the runs that named them have gone", async () => {
  await site.addProject("longer");
  await site.grant(admin.email, "longer", "bodies");
  const thread_id = "chat of ed";
  await record("ed-own", { thread_id, user: "ed" });
  await record("ed-child", {}, { parent_run: "ed-own" });
  await (await site.writer("ed-helper", "longer")).append(event("run_created", { parent_run: "ed-child" }));
  await record("ed-guest", { thread_id, user: "someone else" });
  for (const id of ["ed-turn", "ed-next", "ed-last"]) await record(id, { thread_id });
  const expire = async (...ids: string[]) => {
    await site.sql(`UPDATE "Run" SET "heardAt" = ${Date.now()} WHERE "heardAt" = 1`);
    for (const id of ids) await site.sql(`UPDATE "Run" SET "heardAt" = 1 WHERE "id" = $1`, id);
    expect(await ask("delete", { by: "age", project: "default", days: 9 })).toMatchObject({ runs: ids.length });
  };
  const chosen = { by: "user", value: "ed" };

  await expire("ed-own", "ed-child");
  expect(await ask("count", chosen)).toMatchObject({ runs: 0, related: 4 });
  await expire("ed-turn");
  await ask("erase", { by: "run", project: "default", value: "ed-next" });
  await site.ok(["reindex", "--project", "longer"]);
  expect((await site.run(["delete", "--user", "ed"])).stderr).toContain("3 runs more. Add --with-related");
  expect(await ask("delete", { ...chosen, with_related: true })).toMatchObject({ runs: 3 });
  expect(await stored("ed-guest", "ed-next", "ed-last")).toEqual(["ed-guest"]);
});

test("the related runs that a deletion kept go when it is repeated with them", async () => {
  await record("flo-own", { user: "flo" });
  await record("flo-child", {}, { parent_run: "flo-own" });
  await record("job-2", { user: "flo" });
  await site.addProject("namesakes");
  await site.grant(admin.email, "namesakes", "bodies");
  await (await site.writer("job-2", "namesakes")).append(event("run_created"));
  await (await site.writer("not-flos", "namesakes")).append(event("run_created", { parent_run: "job-2" }));

  expect(await ask("delete", { by: "user", value: "flo" })).toMatchObject({ runs: 2, related: 1 });
  expect(await ask("delete", { by: "user", value: "flo", with_related: true })).toMatchObject({ runs: 1 });
  expect(await stored("flo-child")).toEqual([]);
});

const deleteRun = (value: string, project = "default") => ask("delete", { by: "run", project, value });

test("an heir that turns out to be another end user's does not lead to that one's runs", async () => {
  const thread_id = "chat of gil";
  await record("gil-own", { thread_id, user: "gil" });
  const late = await record("hal-own", { thread_id });
  await record("hal-child", {}, { parent_run: "hal-own" });
  await deleteRun("gil-own");
  await late.append(event("step_started", { span_id: "s", runglass: { user: "hal" } }));

  await deleteRun("hal-own");
  expect(await ask("count", { by: "user", value: "hal" })).toMatchObject({ related: 1 });
  await ask("delete", { by: "user", value: "gil", with_related: true });
  expect(await stored("hal-child")).toEqual(["hal-child"]);
});

test.each(["at once", "later"])("the child of a deleted namesake in another project is not taken %s", async (when) => {
  const [project, user] = [`other-${when.length}`, `ida ${when}`];
  await site.addProject(project);
  await site.grant(admin.email, project, "bodies");
  const id = `job-of-${project}`;
  await record(id, { user });
  await (await site.writer(id, project)).append(event("run_created", { runglass: { user: "jo" } }));
  await (await site.writer("jos-child", project)).append(event("run_created", { parent_run: id }));
  await deleteRun(id, project);
  if (when === "later") await deleteRun(id);

  await ask("delete", { by: "user", value: user, with_related: true });
  expect((await admin.fetch(runPath("jos-child", project))).status).toBe(200);
});

test.runIf(POSTGRES_URL)("an heir that is being erased just then keeps what it inherits", async () => {
  await record("kim-own", { user: "kim" });
  await record("kim-child", {}, { parent_run: "kim-own" });
  const [[{ key }], secrets] = [await site.sql(`SELECT "key" FROM "Run" WHERE "id" = 'kim-own'`), await siteSecrets()];
  const { erasing } = await transaction(async (tx) => {
    await leaveEndUsersToHeirs(tx, secrets, "default", [Number(key)]);
    const erasing = ask("erase", { by: "run", project: "default", value: "kim-child" });
    await untilWaiting(site, 1);
    return { erasing };
  });
  expect(await erasing).toMatchObject({ runs: 1 });
  expect(await site.sql(`SELECT 1 FROM "Label" JOIN "Run" ON "key" = "runKey" WHERE "id" = 'kim-child'`)).toHaveLength(
    1,
  );
});

test("each end user of a shared thread is left to the turns after theirs, and to none before", async () => {
  const users = ["lou", "max", undefined, "ned", undefined, "oz"];
  for (const [at, user] of users.entries())
    await record(`shared-${at}`, { thread_id: "shared", user, tags: user && ["named"] });
  expect(await ask("delete", { by: "tag", value: "named" })).toMatchObject({ runs: 4 });
  const counts = await Promise.all(users.flatMap((value) => (value ? ask("count", { by: "user", value }) : [])));
  expect(counts.map(({ related }) => related)).toEqual([2, 2, 1, 0]);
});
