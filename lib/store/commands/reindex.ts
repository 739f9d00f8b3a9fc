import type { Rows } from "../../db/client";
import { query, sql, upsertRows } from "../../db/sql";
import { INHERITED_USER } from "../../index/labels";
import { NODE_LABEL_KINDS } from "../../index/totals/node-labels";
import { deleteDocuments } from "../../index/words/documents";
import type { Summary } from "../../outline/summary";
import type { RunDraft } from "../draft/draft";

/** An index that was built from the first `chunks` of a run's log. */
export interface RebuiltIndex {
  runKey: number;
  chunks: number;
  summary: Summary;
  steps: Omit<Rows.Step, "runKey">[];
  labels: Omit<Rows.Label, "runKey">[];
  documents: string[];
}

export async function reprice(draft: RunDraft): Promise<void> {
  draft.indexer.needsPricing = true;
  draft.indexer.isRepriced = true;
  draft.touch();
}

/** It has nothing to do, since the writer rebuilds a stale index before any command. */
export async function requireIndex(): Promise<void> {}

/** If the log has grown past the index, it changes nothing and gives the number of parts to read on to. */
export async function replaceIndex(draft: RunDraft, index: RebuiltIndex): Promise<number | null> {
  const { tx, head } = draft;
  const { runKey } = index;
  if (draft.stored?.key !== runKey) return null;
  if (index.chunks < head.chunks || draft.isListChanged) return head.parts;
  await tx.step.deleteMany({ where: { runKey } });
  // Counting replaces the nodes' labels, after it has locked the run's row. Taking them first here would deadlock.
  await tx.label.deleteMany({ where: { runKey, kind: { notIn: [INHERITED_USER, ...NODE_LABEL_KINDS] } } });
  await deleteDocuments(tx, runKey);

  const withKey = (rows: object[]): object[] => rows.map((row) => ({ runKey, ...row }));
  await upsertRows(tx, "Step", ["runKey", "id"], withKey(index.steps));
  await upsertRows(tx, "Label", ["runKey", "kind", "value"], withKey(index.labels));
  draft.searchTexts = [...index.documents];
  Object.assign(draft.summary, structuredClone(index.summary));
  head.searchDocuments = 0;
  if (draft.stored.isStale) await query(tx, sql`UPDATE "Run" SET "isStale" = FALSE WHERE "key" = ${runKey}`);
  await reprice(draft);
  return null;
}
