// Builds a run's index again from its log. The log is read outside any transaction, so ingest goes on meanwhile.
import { database, type Rows, type Tx } from "../../db/client";
import { upsertRows } from "../../db/sql";
import { codeOf, messageOf } from "../../errors/refusal";
import { payloadOf } from "../../evidence/payload";
import { answerOf } from "../../feed/answer";
import { emptySummary } from "../../outline/summary";
import { RunIndexer } from "../../index/indexer";
import { StepCache } from "../../index/steps";
import { eventsOf, readChunkPage, type ChunkPlace } from "../log/read-chunks";
import type { RunIdentity } from "../verify/verify-part";
import type { Source } from "../../sources/source";
import { deleteDocuments, insertDocuments } from "../../index/words/documents";
import { RUN_DELETED } from "../draft/deleted";
import type { RunDraft } from "../draft/draft";
import { writeRun } from "../writer/queue";

const RUNS_AT_ONCE = 16;
const WRITE_SIZE = 16;

/** An index in memory of a run's log up to `place`. */
interface Rebuilt {
  indexer: RunIndexer;
  place: ChunkPlace;
  part: number;
}

/** Every payload is read first, so that a read that fails leaves the index as it was. */
async function indexChunk(db: Tx, indexer: RunIndexer, chunk: Rows.Chunk): Promise<void> {
  const events = eventsOf(db, chunk);
  const payloads = await Promise.all(events.map(({ readPayload }) => readPayload()));
  for (const [index, { event }] of events.entries()) {
    const payload = payloads[index] ? payloadOf(payloads[index]) : undefined;
    await indexer.add(event, payload, chunk.eventsBefore + index, answerOf(payload) !== null);
  }
}

async function catchUp(db: Tx, runKey: number, rebuilt: Rebuilt, parts: number): Promise<void> {
  for (;;) {
    const { chunks, isLast } = await readChunkPage(db, { runKey, part: rebuilt.part }, rebuilt.place);
    for (const chunk of chunks) {
      await indexChunk(db, rebuilt.indexer, chunk);
      rebuilt.place = { position: chunk.position + 1, bytesBefore: chunk.bytesBefore + chunk.size };
    }
    if (isLast && rebuilt.part >= parts) return;
    if (isLast) rebuilt.part++;
  }
}

async function replaceIndex(draft: RunDraft, runKey: number, { indexer }: Rebuilt): Promise<void> {
  const { tx, target } = draft;
  await tx.step.deleteMany({ where: { runKey } });
  await tx.label.deleteMany({ where: { runKey } });
  await deleteDocuments(tx, runKey);

  const withKey = (rows: Iterable<object>): object[] => Array.from(rows, (row) => ({ runKey, ...row }));
  const documents = indexer.searchTexts(target.project).map((words, number) => ({ runKey, number, words }));
  await upsertRows(tx, "Step", ["runKey", "id"], withKey(indexer.steps.rows()));
  await upsertRows(tx, "Label", ["runKey", "kind", "value"], withKey(indexer.labelRows(target.project)));
  await insertDocuments(tx, documents);
  Object.assign(draft.summary, structuredClone(indexer.summary));
  draft.head.searchDocuments = documents.length;
  draft.indexer.needsPricing = true;
  draft.touch();
}

async function reindexRun({ key, project, id, source, parts }: RunIdentity & { parts: number }): Promise<void> {
  const db = await database();
  const indexer = new RunIndexer(emptySummary(), new StepCache(db, null));
  const rebuilt: Rebuilt = { indexer, place: { position: 0, bytesBefore: 0 }, part: 1 };
  await catchUp(db, key, rebuilt, parts);
  // What has arrived since is read under the run's lock. A write may be applied twice, so the index is only added to.
  await writeRun({ project, id, source: source as Source }, WRITE_SIZE, async (draft) => {
    if (draft.stored?.key !== key) return;
    if (rebuilt.place.position < draft.head.chunks) await catchUp(draft.tx, key, rebuilt, draft.head.parts);
    await replaceIndex(draft, key, rebuilt);
  });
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
