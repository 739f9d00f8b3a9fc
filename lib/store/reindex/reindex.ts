// Builds a run's index again from its log. The log is read outside any transaction, so ingest goes on meanwhile.
import { database, type Tx } from "../../db/client";
import { codeOf, messageOf } from "../../errors/refusal";
import { payloadOf } from "../../evidence/payload";
import { emptySummary } from "../../outline/summary";
import { RunIndexer } from "../../index/indexer";
import { StepCache } from "../../index/steps";
import { PayloadReader } from "../log/payload-reader";
import { placeAfter, readRunChunks, type ChunkPlace } from "../log/read-chunks";
import { eventsOf } from "../log/read-events";
import type { RunIdentity } from "../verify/verify-part";
import type { Source } from "../../sources/source";
import { RUN_DELETED } from "../draft/deleted";
import { submit } from "../writer/submit";

const RUNS_AT_ONCE = 16;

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

async function reindexRun({ key, project, id, source, parts }: RunIdentity & { parts: number }): Promise<void> {
  const db = await database();
  const indexer = new RunIndexer(emptySummary(), new StepCache(db, null));
  const rebuilt: Rebuilt = { indexer, place: { position: 0, bytesBefore: 0 } };
  // A live run may grow meanwhile. Each round reads only what came during the one before.
  for (let partsNow: number | null = parts; partsNow !== null;) {
    await catchUp(db, key, rebuilt, partsNow);
    partsNow = await submit(
      { project, id, source: source as Source },
      {
        type: "reindex",
        runKey: key,
        chunks: rebuilt.place.position,
        summary: indexer.summary,
        steps: indexer.steps.rows(),
        labels: indexer.labelRows(project),
        documents: indexer.searchTexts(project),
      },
    );
  }
}

/** Gives each run as it is done, with the cause if its log could not be read. */
export async function* reindexRuns(project?: string): AsyncGenerator<{ run: RunIdentity; failure?: string }> {
  const db = await database();
  for (let after: number | undefined = 0; after !== undefined;) {
    const runs: (RunIdentity & { parts: number })[] = await db.run.findMany({
      where: { project, hidden: false, key: { gt: after } },
      select: { key: true, project: true, id: true, source: true, parts: true },
      orderBy: { key: "asc" },
      take: RUNS_AT_ONCE,
    });
    yield* await Promise.all(
      runs.map((run) =>
        reindexRun(run).then(
          () => ({ run }),
          (error: unknown) => ({ run, failure: codeOf(error) === RUN_DELETED ? undefined : messageOf(error) }),
        ),
      ),
    );
    after = runs.at(-1)?.key;
  }
}
