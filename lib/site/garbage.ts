import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MIB } from "../errors/limits";

const LARGE_BYTES = 8 * MIB;

let collect: (() => void) | undefined;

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
    if (collect === undefined) setFlagsFromString("--expose-gc");
    (collect ??= runInNewContext("gc") as () => void)();
  }
}
