import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Client, runPath } from "../support/client";
import { scratchDir, type Env } from "../support/command";
import { contentOf, fillSite, listed, QUICK_SETTLING } from "../support/filled-site";
import { POSTGRES_URL } from "../support/postgres";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, RunWriter, smallRun } from "../support/writer";

const METRICS_TOKEN = "only-for-the-scraper";
const scratch = scratchDir();
let site: Site;
let admin: Member;
let ingest: Client;

beforeAll(async () => {
  site = await Site.start({ ...QUICK_SETTLING, RUNGLASS_METRICS_TOKEN: METRICS_TOKEN, RUNGLASS_LOG_LEVEL: "debug" });
  ({ admin, ingest } = await fillSite(site));
});
afterAll(() => site.close().then(() => rmSync(scratch, { recursive: true })));

async function anotherSite(env?: Env) {
  const other = await Site.create(env);
  onTestFinished(() => other.close());
  return other;
}

test("reindex rebuilds the list, totals, labels, steps and search from the logs alone", async () => {
  const steps = () => site.sql(`SELECT * FROM "Step" ORDER BY "runKey", "id"`);
  const [content, stepRows] = [await contentOf(admin), await steps()];
  expect(content.found.map((ids) => ids.length > 0)).toEqual([true, true, true, true]);
  for (const table of ["Step", "Label", "Search"]) await site.sql(`DELETE FROM "${table}"`);
  await site.sql(
    `UPDATE "Run" SET "summary" = NULL, "steps" = 0, "title" = NULL, "inputTokens" = 1 WHERE "id" <> 'open'`,
  );

  await site.ok(["reindex"]);
  expect(await contentOf(admin)).toEqual(content);
  expect(await steps()).toEqual(stepRows);
});

test("reindex beside a run that is being written counts each step once", async () => {
  const writer = await site.writer();
  let isDone = false;
  const reindexing = site.ok(["reindex"]).finally(() => (isDone = true));
  while (!isDone) await writer.append(event("model_called", { span_id: `s${writer.sent}`, input_tokens: 1 }));
  await reindexing;
  const steps = writer.sent;
  await writer.append(event("run_completed"));
  expect(await admin.run(writer.id)).toMatchObject({ steps, input_tokens: steps });
});

test.skipIf(POSTGRES_URL)("a backup taken under writes restores with its runs, credentials and seals", async () => {
  const content = await contentOf(admin);
  const writer = await (await site.writer()).append(event("run_created"));
  const backup = path.join(scratch, "backup");
  let isDone = false;
  const backingUp = site.ok(["backup", backup]).finally(() => (isDone = true));
  while (!isDone) await writer.append(event("note_added"));
  await backingUp;
  expect(statSync(path.join(backup, "signing-key.pem")).mode & 0o077).toBe(0);

  const restored = await anotherSite();
  await restored.ok(["restore", backup]);
  await restored.serve();
  const reader = new Client(restored.url, admin.token);
  expect((await contentOf(reader)).runs).toEqual(expect.arrayContaining(content.runs));
  const resumed = new RunWriter(new Client(restored.url, ingest.token), writer.id);
  resumed.sent = (await (await resumed.post({ from: 0 })).json()).next;
  await resumed.append(event("run_completed"));
  expect((await reader.fetch(`${runPath(writer.id)}/replay`)).status).toBe(200);
});

test.skipIf(POSTGRES_URL)("backup and restore overwrite nothing, and refuse what is not a whole site", async () => {
  const backup = path.join(scratch, "second");
  const empty = await anotherSite();
  const refusal = async (where: Site, ...args: string[]) => {
    const { code, stderr } = await where.run(args);
    return code === 1 ? stderr : "";
  };
  expect(await refusal(empty, "backup", backup)).toContain("Set RUNGLASS_DATA");
  await site.ok(["backup", backup]);
  expect(await refusal(site, "backup", backup)).toContain("is not empty");
  expect(await refusal(site, "backup", path.join(backup, "runglass.db"))).toContain("a backup is a folder");
  expect(await refusal(site, "restore", backup)).toContain("holds a site already");

  const file = path.join(backup, "runglass.db");
  writeFileSync(file, readFileSync(file).subarray(0, 100_000));
  expect(await refusal(empty, "restore", backup)).toContain("The backup is damaged");
  expect(existsSync(path.join(empty.dataDir, "runglass.db"))).toBe(false);
});

test.skipIf(POSTGRES_URL)("restore overwrites no other secret, and takes none that is not the backup's", async () => {
  const backup = path.join(scratch, "third");
  await site.ok(["backup", backup]);
  const target = await anotherSite();
  const [inUse, other] = [path.join(target.dataDir, "secret"), "the only copy of another site's secret"];
  mkdirSync(target.dataDir, { recursive: true });
  writeFileSync(inUse, other);
  const refused = await target.run(["restore", backup]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("Set RUNGLASS_DATA to a new folder") });
  expect(readFileSync(inUse, "utf8")).toBe(other);

  renameSync(inUse, path.join(backup, "secret"));
  const restored = await target.run(["restore", backup]);
  expect(restored).toMatchObject({ code: 0, stderr: expect.stringContaining("lacks the site's sign-in secret") });
  expect(readdirSync(target.dataDir).filter((name) => name.startsWith("s"))).toEqual(["signing-key.pem"]);
});

test.runIf(POSTGRES_URL)("copy moves a SQLite site to PostgreSQL whole, and only into an empty database", async () => {
  const source = await anotherSite({ ...QUICK_SETTLING, DATABASE_URL: undefined });
  await source.serve();
  const { admin, ingest } = await fillSite(source);
  const content = await contentOf(admin);
  await source.stop();

  const target = await anotherSite({ RUNGLASS_DATA: source.dataDir });
  await target.ok(["copy"]);
  const tables = await target.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  for (const { tablename } of tables) {
    const count = async (where: Site) => (await where.sql(`SELECT 1 FROM "${tablename}"`)).length;
    expect([tablename, await count(target)]).toEqual([tablename, await count(source)]);
  }
  const [{ createdAt }] = await source.sql(`SELECT "createdAt" FROM "User"`);
  const [copied] = await target.sql(`SELECT "createdAt" AT TIME ZONE 'UTC' AS "at" FROM "User"`);
  expect(copied.at).toEqual(new Date(createdAt));

  await target.serve();
  const reader = new Client(target.url, admin.token);
  expect(await contentOf(reader)).toEqual(content);
  const sender = new Client(target.url, ingest.token);
  await new RunWriter(sender).append(...smallRun());
  await target.ok(["project", "add", "later"]);
  expect((await new RunWriter(sender, "deleted").post({ from: 0, entries: smallRun() })).status).toBe(410);
  expect((await target.run(["copy"])).stderr).toContain("is retired");
  const second = await anotherSite({ DATABASE_URL: undefined });
  await second.makeSite();
  const refused = await target.run(["copy"], { env: { RUNGLASS_DATA: second.dataDir } });
  expect(refused.stderr).toContain("holds a site already");
  expect(await listed(reader)).toHaveLength(content.runs.length + 1);
});

test.runIf(POSTGRES_URL)("times are stored in UTC, whatever zone the database and its address ask for", async () => {
  const DATABASE_URL = `${site.env.DATABASE_URL}?options=-c%20TimeZone%3DAsia/Tokyo`;
  const before = Date.now();
  await site.ok(["project", "add", "zoned"], { env: { DATABASE_URL, TZ: "America/Los_Angeles" } });
  const rows = await site.sql(`SELECT "name", "createdAt" AT TIME ZONE 'UTC' AS "at" FROM "Project"`);
  // The default project's time is the database's own, set by the first migration.
  for (const { at } of rows) expect(Math.abs(at.getTime() - before)).toBeLessThan(30 * 60_000);
  expect(rows).toHaveLength(2);
});

test("doctor passes a sound site, and names the setting that is wrong", async () => {
  const verdicts = async (env: Env) => {
    const { code, stdout } = await site.run(["doctor"], { env });
    return [code, ...stdout.split("\n").filter((line) => line.startsWith("FAIL"))];
  };
  expect(await verdicts({})).toEqual([0]);
  expect(await verdicts({ PORT: "http" })).toEqual([1, expect.stringMatching(/settings +PORT must/)]);
  expect(await verdicts({ RUNGLASS_SECRET: "x".repeat(40) })).toEqual([1, expect.stringContaining("RUNGLASS_SECRET")]);

  const other = await anotherSite();
  expect(await verdicts({ RUNGLASS_URL: other.url })).toEqual([1, expect.stringContaining("Nothing answers")]);
  await other.serve();
  expect(await verdicts({ RUNGLASS_URL: other.url })).toEqual([1, expect.stringContaining("another site")]);
});

test.skipIf(POSTGRES_URL)("doctor says in one line why the database cannot be written", async () => {
  await site.sql(`CREATE TRIGGER "full" BEFORE UPDATE ON "Site" BEGIN SELECT RAISE(ABORT, 'disk is full'); END`);
  const { stdout } = await site.run(["doctor"]).finally(() => site.sql(`DROP TRIGGER "full"`));
  expect(stdout).toMatch(/^FAIL +database +It cannot be written\. .+\nskip/m);
});

test("metrics are for the scraper's token and admins, and that token opens nothing else", async () => {
  const scraper = new Client(site.url, METRICS_TOKEN);
  const accepted = async () =>
    Number(
      /^runglass_requests_total{kind="ingest",status="200"} (\d+)$/m.exec(await scraper.text("/api/metrics"))?.[1],
    );
  const before = await accepted();
  await (await site.writer()).append(...smallRun());
  await until(async () => (await accepted()) === before + 1);
  expect(await admin.text("/api/metrics")).toMatch(/^runglass_database_up 1$/m);

  const callers = [site.anonymous, ingest, await site.member("bodies")];
  expect(await Promise.all(callers.map(async (caller) => (await caller.fetch("/api/metrics")).status))).toEqual([
    401, 401, 403,
  ]);
  expect((await scraper.fetch("/api/runs")).status).toBe(401);
});

test("the log is JSON lines, with no credential, address or run content in them", async () => {
  await site.anonymous.send("POST", `/k/${ingest.token}/api/agent/register`, { name: "canary-name" });
  await admin.fetch("/api/runs?q=canary-query");
  const log = await until(() => (site.server?.stderr.includes('"kind":"api"') ? site.server.stderr : null));
  const lines = log.split("\n").filter((line) => line.startsWith("{"));
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: "debug", kind: "ingest", status: 200, time: expect.stringMatching(/Z$/) }),
  );
  for (const secret of [ingest.token, admin.token, "canary", "Zürich"]) expect(log).not.toContain(secret);
});
