import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { queryAside } from "./query-aside";
import { scrubDatabase } from "./scrub";
import { sql } from "./sql";

const folder = mkdtempSync(path.join(tmpdir(), "runglass-test-"));
vi.stubEnv("RUNGLASS_DATA", folder).stubEnv("DATABASE_URL", "");
afterAll(() => rmSync(folder, { recursive: true }));

test("scrubbing waits for a slow read without stopping the event loop", async () => {
  await queryAside(sql`SELECT 1`);
  const ended: string[] = [];
  const slow = sql`WITH RECURSIVE "each" ("n") AS (
      SELECT count(*) FROM "Run" UNION ALL SELECT "n" + 1 FROM "each" WHERE "n" < 3000000)
    SELECT count(*) FROM "each"`;
  await Promise.all([
    queryAside(slow).then(() => ended.push("read")),
    scrubDatabase().then((isClean) => ended.push(isClean ? "scrubbed" : "left copies")),
  ]);
  expect(ended).toEqual(["read", "scrubbed"]);
});
