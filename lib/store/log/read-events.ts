import type { Rows, Tx } from "../../db/client";
import { eventsOf, readChunkPage, type ChunkPlace, type StoredEvent } from "./read-chunks";

export interface PlacedEvent extends StoredEvent {
  part: number;
  /** Among all of the run's events, counted from 0. */
  position: number;
}

/** A run's events as they are stored now, a page in memory at a time. */
export async function* readEvents(db: Tx, run: Pick<Rows.Run, "key" | "parts">): AsyncGenerator<PlacedEvent> {
  let place: ChunkPlace = { position: 0, bytesBefore: 0 };
  for (let part = 1; part <= run.parts;) {
    const { chunks, next, isLast } = await readChunkPage(db, { runKey: run.key, part }, place);
    for (const chunk of chunks) {
      for (const [index, stored] of eventsOf(db, chunk).entries())
        yield { ...stored, part, position: chunk.eventsBefore + index };
    }
    place = next;
    if (isLast) part++;
    else await new Promise(setImmediate);
  }
}
