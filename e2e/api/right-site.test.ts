// A command works on the site that was meant, or says that there is none.
import { randomUUID } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import Database from "libsql";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { POSTGRES_URL } from "../support/postgres";
import { Site } from "../support/site";
import { openStored } from "../support/stored-format";

async function closing(making: Promise<Site>) {
  const site = await making;
  onTestFinished(() => site.close());
  return site;
}

const refusal = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });

/** On SQLite it reads a copy, since `site.sql` would keep the file open and so hold up an upgrade. */
async function history(site: Site) {
  const statement = `SELECT "migration_name" FROM "_prisma_migrations"`;
  if (POSTGRES_URL) return site.sql(statement);
  const copy = path.join(site.dataDir, randomUUID());
  const connection = new Database(path.join(site.dataDir, "runglass.db"));
  connection.exec(`VACUUM INTO '${copy}'`);
  connection.close();
  return new Database(copy).prepare(statement).all();
}

test("only a command that adds something makes a site, and it says so", async () => {
  const site = await closing(Site.create());
  for (const args of [["delete", "--user", "x", "--yes"], ["user", "list"], ["upgrade"], ["rotate"]])
    expect(await site.run(args)).toMatchObject({ ...refusal("There is no site"), stdout: "" });
  expect(await site.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("There is no site") });
  expect(readdirSync(site.dataDir)).toEqual([]);
  if (POSTGRES_URL) expect(await site.sql(`SELECT 1 FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);

  expect((await site.run(["project", "add", "first"])).stderr).toContain("Made a new site in");
  expect((await site.run(["project", "add", "second"])).stderr).toBe("Added the project second.\n");
});

test.skipIf(POSTGRES_URL)("a damaged database is named, and left as it is", async () => {
  const [site, text] = [await closing(Site.create()), "Not a database. ".repeat(500)];
  const file = path.join(site.dataDir, "runglass.db");
  writeFileSync(file, text);
  expect(await site.run(["serve"])).toMatchObject(refusal(`${file} is damaged`));
  expect(readFileSync(file, "utf8")).toBe(text);
});

test.skipIf(POSTGRES_URL)("in a folder that anyone can read, every file is its owner's alone", async () => {
  const site = await closing(Site.create());
  chmodSync(site.dataDir, 0o755);
  await site.ok(["project", "add", "first"]);
  const file = path.join(site.dataDir, "runglass.db");
  expect(statSync(file).mode & 0o777).toBe(0o600);

  // As an earlier release left it, with a server's write-ahead log beside it.
  chmodSync(file, 0o644);
  const server = new Database(file);
  onTestFinished(() => void server.close());
  server.exec(`UPDATE "Site" SET "accessRevision" = 7`);
  await site.ok(["public-key"]);
  const names = readdirSync(site.dataDir);
  expect(names).toEqual(expect.arrayContaining(["runglass.db-wal", "secret"]));
  expect(names.filter((name) => statSync(path.join(site.dataDir, name)).mode & 0o077)).toEqual([]);
});

test("only an upgrade changes an earlier format, after taking a snapshot of a SQLite site", async () => {
  const site = await closing(openStored(Site, "2"));
  const before = await history(site);
  expect(await site.run(["project", "add", "early"])).toMatchObject(refusal('"runglass upgrade"'));
  expect(await site.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining('"runglass upgrade"') });
  expect(await history(site)).toEqual(before);

  await site.ok(["upgrade"]);
  expect((await history(site)).length).toBeGreaterThan(before.length);
  if (POSTGRES_URL) return;
  const snapshot = path.join(site.dataDir, "before-upgrade-0003.db");
  const kept = new Database(snapshot);
  expect(kept.prepare(`SELECT "migration_name" FROM "_prisma_migrations"`).all()).toEqual(before);
  kept.close();
  expect(statSync(snapshot).mode & 0o077).toBe(0);
});

/** Holds the database as a server of any release does, until the function that it gives is called. */
async function holdAsServer(site: Site): Promise<() => unknown> {
  if (POSTGRES_URL) {
    const listener = new pg.Client(site.env.DATABASE_URL);
    await listener.connect();
    await listener.query("LISTEN runglass");
    return () => listener.end();
  }
  const connection = new Database(path.join(site.dataDir, "runglass.db"));
  connection.exec(`PRAGMA journal_mode = WAL; SELECT 1 FROM "Site"`);
  return () => connection.close();
}

test("no upgrade begins while the earlier release's server still runs", async () => {
  const site = await closing(openStored(Site, "2"));
  const stop = await holdAsServer(site);
  const attempt = await site.run(["upgrade"]);
  await stop();
  expect(attempt).toMatchObject(refusal("an earlier Runglass may still be running"));
  expect(await site.run(["upgrade"])).toMatchObject({ code: 0, stderr: expect.stringContaining("Upgraded") });
});

test.runIf(POSTGRES_URL)(
  "a file that was copied to PostgreSQL refuses commands and writes, until restored",
  async () => {
    const source = await closing(Site.create({ DATABASE_URL: undefined }));
    const { email } = await source.member("bodies");
    const target = await closing(Site.create({ RUNGLASS_DATA: source.dataDir }));
    await target.ok(["copy"]);

    for (const args of [["user", "disable", email], ["user", "list"], ["serve"]])
      expect(await source.run(args)).toMatchObject(refusal("is retired"));
    await expect(source.sql(`DELETE FROM "Grant"`)).rejects.toThrow("copied to PostgreSQL");
    await target.ok(["user", "disable", email]);

    const back = await closing(Site.create({ DATABASE_URL: undefined }));
    await back.ok(["restore", source.dataDir]);
    await back.ok(["user", "disable", email]);
  },
);
