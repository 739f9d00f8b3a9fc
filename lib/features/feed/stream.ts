import type { DropReason } from "../../feed/items";
import { logError } from "../../site/log";
import { shutdown } from "../../site/shutdown";
import { droppedFrame } from "./encode";
import type { StreamFormat } from "./numbering";

/**
 * Gives a promise only if the reader is behind. A crowd of viewers would multiply the cost of one for each write.
 * If `stop` aborts in the middle of large bytes, the connection is cut, since no item can follow half of one.
 */
export type WriteBytes = (bytes: Uint8Array, stop?: AbortSignal) => Promise<unknown> | undefined;

/** Bytes to send, made only as fast as they are taken. Aborting `stop` ends it, whether or not it is waiting. */
export interface ByteStream {
  format: StreamFormat;
  pipe(write: WriteBytes, stop: AbortSignal): Promise<void>;
}

export type Drop = (reason: DropReason) => void;

/**
 * A stream that ends with a `dropped` item when the server stops, when `produce` fails, or when `drop` is called.
 * `guard` is set up for as long as the stream is read, and gives what undoes it.
 */
export function droppableStream(
  format: StreamFormat,
  guard: (drop: Drop) => () => void,
  produce: (write: WriteBytes, stop: AbortSignal, drop: Drop) => Promise<void>,
): ByteStream {
  async function pipe(write: WriteBytes, readerLeft: AbortSignal): Promise<void> {
    const stopper = new AbortController();
    const drop: Drop = (reason) => stopper.abort(reason);
    const finished = new AbortController();
    readerLeft.addEventListener("abort", () => stopper.abort(), finished);
    shutdown().signal.addEventListener("abort", () => drop("shutdown"), finished);
    const unguard = guard(drop);
    try {
      await produce(
        (bytes) => (stopper.signal.aborted ? undefined : write(bytes, stopper.signal)),
        stopper.signal,
        drop,
      );
    } catch (error) {
      if (!readerLeft.aborted) logError("A stream failed", error);
      drop("error");
    } finally {
      unguard();
      finished.abort();
    }
    if (stopper.signal.aborted && !readerLeft.aborted)
      await write(Buffer.from(droppedFrame(format, stopper.signal.reason as DropReason)));
  }
  return { format, pipe };
}

/** A stream that only says why there is nothing to read. */
export function droppedStream(format: StreamFormat, reason: DropReason): ByteStream {
  return { format, pipe: async (write) => void (await write(Buffer.from(droppedFrame(format, reason)))) };
}
