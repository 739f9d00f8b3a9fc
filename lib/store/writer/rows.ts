// Loads the drafts of a commit, and stores them with one statement a table.
import { dialect, type Rows, type Tx } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { assignments, insertRows, join, query, sql, upsertRows } from "../../db/sql";
import { settings } from "../../site/settings";
import { columnsOf } from "../../index/columns";
import { applyOwnPrices } from "../../index/own-prices";
import type { RunName } from "../../evidence/run-id";
import { listTopic, runTopic } from "../../db/topics";
import { packSummary } from "../../index/stored-summary";
import type { SearchDocument } from "../../index/words/documents";
import { storeDocuments } from "../../index/words/queued";
import { markDeleted } from "../draft/deleted";
import { RunDraft, type RunTarget } from "../draft/draft";
import { keepingsOf } from "../keeping/keeping";
import { storeTriage } from "./triage";
import { noteEcho } from "./echo";
import { noteVerdict } from "./verdict";
import { bearsOnWaits, endWaits } from "./waits";

/** What a draft adds to each table. Rows with `keys` may replace stored ones. */
const TABLES: { table: string; keys: string[] | null; rowsOf: (draft: RunDraft) => Iterable<object> }[] = [
  { table: "Part", keys: ["number"], rowsOf: (draft) => draft.log.parts.values() },
  { table: "Chunk", keys: null, rowsOf: (draft) => draft.log.chunks },
  { table: "FileBlock", keys: ["part", "path", "offset"], rowsOf: (draft) => draft.log.blocks.values() },
  { table: "Step", keys: ["id"], rowsOf: (draft) => draft.steps.rows() },
  { table: "Label", keys: ["kind", "value"], rowsOf: (draft) => draft.indexer.labelRows(draft.target.project) },
];

/** Reads the heads of runs. The drafts are keyed by `runTopic`. */
export async function loadDrafts(tx: Tx, targets: readonly RunTarget[]): Promise<Map<string, RunDraft>> {
  const byTopic = new Map(targets.toReversed().map((target) => [runTopic(target), target]));
  const names = [...new Set(targets.map(({ project }) => project))];
  const rows = await query<Rows.Run>(
    tx,
    sql`SELECT * FROM "Run" WHERE "project" IN (${join(names)}) AND "id" IN (${join(targets.map(({ id }) => id))})`,
  );
  const stored = new Map(rows.map((row) => [runTopic(row), row]));
  const [now, secrets] = [Date.now(), await siteSecrets()];
  const drafts = new Map(
    Array.from(byTopic, ([topic, target]) => [
      topic,
      new RunDraft(tx, target, stored.get(topic) ?? null, now, secrets),
    ]),
  );
  const keepings = await keepingsOf(tx, names);
  for (const draft of drafts.values()) draft.keeping = keepings.get(draft.target.project) ?? draft.keeping;
  await markDeleted(tx, drafts);
  return drafts;
}

interface Finished {
  draft: RunDraft;
  documents: Omit<SearchDocument, "runKey">[];
  row: ReturnType<typeof columnsOf> & { hidden: boolean; sample: boolean };
}

function finish(draft: RunDraft): Finished {
  const documents = draft.searchTexts.map((words) => ({ number: draft.head.searchDocuments++, words }));
  return {
    draft,
    documents,
    row: Object.assign(columnsOf(draft, draft.now, settings()), { hidden: draft.hidden, sample: draft.sample }),
  };
}

/** Leaving a column out spares its indexes. `isCounted` is always written, since counting sets it without the lock. */
function changesTo(stored: Rows.Run, row: Finished["row"]): object {
  return Object.fromEntries(
    Object.entries(row).filter(
      ([column, value]) => column === "isCounted" || value !== stored[column as keyof Rows.Run],
    ),
  );
}

async function storeRunRows(tx: Tx, runs: readonly Finished[]): Promise<(Finished & { runKey: number })[]> {
  const fresh = runs
    .filter(({ draft }) => draft.stored === null)
    .map(({ draft: { target, source, summary }, row }) => ({
      project: target.project,
      id: target.id,
      source,
      ...row,
      summary: packSummary(summary),
    }));
  const inserted = await insertRows<RunName & { key: number }>(tx, "Run", fresh, sql`RETURNING "key", "project", "id"`);
  const keys = new Map(inserted.map((row) => [runTopic(row), Number(row.key)]));
  for (const { draft, row } of runs) {
    if (draft.stored === null) continue;
    // Text pieces and heartbeats move only these.
    const isQuiet = !draft.isListChanged && row.status === draft.stored.status;
    const columns = isQuiet
      ? { head: row.head, heardAt: row.heardAt, dueAt: row.dueAt }
      : { ...changesTo(draft.stored, row), summary: packSummary(draft.summary) };
    await query(tx, sql`UPDATE "Run" SET ${assignments(columns)} WHERE "key" = ${draft.stored.key}`);
  }
  return runs.map((run) => ({
    ...run,
    runKey: run.draft.stored?.key ?? (keys.get(runTopic(run.draft.target)) as number),
  }));
}

/** Their rows are written anew: one that gains its manifest in place would leave SQLite's pages half empty. */
async function dropClosedParts(tx: Tx, drafts: readonly RunDraft[]): Promise<void> {
  for (const { stored, log } of drafts) {
    if (stored === null || dialect() !== "sqlite" || !log.parts.get(stored.parts)?.manifest) continue;
    await query(tx, sql`DELETE FROM "Part" WHERE "runKey" = ${stored.key} AND "number" = ${stored.parts}`);
  }
}

async function dropLabels(tx: Tx, drafts: readonly RunDraft[]): Promise<void> {
  for (const { stored, indexer } of drafts) {
    if (stored === null) continue;
    for (const [kind, value] of indexer.droppedLabels())
      await query(
        tx,
        sql`DELETE FROM "Label" WHERE "runKey" = ${stored.key} AND "kind" = ${kind} AND "value" = ${value}`,
      );
  }
}

/** Stores what the drafts changed, and gives the topics to notify. */
export async function storeDrafts(tx: Tx, drafts: Iterable<RunDraft>): Promise<string[]> {
  const changed = [...drafts].filter((draft) => draft.isChanged && draft.exists);
  await applyOwnPrices(
    tx,
    changed.flatMap(({ indexer }) => (indexer.needsPricing ? [indexer] : [])),
  );
  for (const draft of changed.filter(({ isListChanged }) => isListChanged)) {
    await noteVerdict(draft);
    await noteEcho(draft);
  }
  const runs = await storeRunRows(tx, changed.map(finish));
  await dropClosedParts(tx, changed);
  await dropLabels(tx, changed);
  for (const { table, keys, rowsOf } of TABLES) {
    const rows = runs.flatMap(({ draft, runKey }) =>
      Array.from(rowsOf(draft), (row) => Object.assign({ runKey }, row)),
    );
    await (keys === null ? insertRows(tx, table, rows) : upsertRows(tx, table, ["runKey", ...keys], rows, ["project"]));
  }
  await storeDocuments(
    tx,
    runs.map(({ runKey, documents }) => documents.map((document) => ({ runKey, ...document }))),
  );
  await storeTriage(tx, runs);
  await endWaits(
    tx,
    runs.flatMap(({ draft, row }) => (bearsOnWaits(row, draft.stored) ? (row.thread ?? []) : [])),
  );

  const topics = runs.flatMap(({ draft, row }) => {
    const isListChanged = !draft.hidden && (draft.isListChanged || row.status !== draft.stored?.status);
    return isListChanged ? [runTopic(draft.target), listTopic(draft.target.project)] : [runTopic(draft.target)];
  });
  return [...new Set(topics)];
}
