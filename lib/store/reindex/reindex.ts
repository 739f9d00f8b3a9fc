// Builds a run's index again from its log. The log is read outside any transaction, so ingest goes on meanwhile.
import { database, type Tx } from "../../db/client";
import { payloadOf } from "../../evidence/payload";
import { emptySummary } from "../../outline/summary";
import { RunIndexer } from "../../index/indexer";
import { StepCache } from "../../index/steps";
import { PayloadReader } from "../log/payload-reader";
import { placeAfter, readRunChunks, type ChunkPlace } from "../log/read-chunks";
import { eventsOf } from "../log/read-events";
import type { RebuiltIndex } from "../commands/reindex";
import { isDamage } from "../../db/pack";

/** An index in memory of a run's log up to `place`. */
interface Rebuilt {
  indexer: RunIndexer;
  place: ChunkPlace;
}

async function catchUp(db: Tx, runKey: number, rebuilt: Rebuilt, parts: number): Promise<void> {
  const reader = new PayloadReader(db, runKey);
  for await (const chunk of readRunChunks(db, runKey, rebuilt.place, parts)) {
    for (const [index, { event, readPayload, readNewValues }] of eventsOf(reader, chunk).entries()) {
      const bytes = await readPayload();
      const payload = bytes ? payloadOf(bytes) : undefined;
      const added = (typeof payload === "object" ? await readNewValues() : null) ?? payload;
      await rebuilt.indexer.add(event, payload, chunk.eventsBefore + index, added);
    }
    rebuilt.place = placeAfter(chunk);
  }
}

/** Commits an index, or gives the number of parts to read on to if the log has grown. */
type Replace = (index: RebuiltIndex) => Promise<number | null>;

export async function reindexRun(runKey: number, replace: Replace): Promise<void> {
  const db = await database();
  const run = await db.run.findUnique({
    where: { key: runKey },
    select: { project: true, parts: true, isStale: true },
  });
  if (run === null) return;
  const indexer = new RunIndexer(emptySummary(), new StepCache(db, null));
  const rebuilt: Rebuilt = { indexer, place: { position: 0, bytesBefore: 0 } };
  // A live run may grow meanwhile. Each round reads only what came during the one before.
  for (let parts: number | null = run.parts; parts !== null;) {
    await catchUp(db, runKey, rebuilt, parts).catch((error: unknown) => {
      // With no old index to keep, a damaged log is indexed as far as it reads.
      if (!run.isStale || !isDamage(error)) throw error;
      rebuilt.place.position = Infinity;
    });
    parts = await replace({
      runKey,
      chunks: rebuilt.place.position,
      summary: indexer.summary,
      steps: indexer.steps.rows(),
      labels: indexer.labelRows(run.project),
      documents: indexer.searchTexts(run.project),
    });
  }
}
