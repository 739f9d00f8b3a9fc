import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterAll, expect, test, vi } from "vitest";
import { database, transaction } from "./client";
import { insertRows } from "./sql";
import { SqliteConnection } from "./sqlite-connection";

const folder = mkdtempSync(path.join(tmpdir(), "runglass-test-"));
vi.stubEnv("RUNGLASS_DATA", folder).stubEnv("DATABASE_URL", "");
afterAll(() => rmSync(folder, { recursive: true }));

test("transactions leave no descriptors behind, and keep the connection's settings", async () => {
  const db = await database();
  const before = readdirSync("/dev/fd").length;
  for (let index = 0; index < 200; index++) await transaction((tx) => tx.project.count());
  expect(readdirSync("/dev/fd").length - before).toBeLessThan(10);

  const settings = await db.$queryRaw<
    object[]
  >`SELECT * FROM pragma_synchronous, pragma_foreign_keys, pragma_secure_delete`;
  expect(settings.flatMap(Object.values).map(Number)).toEqual([2, 1, 1]);
});

test("a write made beside an open transaction neither sees its rows nor goes with its rollback", async () => {
  const db = await database();
  const outside: Promise<unknown>[] = [];
  const rolledBack = transaction(async (tx) => {
    await tx.tombstone.create({ data: { project: "default", id: "inside" } });
    outside.push(
      Promise.resolve(db.tombstone.count({ where: { id: "inside" } })),
      Promise.resolve(db.tombstone.create({ data: { project: "default", id: "by-model" } })),
      insertRows(db, "Tombstone", [{ project: "default", id: "by-sql" }]),
    );
    for (let turn = 0; turn < 20; turn++) await nextTurn();
    throw new Error("rolled back");
  });
  await expect(rolledBack).rejects.toThrow("rolled back");
  expect((await Promise.all(outside))[0]).toBe(0);
  expect((await db.tombstone.findMany({ orderBy: { id: "asc" } })).map(({ id }) => id)).toEqual(["by-model", "by-sql"]);
});

test("a connection that is closed under a transaction fails that, and not the process", () => {
  const file = path.join(folder, "closed.db");
  const connection = new SqliteConnection(file);
  connection.run(`CREATE TABLE "kept" ("value")`);
  connection.run(`INSERT INTO "kept" VALUES (?)`, ["before"]);
  connection.begin();
  connection.run(`INSERT INTO "kept" VALUES (?)`, ["under way"]);
  connection.close();
  expect(() => connection.commit()).toThrow("not open");
  expect(() => connection.run(`INSERT INTO "kept" VALUES (?)`, ["after"])).toThrow("not open");

  const next = new SqliteConnection(file);
  next.run(`INSERT INTO "kept" VALUES (?)`, ["next"]);
  expect(next.run(`SELECT * FROM "kept"`).rows).toEqual([["before"], ["next"]]);
});
