// A thread's hash is sealed into its runs' logs. When the secret behind it is lost, the thread's id, which those logs
// hold too, gives the hash that later runs would get, and an alias leads from that to the old one.
import { database, transaction, type Rows } from "../../db/client";
import { query, sql, upsertRows } from "../../db/sql";
import { labelHash } from "../../db/label-hash";
import { asObject, asString } from "../../json/value";
import { readEvents } from "../../store/log/read-events";
import { isDamage } from "../../db/pack";

const THREADS_AT_ONCE = 200;

export interface Rejoined {
  rejoined: number;
  /** Threads none of whose logs gives their id. */
  apart: number;
}

async function aliasOf(thread: string, threadSecret: string): Promise<Rows.ThreadAlias | null> {
  const db = await database();
  for (const run of await db.run.findMany({ where: { thread }, select: { key: true, parts: true, project: true } })) {
    try {
      for await (const { event } of readEvents(db, run)) {
        const own = asObject(event.data.runglass);
        const id = asString(own.thread_id);
        if (id !== null && own.thread === thread)
          return { hash: labelHash({ threadSecret }, run.project, "thread", id), thread };
      }
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
  }
  return null;
}

export async function rejoinThreads(threadSecret: string): Promise<Rejoined> {
  const db = await database();
  const counts = { rejoined: 0, apart: 0 };
  for (let after: string | undefined = ""; after !== undefined;) {
    const threads: { thread: string }[] = await query(
      db,
      sql`SELECT DISTINCT "thread" FROM "Run" WHERE "thread" > ${after} ORDER BY "thread" LIMIT ${THREADS_AT_ONCE}`,
    );
    const aliases = new Map<string, Rows.ThreadAlias>();
    for (const { thread } of threads) {
      const alias = await aliasOf(thread, threadSecret);
      if (alias !== null) aliases.set(alias.hash, alias);
      counts[alias === null ? "apart" : "rejoined"]++;
    }
    await transaction((tx) => upsertRows(tx, "ThreadAlias", ["hash"], [...aliases.values()]));
    after = threads.at(-1)?.thread;
  }
  return counts;
}
