import type { Rows, Tx } from "../../db/client";
import { query, sql, type Sql } from "../../db/sql";
import { shareThread } from "../../site/share-thread";
import type { PartKey } from "./files";

const PAGE_CHUNKS = 256;
const PAGE_BYTES = 256 * 1024;
const SCANNED_CHUNKS = 4096;

/** Where a read goes on from. */
export type ChunkPlace = Pick<Rows.Chunk, "position" | "bytesBefore">;

export interface ChunkPage {
  chunks: Rows.Chunk[];
  /** The parts that were asked for had no more chunks. */
  isLast: boolean;
}

export function placeAfter({ position, bytesBefore, size }: Rows.Chunk): ChunkPlace {
  return { position: position + 1, bytesBefore: bytesBefore + size };
}

/** The next chunks of a run, up to the end of `lastPart`. */
export async function readChunkPage(db: Tx, runKey: number, from: ChunkPlace, lastPart: number): Promise<ChunkPage> {
  const chunks = await query<Rows.Chunk>(
    db,
    sql`SELECT * FROM "Chunk" WHERE "runKey" = ${runKey} AND "position" >= ${from.position} AND "position" < ${from.position + PAGE_CHUNKS}
        AND "part" <= ${lastPart} AND "bytesBefore" < ${from.bytesBefore + PAGE_BYTES} ORDER BY "position"`,
  );
  const last = chunks.at(-1);
  const end = last === undefined ? from : placeAfter(last);
  return { chunks, isLast: chunks.length < PAGE_CHUNKS && end.bytesBefore < from.bytesBefore + PAGE_BYTES };
}

/** A run's chunks in order up to the end of `lastPart`, a page in memory at a time. */
export async function* readRunChunks(
  db: Tx,
  runKey: number,
  start: ChunkPlace,
  lastPart: number,
): AsyncGenerator<Rows.Chunk> {
  for (let place = start; ;) {
    const { chunks, isLast } = await readChunkPage(db, runKey, place, lastPart);
    for (const chunk of chunks) {
      await shareThread();
      yield chunk;
    }
    if (isLast) return;
    place = placeAfter(chunks.at(-1) as Rows.Chunk);
  }
}

/** Gives the chunks of one part after another from a single pass, so that many small parts take few queries. */
export class PartChunks {
  private chunks: AsyncGenerator<Rows.Chunk> | undefined;
  private next: Rows.Chunk | undefined;

  constructor(
    private readonly db: Tx,
    private readonly runKey: number,
    private readonly lastPart: number,
  ) {}

  /** Parts must be asked for in rising order. */
  async *of(part: number): AsyncGenerator<Rows.Chunk> {
    if (this.chunks === undefined) {
      const [start] = await query<ChunkPlace>(
        this.db,
        sql`SELECT "position", "bytesBefore" FROM "Chunk" WHERE "runKey" = ${this.runKey} AND "part" >= ${part} ORDER BY "position" LIMIT 1`,
      );
      if (start === undefined) return;
      this.chunks = readRunChunks(this.db, this.runKey, start, this.lastPart);
    }
    while ((this.next ??= (await this.chunks.next()).value) !== undefined && this.next.part <= part) {
      const chunk = this.next;
      this.next = undefined;
      if (chunk.part === part) yield chunk;
    }
  }
}

/** One part's chunks in order. */
export function readChunks(db: Tx, { runKey, part }: PartKey, start?: ChunkPlace): AsyncGenerator<Rows.Chunk> {
  return start ? readRunChunks(db, runKey, start, part) : new PartChunks(db, runKey, part).of(part);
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

/** The chunk that holds the event at a position. No index leads there, and a live run may have a chunk for each word. */
export async function chunkOfEvent(
  db: Tx,
  runKey: number,
  chunks: number,
  position: number,
): Promise<ChunkPlace | undefined> {
  const isReached = sql`"eventsBefore" <= ${position}`;
  let [low, high] = [0, chunks];
  while (high - low > SCANNED_CHUNKS) {
    const middle = (low + high) >> 1;
    if (await lastChunkWhere(db, runKey, sql`"position" = ${middle} AND ${isReached}`)) low = middle;
    else high = middle;
  }
  return lastChunkWhere(db, runKey, sql`"position" < ${high} AND ${isReached}`);
}
