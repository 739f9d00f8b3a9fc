import type { Site } from "./site";

/** Copies a run's row and labels, as `ID-1` to `ID-count`. The copies have no log, and are not counted yet. */
export async function copyRun(site: Site, id: string, count: number) {
  const [row] = await site.sql(`SELECT * FROM "Run" WHERE "id" = $1`, id);
  const same = Object.keys(row).flatMap((name) => (/^(key|id|counted|isCounted)$/.test(name) ? [] : `"${name}"`));
  await site.sql(`INSERT INTO "Run" ("id", "isCounted", ${same})
    WITH RECURSIVE "each" ("n") AS (SELECT 1 UNION ALL SELECT "n" + 1 FROM "each" WHERE "n" < ${count})
    SELECT "id" || '-' || "n", FALSE, ${same} FROM "each", "Run" WHERE "key" = ${row.key}`);
  await site.sql(`INSERT INTO "Label" ("runKey", "project", "kind", "value")
    SELECT "key", "Label"."project", "kind", "value" FROM "Run", "Label" WHERE "id" LIKE '${id}-%' AND "runKey" = ${row.key}`);
}
