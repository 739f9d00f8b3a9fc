import type { Rows, Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import type { EvidenceEvent } from "../../evidence/event";
import { shareThread } from "../../site/share-thread";
import { linesOf } from "./chunk";
import { lastChunkWhere } from "./read-chunks";
import { eventOfLine } from "./read-events";

const PAGE_CHUNKS = 256;

/** The events whose positions are from `from` up to but not including `to`. No payload is read. */
export async function* readExcerpt(
  db: Tx,
  runKey: number,
  from: number,
  to: number,
): AsyncGenerator<{ event: EvidenceEvent; position: number }> {
  const first = await lastChunkWhere(db, runKey, sql`"eventsBefore" <= ${from}`);
  for (let next = first?.position ?? 0; ; next += PAGE_CHUNKS) {
    const chunks = await query<Pick<Rows.Chunk, "eventsBefore" | "lines">>(
      db,
      sql`SELECT "eventsBefore", "lines" FROM "Chunk" WHERE "runKey" = ${runKey} AND "position" >= ${next}
          AND "position" < ${next + PAGE_CHUNKS} AND "eventsBefore" < ${to} ORDER BY "position"`,
    );
    for (const chunk of chunks) {
      await shareThread();
      const events = linesOf(chunk).flatMap((line) => eventOfLine(line) ?? []);
      for (const [index, event] of events.entries()) {
        const position = chunk.eventsBefore + index;
        if (position >= from && position < to) yield { event, position };
      }
    }
    if (chunks.length < PAGE_CHUNKS) return;
  }
}
