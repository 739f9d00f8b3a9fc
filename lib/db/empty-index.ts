// An earlier release's index may show a level what this one hides, and holds summaries that this one cannot read. So an
// upgrade empties it, and queues the job that fills it again. Meanwhile a run stays listed, with its times and status.
import { randomUUID } from "node:crypto";
import type { Dialect } from "./dialect";

/** The id of the upgrade's job begins with this. */
export const UPGRADE_JOB = "upgrade-";

const EMPTY_SEARCH: Record<Dialect, string> = {
  sqlite: `INSERT INTO "Search" ("Search") VALUES ('delete-all')`,
  postgresql: `TRUNCATE "Search"`,
};

/** End users, tags and hashes stay: no release shows them below `bodies`, and deletions go by them. */
export function emptyIndex(dialect: Dialect): string {
  return `${EMPTY_SEARCH[dialect]};
    DELETE FROM "QueuedDocument"; DELETE FROM "Total"; DELETE FROM "RunGroup"; DELETE FROM "GroupedRun";
    DELETE FROM "Problem"; DELETE FROM "ProblemDay"; DELETE FROM "ProblemValue"; DELETE FROM "Occurrence";
    DELETE FROM "Label" WHERE "kind" NOT IN ('user', 'tag', 'user hash', 'inherited user hash', 'tag hash', 'thread hash');
    UPDATE "Run" SET "isStale" = TRUE, "summary" = NULL, "agent" = NULL, "wholeAgent" = NULL, "surface" = NULL,
      "problem" = NULL, "failedStep" = NULL, "errorClass" = NULL, "counted" = NULL, "isCounted" = TRUE;
    DELETE FROM "Job" WHERE "kind" = 'reindex';
    INSERT INTO "Job" ("id", "kind", "title", "input", "dueAt", "createdAt")
      SELECT '${UPGRADE_JOB}${randomUUID()}', 'reindex', 'Rebuilding the index after an upgrade', '{"onlyStale":true}', 0, ${Date.now()}
      WHERE EXISTS (SELECT 1 FROM "Run")`;
}
