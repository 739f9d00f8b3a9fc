import { readFileSync } from "node:fs";
import path from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { MIGRATED_SCHEMA_FILE, SCHEMA_FILE } from "@/scripts/schema";
import { sqlSince } from "@/scripts/schema-diff";
import { POSTGRES_URL } from "../support/postgres";
import { Site } from "../support/site";

const CATALOGUES = POSTGRES_URL
  ? [
      `SELECT table_name AS "of", column_name, udt_name, is_nullable, column_default FROM information_schema.columns WHERE table_schema = 'public'`,
      `SELECT tablename AS "of", indexdef FROM pg_indexes WHERE schemaname = 'public'`,
      `SELECT conname AS "of", pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'`,
      `SELECT enumtypid::regtype AS "of", enumlabel FROM pg_enum`,
    ]
  : [
      `SELECT t.name AS "of", c.name, c.type, c."notnull", c.dflt_value, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c`,
      `SELECT tbl_name AS "of", sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`,
      `SELECT t.name AS "of", k."table", k."from", k."to", k.on_delete FROM sqlite_schema t, pragma_foreign_key_list(t.name) k`,
    ];

async function shapeOf(build: (site: Site) => Promise<unknown>) {
  const site = await Site.create();
  onTestFinished(() => site.close());
  await build(site);
  const rows = (await Promise.all(CATALOGUES.map((query) => site.sql(query)))).flat();
  // The schema cannot express the search index, and does not hold the history.
  return rows.flatMap((row) => (/^(Search|_prisma)/.test(row.of) ? [] : JSON.stringify(row))).sort();
}

test("the migrations make the tables, indexes and keys that the schema describes", async () => {
  expect(readFileSync(MIGRATED_SCHEMA_FILE, "utf8")).toBe(readFileSync(SCHEMA_FILE, "utf8"));
  const sql = await sqlSince(POSTGRES_URL ? "postgresql" : "sqlite", null);
  const described = await shapeOf(async (site) =>
    POSTGRES_URL ? site.sql(sql) : new Database(path.join(site.dataDir, "runglass.db")).exec(sql),
  );
  expect(described.length).toBeGreaterThan(100);
  expect(await shapeOf((site) => site.ok(["project", "add", "support"]))).toEqual(described);
});
