import { createHmac } from "node:crypto";
import type { Secrets } from "../site/secrets";
import type { Tx } from "./client";
import { query, sql } from "./sql";

export function hashThreadId(threadSecret: string, project: string, threadId: string): string {
  return createHmac("sha256", threadSecret).update(`thread ${project} ${threadId}`).digest("hex").slice(0, 32);
}

/** Below bodies a thread is known by a keyed hash, which links its runs without confirming a guess at its id. */
export async function threadHash(db: Tx, secrets: Secrets, project: string, threadId: string): Promise<string> {
  const hash = hashThreadId(secrets.threadSecret, project, threadId);
  if (!secrets.hasThreadAliases) return hash;
  const [alias] = await query<{ thread: string }>(db, sql`SELECT "thread" FROM "ThreadAlias" WHERE "hash" = ${hash}`);
  return alias?.thread ?? hash;
}
