import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MIB } from "../errors/limits";

const LARGE_BYTES = 8 * MIB;
const YOUNG_BYTES = 2 * MIB;

let collector: NodeJS.GCFunction | undefined;
let droppedBytes = 0;

function gc(): NodeJS.GCFunction {
  if (collector === undefined) setFlagsFromString("--expose-gc");
  return (collector ??= runInNewContext("gc") as NodeJS.GCFunction);
}

/**
 * A body's chunks lie outside the heap, so a thread that only passes bodies on would let 30 MiB of them pile up.
 * A collection of the young objects frees them, in about a millisecond.
 */
export function noteDroppedChunks(bytes: number): void {
  if ((droppedBytes += bytes) < YOUNG_BYTES) return;
  droppedBytes = 0;
  gc()({ type: "minor" });
}

/**
 * Work on a large body or payload leaves several copies of it behind, and V8 would let those of two or three pile up.
 * This frees them once `work` has settled, and before its caller lets the next one in.
 */
export async function sweptAfter<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
  if (bytes < LARGE_BYTES) return work();
  try {
    return await work();
  } finally {
    // A turn later, so that no frame of the work still holds a copy.
    await new Promise(setImmediate);
    gc()();
  }
}
