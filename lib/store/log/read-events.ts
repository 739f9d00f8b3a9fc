import type { Rows, Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import type { EvidenceEvent } from "../../evidence/event";
import { isHash } from "../../evidence/hash";
import { parseLine } from "../../evidence/line";
import { payloadOf } from "../../evidence/payload";
import { answerOf } from "../../feed/answer";
import { newValues } from "../../index/words/new-values";
import type { Json } from "../../json/value";
import { linesOf } from "./chunk";
import { PAYLOADS, readFile } from "./files";
import type { StoredPayload } from "./payload-column";
import { PayloadReader, type ChunkPayloads } from "./payload-reader";
import { readRunChunks } from "./read-chunks";

export interface StoredEvent {
  event: EvidenceEvent;
  /** The length of the payload once it is put together, or 0 for one that is stored as a file of its own. */
  payloadLength(): number;
  /** Null if the line names no payload or the payload is missing. */
  readPayload(): Promise<Uint8Array | null>;
  /** The payload's answer, without the history that comes before it. */
  readAnswer(): Promise<string | null>;
  /** The values that the payload adds to those before it, or null if it must be taken whole. */
  readNewValues(): Promise<Json[] | null>;
}

export interface PlacedEvent extends StoredEvent {
  part: number;
  /** Among all of the run's events, counted from 0. */
  position: number;
}

/** Null for a line that is not an event, which only a broken run has. */
export function eventOfLine(line: Uint8Array): EvidenceEvent | null {
  try {
    return parseLine(Buffer.from(line.buffer, line.byteOffset, line.length).toString().replace(/\n$/, ""));
  } catch {
    return null;
  }
}

export function eventsOf(reader: PayloadReader, chunk: Rows.Chunk): StoredEvent[] {
  let listed: (ChunkPayloads & { indexes: Map<string | null, number> }) | undefined;
  function list(): NonNullable<typeof listed> {
    if (listed !== undefined) return listed;
    const { part, payloads } = reader.listed(chunk);
    return (listed = { part, payloads, indexes: new Map(payloads.map(({ name }, index) => [name, index])) });
  }
  const stored = (name: string | null): StoredPayload | undefined =>
    name === null ? undefined : list().payloads[list().indexes.get(name) ?? -1];

  async function readPayload(name: string | null): Promise<Buffer | null> {
    if (name === null || !isHash(name)) return null;
    const index = list().indexes.get(name);
    return index === undefined
      ? readFile(reader.db, chunk, PAYLOADS + name)
      : reader.read(chunk.position, index, list());
  }
  async function readAnswer(name: string | null): Promise<string | null> {
    const answer = stored(name)?.answer;
    return answer === undefined ? answerOf(payloadOf(await readPayload(name))) : answer;
  }
  async function readNewValues(name: string | null): Promise<Json[] | null> {
    const copies = stored(name)?.copies ?? [];
    return copies.length === 0 ? null : newValues((await readPayload(name)) as Buffer, copies);
  }

  return linesOf(chunk).flatMap((line) => {
    const event = eventOfLine(line);
    if (event === null) return [];
    return {
      event,
      payloadLength: () => stored(event.payload)?.length ?? 0,
      readPayload: () => readPayload(event.payload),
      readAnswer: () => readAnswer(event.payload),
      readNewValues: () => readNewValues(event.payload),
    };
  });
}

/** A run's events as they are stored now, a page in memory at a time. This is the cheap way to read many payloads. */
export async function* readEvents(db: Tx, run: Pick<Rows.Run, "key" | "parts">): AsyncGenerator<PlacedEvent> {
  const reader = new PayloadReader(db, run.key);
  for await (const chunk of readRunChunks(db, run.key, { position: 0, bytesBefore: 0 }, run.parts)) {
    for (const [index, stored] of eventsOf(reader, chunk).entries())
      yield { ...stored, part: chunk.part, position: chunk.eventsBefore + index };
  }
}

/** The event at a position among all of a run's events. Reads that share a `reader` share what they put together. */
export async function readEventAt(
  db: Tx,
  runKey: number,
  position: number,
  reader = new PayloadReader(db, runKey),
): Promise<StoredEvent | undefined> {
  const [chunk] = await query<Rows.Chunk>(
    db,
    sql`SELECT * FROM "Chunk" WHERE "runKey" = ${runKey} AND "eventsBefore" <= ${position} ORDER BY "position" DESC LIMIT 1`,
  );
  return chunk && eventsOf(reader, chunk)[position - chunk.eventsBefore];
}
