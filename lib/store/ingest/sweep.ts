// Finds the runs whose silence has lasted long enough to act on, and deals with what a kill left half done.
import { database, type Rows } from "../../db/client";
import { query, sql } from "../../db/sql";
import { addQueuedDocuments } from "../../index/words/queued";
import type { Source } from "../../sources/source";
import { discardRun } from "../removal/discard";
import { submit } from "../writer/submit";

const RUNS_AT_ONCE = 64;

export async function sweepRuns(): Promise<void> {
  await addQueuedDocuments();
  const db = await database();
  for (;;) {
    const due = await query<Pick<Rows.Run, "key" | "project" | "id" | "source" | "hidden" | "head">>(
      db,
      sql`SELECT "key", "project", "id", "source", "hidden", "head" FROM "Run" WHERE "dueAt" <= ${Date.now()}
          ORDER BY "dueAt" LIMIT ${RUNS_AT_ONCE}`,
    );
    if (due.length === 0) return;
    await Promise.all(
      due.map(({ key, project, id, source, hidden, head }) =>
        hidden
          ? discardRun({ project, id }, { key, head })
          : submit({ project, id, source: source as Source }, { type: "silence" }),
      ),
    );
    if (due.length < RUNS_AT_ONCE) return;
  }
}
