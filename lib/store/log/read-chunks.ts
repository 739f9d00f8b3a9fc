import { setImmediate as nextTurn } from "node:timers/promises";
import type { Rows, Tx } from "../../db/client";
import { query, sql, type Sql } from "../../db/sql";
import type { EvidenceEvent } from "../../evidence/event";
import { isHash } from "../../evidence/hash";
import { parseLine } from "../../evidence/line";
import { linesOf, payloadsOf } from "./chunk";
import { PAYLOADS, readFile, type PartKey } from "./files";

const PAGE_CHUNKS = 256;
const PAGE_BYTES = 256 * 1024;

/** Where a read goes on from. */
export type ChunkPlace = Pick<Rows.Chunk, "position" | "bytesBefore">;

export interface ChunkPage {
  chunks: Rows.Chunk[];
  next: ChunkPlace;
  /** The part had no more chunks. */
  isLast: boolean;
}

export interface StoredEvent {
  event: EvidenceEvent;
  /** Null if the line names no payload or the payload is missing. */
  readPayload(): Promise<Uint8Array | null>;
}

export async function readChunkPage(db: Tx, { runKey, part }: PartKey, from: ChunkPlace): Promise<ChunkPage> {
  const chunks = await query<Rows.Chunk>(
    db,
    sql`SELECT * FROM "Chunk" WHERE "runKey" = ${runKey} AND "position" >= ${from.position} AND "position" < ${from.position + PAGE_CHUNKS}
        AND "part" = ${part} AND "bytesBefore" < ${from.bytesBefore + PAGE_BYTES} ORDER BY "position"`,
  );
  const last = chunks.at(-1);
  const next = last === undefined ? from : { position: last.position + 1, bytesBefore: last.bytesBefore + last.size };
  return { chunks, next, isLast: chunks.length < PAGE_CHUNKS && next.bytesBefore < from.bytesBefore + PAGE_BYTES };
}

/** A part's chunks in order, a page in memory at a time. */
export async function* readChunks(db: Tx, key: PartKey, start?: ChunkPlace): AsyncGenerator<Rows.Chunk> {
  let [place] = start
    ? [start]
    : await query<ChunkPlace>(
        db,
        sql`SELECT "position", "bytesBefore" FROM "Chunk" WHERE "runKey" = ${key.runKey} AND "part" = ${key.part} ORDER BY "position" LIMIT 1`,
      );
  while (place !== undefined) {
    const page = await readChunkPage(db, key, place);
    yield* page.chunks;
    if (page.isLast) return;
    place = page.next;
    // Queries on SQLite never yield to other requests by themselves.
    await nextTurn();
  }
}

/** The place and part of a run's last chunk that meets `condition`. */
export async function lastChunkWhere(
  db: Tx,
  runKey: number,
  condition: Sql,
): Promise<(ChunkPlace & { part: number }) | undefined> {
  const [place] = await query<ChunkPlace & { part: number }>(
    db,
    sql`SELECT "position", "bytesBefore", "part" FROM "Chunk" WHERE "runKey" = ${runKey} AND ${condition} ORDER BY "position" DESC LIMIT 1`,
  );
  return place;
}

/** Null for a line that is not an event, which only a broken run has. */
export function eventOfLine(line: Uint8Array): EvidenceEvent | null {
  try {
    return parseLine(Buffer.from(line.buffer, line.byteOffset, line.length).toString().replace(/\n$/, ""));
  } catch {
    return null;
  }
}

export function eventsOf(db: Tx, chunk: Rows.Chunk): StoredEvent[] {
  let inline: Map<string, Buffer> | undefined;
  const readPayload = async (name: string | null): Promise<Uint8Array | null> => {
    if (name === null || !isHash(name)) return null;
    return (inline ??= payloadsOf(chunk)).get(name) ?? readFile(db, chunk, PAYLOADS + name);
  };
  return linesOf(chunk).flatMap((line) => {
    const event = eventOfLine(line);
    return event === null ? [] : [{ event, readPayload: () => readPayload(event.payload) }];
  });
}

/** The event at a position among all of a run's events, counted from 0 across its parts. */
export async function readEventAt(db: Tx, runKey: number, position: number): Promise<StoredEvent | undefined> {
  const [chunk] = await query<Rows.Chunk>(
    db,
    sql`SELECT * FROM "Chunk" WHERE "runKey" = ${runKey} AND "eventsBefore" <= ${position} ORDER BY "position" DESC LIMIT 1`,
  );
  return chunk && eventsOf(db, chunk)[position - chunk.eventsBefore];
}
