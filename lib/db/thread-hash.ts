import type { Secrets } from "../site/secrets";
import type { Tx } from "./client";
import { labelHash } from "./label-hash";
import { query, sql } from "./sql";

/** Below bodies a thread is known by a keyed hash, which links its runs without confirming a guess at its id. */
export async function threadHash(db: Tx, secrets: Secrets, project: string, threadId: string): Promise<string> {
  const hash = labelHash(secrets, project, "thread", threadId);
  if (!secrets.hasThreadAliases) return hash;
  const [alias] = await query<{ thread: string }>(db, sql`SELECT "thread" FROM "ThreadAlias" WHERE "hash" = ${hash}`);
  return alias?.thread ?? hash;
}
