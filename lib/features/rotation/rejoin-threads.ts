// A thread's hash is sealed into its runs' logs. When the secret behind it is lost, the thread's id, which those logs
// hold too, gives the hash that later runs would get, and an alias leads from that to the old one.
import { database, transaction, type Rows } from "../../db/client";
import { query, sql, upsertRows, type Sql } from "../../db/sql";
import { labelHash } from "../../db/label-hash";
import { THREAD_HASH } from "../../index/labels";
import { asObject, asString } from "../../json/value";
import { holdsMark } from "../../masking/marks";
import { readEvents } from "../../store/log/read-events";
import { isDamage } from "../../db/pack";

const THREADS_AT_ONCE = 200;

interface Thread {
  project: string;
  thread: string;
}

export interface Rejoined {
  rejoined: number;
  /** Threads none of whose logs gives their id, or gives it unmasked. */
  apart: number;
}

async function aliasOf({ project, thread }: Thread, threadSecret: string): Promise<Rows.ThreadAlias | null> {
  const db = await database();
  const labels = await db.label.findMany({ where: { project, kind: THREAD_HASH, value: thread } });
  const where = { OR: [{ project, thread }, { key: { in: labels.map(({ runKey }) => runKey) } }] };
  for (const run of await db.run.findMany({ where, select: { key: true, parts: true } })) {
    try {
      for await (const { event } of readEvents(db, run)) {
        const own = asObject(event.data.runglass);
        const id = asString(own.thread_id);
        if (id !== null && !holdsMark(id) && own.thread === thread)
          return { hash: labelHash({ threadSecret }, project, "thread", id), thread };
      }
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
  }
  return null;
}

async function* pagesOf(threadsAfter: (after: string) => Sql): AsyncGenerator<Thread[]> {
  const db = await database();
  for (let after: string | undefined = ""; after !== undefined;) {
    const threads: Thread[] = await query(db, sql`${threadsAfter(after)} ORDER BY "thread" LIMIT ${THREADS_AT_ONCE}`);
    yield threads;
    after = threads.at(-1)?.thread;
  }
}

async function* everyThread(): AsyncGenerator<Thread[]> {
  yield* pagesOf((after) => sql`SELECT DISTINCT "thread", "project" FROM "Run" WHERE "thread" > ${after}`);
  for (const { name } of await (await database()).project.findMany({ select: { name: true } }))
    yield* pagesOf(
      (after) => sql`SELECT DISTINCT "value" AS "thread", "project" FROM "Label"
        WHERE "project" = ${name} AND "kind" = ${THREAD_HASH} AND "value" > ${after}
          AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."thread" = "Label"."value")`,
    );
}

export async function rejoinThreads(threadSecret: string): Promise<Rejoined> {
  const counts = { rejoined: 0, apart: 0 };
  for await (const threads of everyThread()) {
    const aliases = new Map<string, Rows.ThreadAlias>();
    for (const thread of threads) {
      const alias = await aliasOf(thread, threadSecret);
      if (alias !== null) aliases.set(alias.hash, alias);
      counts[alias === null ? "apart" : "rejoined"]++;
    }
    await transaction((tx) => upsertRows(tx, "ThreadAlias", ["hash"], [...aliases.values()]));
  }
  return counts;
}
