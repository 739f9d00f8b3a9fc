import type { DropReason } from "../../feed/items";
import { logError } from "../../site/log";
import { shutdown } from "../../site/shutdown";
import { droppedFrame } from "./encode";
import type { Format } from "./numbering";

/** Bytes to send, made only as fast as they are taken. Aborting `stop` ends it, whether or not it is waiting. */
export interface ByteStream {
  format: Format;
  read(stop: AbortSignal): AsyncGenerator<Uint8Array>;
}

export type Drop = (reason: DropReason) => void;

/**
 * A stream that ends with a `dropped` item when the server stops, when `produce` fails, or when `drop` is called.
 * `guard` is set up for as long as the stream is read, and gives what undoes it.
 */
export function droppableStream(
  format: Format,
  guard: (drop: Drop) => () => void,
  produce: (stop: AbortSignal, drop: Drop) => AsyncGenerator<Uint8Array>,
): ByteStream {
  async function* read(readerLeft: AbortSignal): AsyncGenerator<Uint8Array> {
    const stopper = new AbortController();
    const drop: Drop = (reason) => stopper.abort(reason);
    const finished = new AbortController();
    readerLeft.addEventListener("abort", () => stopper.abort(), finished);
    shutdown().signal.addEventListener("abort", () => drop("shutdown"), finished);
    const unguard = guard(drop);
    try {
      for await (const bytes of produce(stopper.signal, drop)) {
        if (stopper.signal.aborted) break;
        yield bytes;
      }
    } catch (error) {
      logError("A stream failed", error);
      drop("error");
    } finally {
      unguard();
      finished.abort();
    }
    if (stopper.signal.aborted && !readerLeft.aborted)
      yield Buffer.from(droppedFrame(format, stopper.signal.reason as DropReason));
  }
  return { format, read };
}
