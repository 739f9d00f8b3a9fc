import { database, type Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { logError } from "../../site/log";
import { singleton } from "../../site/singleton";
import { clip } from "../../sources/fields";
import type { Source } from "../../sources/source";

/** Stands for the project of a request that had no valid key. */
export const NO_PROJECT = "";

const MAX_MESSAGE_LENGTH = 300;
// A flood of refused requests then costs a few small writes a second.
const GATHER_MS = 250;

const pending = singleton("pending-refusals", () => new Map<string, Rows.RefusedRequest>());

async function storePending(): Promise<void> {
  const rows = [...pending().values()];
  pending().clear();
  const db = await database();
  for (const row of rows) {
    const { project, source, code, message, count, lastAt } = row;
    await db.refusedRequest.upsert({
      where: { project_source_code: { project, source, code } },
      create: row,
      update: { message, lastAt, count: { increment: count } },
    });
  }
}

/** Keeps a refusal for the Connect page, since most clients swallow theirs. */
export function noteRefusal(
  project: string,
  source: Source,
  { code, message }: { code: string; message: string },
): void {
  if (pending().size === 0) {
    setTimeout(() => storePending().catch((error) => logError("A refusal was not recorded", error)), GATHER_MS).unref();
  }
  const key = `${project} ${source} ${code}`;
  const count = (pending().get(key)?.count ?? 0) + 1;
  const shown = storable(clip(message, MAX_MESSAGE_LENGTH));
  pending().set(key, { project, source, code, message: shown, count, lastAt: new Date() });
}
