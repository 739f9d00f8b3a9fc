import { unreadable } from "./entry";

// The decoder reports no damage. It takes no more bytes and gives none, for ever.
const MAX_IDLE_ROUNDS = 3;

/** Inflates a piece at a time. Node 20 has no zstd. */
export async function* inflatedZstd(chunks: Iterable<Buffer>): AsyncGenerator<Uint8Array> {
  const decoder = new (await import("zstddec/stream")).ZSTDDecoder();
  await decoder.init();
  let isWanted = true;
  let idleRounds = 0;
  function* input(): Generator<Buffer> {
    for (const chunk of chunks) {
      if (!isWanted) return;
      idleRounds = 0;
      yield chunk;
    }
  }
  const output = decoder.decodeStreaming(input());
  function next(): Uint8Array | "end" | "damaged" {
    try {
      const { done, value } = output.next();
      if (done) return "end";
      idleRounds = value.length === 0 ? idleRounds + 1 : 0;
      return idleRounds > MAX_IDLE_ROUNDS ? "damaged" : value;
    } catch {
      return "damaged";
    }
  }

  try {
    for (let piece = next(); piece !== "end"; piece = next()) {
      if (piece === "damaged") throw unreadable("It does not inflate as zstd, and may be cut short. Copy it again.");
      yield piece;
    }
  } finally {
    // It frees its memory only when its input ends.
    isWanted = false;
    while (typeof next() !== "string");
  }
}
