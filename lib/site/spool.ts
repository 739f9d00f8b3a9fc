import { randomUUID } from "node:crypto";
import { open, unlink, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MIB } from "../errors/limits";
import { overloaded, Refusal } from "../errors/refusal";
import { shareThread } from "./share-thread";
import { singleton } from "./singleton";

/** Up to this, a body or a reply is too small to wait behind large ones. */
export const SMALL_BYTES = MIB;

const ALWAYS_IN_MEMORY = 64 * 1024;
const MEMORY_BYTES = 48 * MIB;
const DISK_BYTES = 4096 * MIB;
const SLICE_BYTES = 256 * 1024;
const IDLE_MS = 5 * 60_000;

const spooled = singleton("spooled-bytes", () => ({ inMemory: 0, onDisk: 0 }));

function ignore(): void {}

/** It has no name, so nobody else can open it, and it goes with the process. */
async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `runglass-${randomUUID()}`);
  const file = await open(path, "ax+", 0o600);
  await unlink(path);
  return file;
}

/**
 * Bytes that wait for a client: a body that is still arriving, or a reply that is still being read. Once all spools
 * together hold too much memory the rest goes to a temporary file, so a client that stalls costs the others nothing.
 */
export class Spool {
  size = 0;
  isClosed = false;
  private chunks: Uint8Array[] = [];
  private inMemory = 0;
  private file: Promise<FileHandle> | undefined;
  private readonly idle = setTimeout(() => this.close(), IDLE_MS).unref();

  /** Wait for one call before the next. */
  async add(bytes: Uint8Array): Promise<void> {
    this.touch();
    const all = spooled();
    const fits = this.size + bytes.length <= ALWAYS_IN_MEMORY || all.inMemory + bytes.length <= MEMORY_BYTES;
    if (fits && this.file === undefined) {
      this.chunks.push(bytes);
      this.size = this.inMemory += bytes.length;
      all.inMemory += bytes.length;
      return;
    }
    if (all.onDisk + bytes.length > DISK_BYTES) throw overloaded();
    this.size += bytes.length;
    all.onDisk += bytes.length;
    const file = await (this.file ??= namelessFile());
    // Not `appendFile`, which takes a turn of the event loop for each 512 KiB. On a busy server large replies piled up.
    for (let at = 0; at < bytes.length;) at += (await file.write(bytes, at)).bytesWritten;
  }

  async *slices(): AsyncGenerator<Uint8Array> {
    for (let index = 0, at = 0; this.touch(), index < this.chunks.length;) {
      const length = (this.chunks[index] as Uint8Array).length;
      // A copy, since a socket that holds a part of a chunk keeps all of it alive.
      yield Buffer.from((this.chunks[index] as Uint8Array).subarray(at, (at += SLICE_BYTES)));
      if (at >= length) [index, at] = [index + 1, 0];
    }
    for (let at = 0; at < this.size - this.inMemory; at += SLICE_BYTES) {
      yield await this.readFile(Buffer.allocUnsafe(Math.min(SLICE_BYTES, this.size - this.inMemory - at)), at);
    }
  }

  async whole(): Promise<Buffer> {
    this.touch();
    const bytes = Buffer.alloc(this.size);
    let at = 0;
    for (const chunk of this.chunks) {
      // Filling tens of megabytes of fresh memory takes a tenth of a second.
      if (this.size > SMALL_BYTES) await shareThread();
      bytes.set(chunk, at);
      at += chunk.length;
    }
    if (this.size > this.inMemory) await this.readFile(bytes.subarray(this.inMemory), 0);
    return bytes;
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.idle);
    this.chunks = [];
    spooled().inMemory -= this.inMemory;
    spooled().onDisk -= this.size - this.inMemory;
    // A file that failed to open has been reported by `add`.
    this.file?.then((file) => file.close()).catch(ignore);
  }

  private touch(): void {
    if (this.isClosed) throw new Refusal(408, "timed_out", "Nothing was sent or read for five minutes. Try again.");
    this.idle.refresh();
  }

  private async readFile(target: Buffer, position: number): Promise<Buffer> {
    this.touch();
    const { bytesRead } = await (await (this.file as Promise<FileHandle>)).read(target, 0, target.length, position);
    if (bytesRead < target.length) throw new Error("A temporary file is shorter than what was written to it.");
    return target;
  }
}

interface Shared {
  spool: Spool;
  filled: Promise<void>;
  readers: number;
}

// The viewers of a live run are all sent the same bytes.
const shared = new WeakMap<Uint8Array, Shared>();

async function* drain(held: Shared): AsyncGenerator<Uint8Array> {
  try {
    await held.filled;
    yield* held.spool.slices();
  } finally {
    if (--held.readers === 0) held.spool.close();
  }
}

/** Gives large bytes back at their reader's pace. The caller must keep no reference to them. */
export function throughSpool(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  let held = shared.get(bytes);
  if (held === undefined || held.spool.isClosed) {
    const spool = new Spool();
    shared.set(bytes, (held = { spool, filled: spool.add(bytes), readers: 0 }));
    // The reader meets the failure, if there ever is a reader.
    held.filled.catch(ignore);
  }
  held.readers++;
  return drain(held);
}
