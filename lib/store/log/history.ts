// What the writer of a part remembers of its earlier payloads, so that it stores only what is new in the next.
import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MIB } from "../../errors/limits";
import { singleton } from "../../site/singleton";
import { bytesIn, withBase, type Base } from "./bases";
import { INLINE_PAYLOAD_BYTES } from "./chunk";
import { findCopies, type Copy, type DeltaBase } from "./delta";
import type { LogHead, OpenPart } from "./head";
import { isDamage } from "../../db/pack";
import { payloadId, placeOf } from "./payload-column";
import type { PayloadReader } from "./payload-reader";

/** A smaller payload is stored whole, though later ones may copy from it. */
const MIN_DELTA_BYTES = 2048;

// A key frame copies nothing from before it. That bounds a read to a few times the size of the bases.
const FRAME_FACTOR = 4;
const FRAME_BYTES = 64 * 1024;
const CHUNK_WEIGHT = 1024;

// How far back a thread looks for bases when another wrote the run last.
const RELOADED_PAYLOADS = 256;
const RELOADED_CHUNKS = 2048;

interface Remembered {
  bases: readonly Base[];
  /** Those that need a file are read only for a payload that would otherwise be a file itself. */
  read: "none" | "inline" | "all";
}

/** By `OpenPart.bases`, so an entry serves only the very head that was committed with it. */
const remembered = singleton(
  "bases",
  () =>
    new LRUCache<string, Remembered>({
      maxSize: 64 * MIB,
      sizeCalculation: ({ bases }) => bytesIn(bases) + 1024,
      ttl: 10 * 60_000,
      ttlAutopurge: true,
    }),
);

/** A view would keep the whole request that it came in. */
function detached(bytes: Buffer): Buffer {
  return bytes.buffer.byteLength > 2 * bytes.length + Buffer.poolSize ? Buffer.from(bytes) : bytes;
}

/** The bases that the stored chunks from `first` to `last` leave, without their bytes. */
async function listBases(reader: PayloadReader, first: number, last: number): Promise<Base[]> {
  const found: (Base & { copies: readonly Copy[] })[][] = [];
  for (let position = last, count = 0; position >= first && count < RELOADED_PAYLOADS; position--) {
    const { payloads } = await reader.chunkAt(position);
    found.push(
      payloads.map(({ length, copies }, index) => ({ id: payloadId(position, index), length, bytes: null, copies })),
    );
    count += payloads.length;
  }
  return found
    .reverse()
    .flat()
    .reduce<Base[]>((bases, { copies, ...base }) => withBase(bases, base, copies), []);
}

async function withBytes(reader: PayloadReader, base: Base, mayReadFiles: boolean): Promise<Base> {
  if (base.bytes !== null) return base;
  const { position, index } = placeOf(base.id);
  const chunk = await reader.chunkAt(position);
  const bytes = await (mayReadFiles
    ? reader.read(position, index, chunk)
    : reader.readWithoutFiles(position, index, chunk));
  return { ...base, bytes: bytes && detached(bytes) };
}

/** The bases of one open part, as one draft sees them. Nothing outside the draft changes before `remember`. */
export class History {
  private state: Remembered;
  private readonly foundUnder: string | undefined;

  constructor(
    private readonly head: LogHead,
    private readonly part: OpenPart,
    /** How many of the run's chunks are in the database. */
    private readonly storedChunks: number,
  ) {
    this.foundUnder = part.bases;
    const known = part.bases === undefined ? undefined : remembered().get(part.bases);
    this.state = known ?? { bases: [], read: part.start.position >= storedChunks ? "all" : "none" };
  }

  /** Whether `load` would help a payload of this length. */
  lacksBasesFor(length: number): boolean {
    const { read } = this.state;
    return read === "none" ? length >= MIN_DELTA_BYTES : read === "inline" && length > INLINE_PAYLOAD_BYTES;
  }

  async load(reader: PayloadReader, length: number): Promise<void> {
    const mayReadFiles = length > INLINE_PAYLOAD_BYTES;
    const first = Math.max((this.part.frame ?? this.part.start).position, this.storedChunks - RELOADED_CHUNKS);
    try {
      const stored = this.state.read === "none" ? await listBases(reader, first, this.storedChunks - 1) : [];
      const bases: Base[] = [];
      for (const base of this.state.bases.reduce((all, own) => withBase(all, own, []), stored))
        bases.push(await withBytes(reader, base, mayReadFiles));
      this.state = { bases, read: mayReadFiles ? "all" : "inline" };
    } catch (error) {
      // What is damaged is for a reader to report. The run must still take more.
      if (!isDamage(error)) throw error;
      this.state = { bases: [], read: "all" };
    }
  }

  /** Takes the part's next payload, and gives what it can copy. */
  add(id: number, bytes: Buffer): Copy[] {
    const isLong = bytes.length >= MIN_DELTA_BYTES;
    if (isLong && this.isFrameFull) {
      this.part.frame = { position: this.head.chunks, bytesBefore: this.head.bytes };
      this.state = { bases: [], read: "all" };
    }
    const { bases, read } = this.state;
    const copies = isLong
      ? findCopies(
          bytes,
          bases.filter((base): base is Base & DeltaBase => base.bytes !== null),
        )
      : [];
    this.state = { bases: withBase(bases, { id, length: bytes.length, bytes }, copies), read };
    // A run of small payloads is never remembered.
    if (read !== "none" && this.part.bases === this.foundUnder && (isLong || this.foundUnder !== undefined))
      this.part.bases = randomUUID();
    return copies;
  }

  /** Keeps the bases for this thread's next draft of the run. Call it only once the draft is committed. */
  remember(): void {
    const isOpen = this.head.open === this.part;
    if (isOpen && this.part.bases === this.foundUnder) return;
    if (this.foundUnder !== undefined) remembered().delete(this.foundUnder);
    if (!isOpen || this.part.bases === undefined) return;
    const bases = this.state.bases.map((base) => ({ ...base, bytes: base.bytes && detached(base.bytes) }));
    remembered().set(this.part.bases, { ...this.state, bases });
  }

  private get isFrameFull(): boolean {
    const { position, bytesBefore } = this.part.frame ?? this.part.start;
    const weight = this.head.bytes - bytesBefore + (this.head.chunks - position) * CHUNK_WEIGHT;
    return weight > FRAME_FACTOR * bytesIn(this.state.bases) + FRAME_BYTES;
  }
}
