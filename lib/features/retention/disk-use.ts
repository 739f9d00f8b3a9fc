import { setImmediate as nextTurn } from "node:timers/promises";
import * as z from "zod";
import { requireAdmin } from "../../access/change";
import type { Viewer } from "../../access/viewer";
import { database, dialect } from "../../db/client";
import { databaseBytes } from "../../db/size";
import { settings } from "../../site/settings";

const RUNS_AT_ONCE = 2000;

export const diskUse = z.object({
  database: z.enum(["sqlite", "postgresql"]),
  database_bytes: z.number().describe("The whole database, with its indexes and free pages."),
  has_bucket: z.boolean(),
  projects: z.array(
    z.object({
      name: z.string(),
      retain_days: z.int().nullable(),
      runs: z.int(),
      database_bytes: z.number().describe("Its logs and files as stored, without indexes."),
      bucket_bytes: z.number().describe("Its files in the bucket, before compression."),
    }),
  ),
});

export type DiskUse = z.infer<typeof diskUse>;

type Sums = { project: string } & Record<"runs" | "chunks" | "blocks" | "objects", number | bigint | null>;

export async function measureDiskUse(viewer: Viewer): Promise<DiskUse> {
  requireAdmin(viewer);
  const db = await database();
  const projects = (await db.project.findMany({ orderBy: { name: "asc" } })).map(({ name, retainDays }) => ({
    name,
    retain_days: retainDays,
    runs: 0,
    database_bytes: 0,
    bucket_bytes: 0,
  }));

  // A stretch of runs at a time, since a query on SQLite holds up all others.
  for (let after: number | null = 0; after !== null;) {
    const [{ last }]: [{ last: number | null }] = await db.$queryRaw`SELECT max("key") AS "last"
      FROM (SELECT "key" FROM "Run" WHERE "key" > ${after} ORDER BY "key" LIMIT ${RUNS_AT_ONCE}) AS "stretch"`;
    const rows = await db.$queryRaw<Sums[]>`SELECT "project", count(*) AS "runs",
        sum((SELECT sum(length("lines") + length("payloads") + coalesce(length("text"), 0)) FROM "Chunk" WHERE "runKey" = "key")) AS "chunks",
        sum((SELECT sum(length("bytes")) FROM "FileBlock" WHERE "runKey" = "key")) AS "blocks",
        sum((SELECT sum("size") FROM "FileBlock" WHERE "runKey" = "key" AND "object" IS NOT NULL)) AS "objects"
      FROM "Run" WHERE "key" > ${after} AND "key" <= ${last} AND NOT "hidden" GROUP BY "project"`;
    for (const sums of rows) {
      const project = projects.find(({ name }) => name === sums.project);
      if (project === undefined) continue;
      project.runs += Number(sums.runs);
      project.database_bytes += Number(sums.chunks) + Number(sums.blocks);
      project.bucket_bytes += Number(sums.objects);
    }
    after = last === null ? null : Number(last);
    await nextTurn();
  }
  return {
    database: dialect(),
    database_bytes: await databaseBytes(),
    has_bucket: settings().bucket !== null,
    projects,
  };
}
