import { dialect, type Tx } from "../../db/client";

export async function lockRuns(tx: Tx, topics: readonly string[]): Promise<void> {
  // SQLite has one writer at a time. An advisory lock, unlike a row's, also covers a run that does not exist yet.
  if (dialect() === "sqlite") return;
  await tx.$executeRaw`SELECT pg_advisory_xact_lock("lock")
    FROM (SELECT DISTINCT hashtextextended("name", 0) AS "lock" FROM unnest(${topics}::text[]) AS "name" ORDER BY 1) AS "locks"`;
}
