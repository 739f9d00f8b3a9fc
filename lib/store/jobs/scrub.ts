import { dialect, type Tx } from "../../db/client";
import { scrubPostgresql } from "../../db/scrub/postgresql";
import { emptyLog, mergeSearchIndex, zeroUnusedSpace } from "../../db/scrub/sqlite";
import { DAY_MS } from "../../site/durations";
import { queueJob, type Attempt, type JobKind } from "./job";

const TITLE = "Clearing deleted text from the database's files";

export interface Scrubbed {
  /** SQLite: the next page to look at, once the search index is merged. */
  page?: number;
  /** Why some of the database's own files may still hold deleted text. */
  left: string[];
}

async function scrubSqlite(attempt: Attempt<null, Scrubbed>): Promise<void> {
  if (attempt.state === null) await mergeSearchIndex();
  const left: string[] = [];
  for await (const { page, pages } of zeroUnusedSpace(attempt.state?.page ?? 1, left))
    await attempt.step(async () => ({ state: { page, left }, done: page, total: pages }));
  await emptyLog();
}

/** Clears the copies that deleted rows leave behind, as far as that can be done while the site runs. */
export const scrubbing: JobKind<null, Scrubbed> = {
  name: "scrub",
  atOnce: 1,
  async run(attempt) {
    if (dialect() === "sqlite") return scrubSqlite(attempt);
    const left = await scrubPostgresql();
    await attempt.step(async () => ({ state: { left }, done: 1, total: 1 }));
  },
};

/** For rows that are gone already. Deletions share a job that has not begun. */
export async function queueScrub(tx: Tx): Promise<string> {
  const where = { kind: scrubbing.name, dueAt: 0, state: null };
  const waiting = await tx.job.findFirst({ where, select: { id: true } });
  return waiting?.id ?? queueJob(tx, scrubbing, { title: TITLE, input: null });
}

/** It reads the whole database, which is too much for every hour's expired runs. */
export function queueDailyScrub(tx: Tx): Promise<string> {
  const day = Math.floor(Date.now() / DAY_MS) + 1;
  return queueJob(tx, scrubbing, { title: TITLE, input: null, id: `scrub-${day}`, dueAt: day * DAY_MS });
}
