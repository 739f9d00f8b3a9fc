import { LRUCache } from "lru-cache";
import type { Rows, Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import { MAX_PAYLOAD_BYTES, MIB } from "../../errors/limits";
import { singleton } from "../../site/singleton";
import { withBase, type Base } from "./bases";
import { BLOCK_BYTES, LITERALS, readBlock, type OnRow } from "./files";
import { damaged } from "../../db/pack";
import { payloadCountOf, payloadId, placeOf, unpackPayloads, wholeBytes, type StoredPayload } from "./payload-column";

const CHUNKS_AT_ONCE = 256;
const BYTES_AT_ONCE = 512 * 1024;
const PAYLOAD_OVERHEAD = 320;

// A chunk with more payloads has only small ones, which are seldom copied. Keeping each would fill the old heap.
const MAX_LISTED_PAYLOADS = 64;

type PayloadRow = Pick<Rows.Chunk, "position" | "part" | "payloads">;

export interface ChunkPayloads {
  part: number;
  payloads: StoredPayload[];
}

// Someone who opens a long run and steps through it reads payloads that all copy from the same hundreds of small chunks.
const unpackedBases = singleton(
  "unpacked-bases",
  () =>
    new LRUCache<string, { column: Uint8Array; payloads: StoredPayload[] }>({
      maxSize: 4 * MIB,
    }),
);

function sizeOf(payloads: readonly StoredPayload[]): number {
  return payloads.reduce(
    (sum, { literals, copies }) => sum + PAYLOAD_OVERHEAD + literals.length + 64 * copies.length,
    256,
  );
}

/** What was unpacked before is used only while the stored bytes are the same. */
function unpackBase(runKey: number, { position, payloads: column }: PayloadRow): StoredPayload[] {
  const key = `${runKey} ${position}`;
  const known = unpackedBases().get(key);
  if (known !== undefined && Buffer.compare(known.column, column) === 0) return known.payloads;
  const payloads = unpackPayloads(column, position);
  unpackedBases().set(key, { column, payloads }, { size: column.length + sizeOf(payloads) });
  return payloads;
}

/** `length` bytes from `from` in some payload, which go to `to` in the one being read. */
type Range = [to: number, from: number, length: number];

/** Splits ranges of a payload into those of its bases, and those of its literal bytes. */
function splitRanges(
  { copies, length }: StoredPayload,
  ranges: Range[],
  onBase: (id: number, range: Range) => void,
): Range[] {
  const literals: Range[] = [];
  let [first, copiedBefore] = [0, 0];
  for (const [to, from, size] of ranges.sort((left, right) => left[1] - right[1])) {
    const end = from + size;
    if (end > length) throw damaged("a payload copies past the end of another");
    for (let copy; (copy = copies[first]) && copy.at + copy.length <= from; first++) copiedBefore += copy.length;

    for (let at = from, next = first, copied = copiedBefore; at < end;) {
      const copy = copies[next];
      const isCopied = copy !== undefined && copy.at <= at;
      const stop = Math.min(end, isCopied ? copy.at + copy.length : (copy?.at ?? end));
      if (isCopied) {
        onBase(copy.base, [to + at - from, copy.from + at - copy.at, stop - at]);
        copied += copy.length;
        next++;
      } else literals.push([to + at - from, at - copied, stop - at]);
      at = stop;
    }
  }
  return literals;
}

function copyRange(source: Buffer, target: Buffer, [to, from, length]: Range): void {
  if (from + length > source.length) throw damaged("a payload is shorter than its chunk says");
  source.copy(target, to, from, from + length);
}

/**
 * Puts a run's payloads together again. It keeps what later ones are likely to copy, so reading in order costs little
 * more than the bytes given. Use one for a single pass: a later read must see what is stored by then.
 */
export class PayloadReader {
  private recent: Base[] = [];
  private fetched = new Map<number, PayloadRow>();
  private readonly chunks = new LRUCache<number, ChunkPayloads>({ maxSize: 2 * MIB });
  private readonly blocks = new LRUCache<string, Buffer>({ max: 2 });

  constructor(
    readonly db: Tx,
    readonly runKey: number,
    private readonly onRow?: OnRow,
  ) {}

  /** The payloads of a chunk that the caller has read. */
  listed(row: PayloadRow): ChunkPayloads {
    if (payloadCountOf(row.payloads) <= MAX_LISTED_PAYLOADS) return this.kept(row);
    this.onRow?.(`payloads ${row.position}`, row.payloads);
    return { part: row.part, payloads: unpackPayloads(row.payloads, row.position) };
  }

  private kept(row: PayloadRow): ChunkPayloads {
    this.onRow?.(`payloads ${row.position}`, row.payloads);
    const chunk = { part: row.part, payloads: unpackBase(this.runKey, row) };
    this.chunks.set(row.position, chunk, { size: sizeOf(chunk.payloads) });
    return chunk;
  }

  /** A payload's bases lie before it, so the chunks before this one are fetched with it. */
  async chunkAt(position: number): Promise<ChunkPayloads> {
    const known = this.chunks.get(position);
    if (known !== undefined) return known;
    if (!this.fetched.has(position)) {
      const rows = await query<PayloadRow>(
        this.db,
        sql`SELECT "position", "part", "payloads" FROM "Chunk"
            WHERE "runKey" = ${this.runKey} AND "position" <= ${position} AND "position" > ${position - CHUNKS_AT_ONCE}
            AND "bytesBefore" > (SELECT "bytesBefore" FROM "Chunk" WHERE "runKey" = ${this.runKey} AND "position" = ${position}) - ${BYTES_AT_ONCE}`,
      );
      this.fetched = new Map(rows.map((row) => [row.position, row]));
    }
    const row = this.fetched.get(position);
    if (row === undefined) throw damaged("a payload copies from a chunk that is missing");
    return this.kept(row);
  }

  async read(position: number, index: number, chunk: ChunkPayloads): Promise<Buffer> {
    return (await this.resolve(payloadId(position, index), chunk, true)) as Buffer;
  }

  /** Null if that would take a file, which may be large or in the bucket. */
  readWithoutFiles(position: number, index: number, chunk: ChunkPayloads): Promise<Buffer | null> {
    return this.resolve(payloadId(position, index), chunk, false);
  }

  /** Follows the wanted ranges back through the bases, newest first, so that each is visited once and none is built. */
  private async resolve(wanted: number, own: ChunkPayloads, mayReadFiles: boolean): Promise<Buffer | null> {
    const payload = own.payloads[placeOf(wanted).index] as StoredPayload;
    const known = wholeBytes(payload) ?? this.recent.find(({ id }) => id === wanted)?.bytes;
    if (known) return known;
    if (payload.length > MAX_PAYLOAD_BYTES) throw damaged("a payload is longer than any can be");

    const bytes = Buffer.allocUnsafe(payload.length);
    const pending = new Map<number, Range[]>([[wanted, [[0, 0, payload.length]]]]);
    const want = (id: number, range: Range): unknown => pending.get(id)?.push(range) ?? pending.set(id, [range]);
    while (pending.size > 0) {
      const id = Math.max(...pending.keys());
      const ranges = pending.get(id) as Range[];
      pending.delete(id);
      const source = this.recent.find((base) => base.id === id)?.bytes;
      if (source) {
        for (const range of ranges) copyRange(source, bytes, range);
        continue;
      }
      const { position, index } = placeOf(id);
      const chunk = position === placeOf(wanted).position ? own : await this.chunkAt(position);
      const base = chunk.payloads[index];
      if (base === undefined || chunk.part !== own.part) throw damaged("a payload copies from one that is missing");
      for (const range of splitRanges(base, ranges, want)) {
        if (typeof base.literals !== "string") copyRange(base.literals, bytes, range);
        else if (mayReadFiles) await this.copyFromFile(own.part, base.literals, bytes, range);
        else return null;
      }
    }
    this.recent = withBase(this.recent, { id: wanted, length: bytes.length, bytes }, payload.copies);
    return bytes;
  }

  private async copyFromFile(part: number, file: string, target: Buffer, [to, from, length]: Range): Promise<void> {
    for (let at = from; at < from + length;) {
      const offset = at - (at % BLOCK_BYTES);
      const name = `${part} ${file} ${offset}`;
      const block =
        this.blocks.get(name) ??
        (await readBlock(this.db, { runKey: this.runKey, part }, LITERALS + file, offset, this.onRow));
      if (block === null) throw damaged("a payload's file is missing");
      this.blocks.set(name, block);
      const size = Math.min(from + length, offset + BLOCK_BYTES) - at;
      copyRange(block, target, [to + at - from, at - offset, size]);
      at += size;
    }
  }
}
