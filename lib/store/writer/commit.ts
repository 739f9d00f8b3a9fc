import { database, transaction, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { siteSecrets } from "../../db/site-secrets";
import { runTopic } from "../../db/topics";
import { isDatabaseUnavailable } from "../../db/unavailable";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { addQueuedDocuments, isAnyQueued } from "../../index/words/queued";
import { runDeleted } from "../draft/deleted";
import type { RunDraft, RunTarget } from "../draft/draft";
import { lockRuns } from "../draft/lock";
import { loadDrafts, storeDrafts } from "./rows";
import type { Sized } from "./turns";

// A commit of this many events is drafted before the lock is taken, so that other writers wait only for its rows.
const DRAFTED_AHEAD_EVENTS = 16;

export interface Write extends Sized {
  target: RunTarget;
  /** It makes no change through `draft.tx`, so it can be applied outside a transaction. */
  onlyReads: boolean;
  apply(draft: RunDraft): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Drafted {
  drafts: Map<string, RunDraft>;
  results: unknown[];
}

/** One write of a commit has failed by itself. */
class WriteFailed extends Error {
  constructor(
    readonly write: Write,
    cause: unknown,
  ) {
    super("A write failed.", { cause });
  }
}

function ownDraft(drafts: Map<string, RunDraft>, { target }: Write): RunDraft {
  const draft = drafts.get(runTopic(target)) as RunDraft;
  if (draft.isDeleted) throw runDeleted(target);
  if (draft.source === target.source) return draft;
  throw new Refusal(
    409,
    "run_conflict",
    `The run ${target.id} was begun by another source (${draft.source}). Give this run another id.`,
  );
}

function targetsOf(batch: readonly Write[]): RunTarget[] {
  return batch.map(({ target }) => target);
}

async function draftAll(db: Tx, batch: readonly Write[]): Promise<Drafted> {
  const drafts = await loadDrafts(db, targetsOf(batch));
  const results: unknown[] = [];
  for (const write of batch) {
    try {
      results.push(await write.apply(ownDraft(drafts, write)));
    } catch (error) {
      throw new WriteFailed(write, error);
    }
  }
  for (const draft of drafts.values()) draft.close();
  return { drafts, results };
}

/** Counting a run changes only the two columns that are left out. */
function startOf({ stored, isDeleted, keeping }: RunDraft): string {
  const summary = stored?.summary && sha256(stored.summary);
  return JSON.stringify([isDeleted, keeping.version, stored && { ...stored, summary, counted: null, isCounted: null }]);
}

async function isStillCurrent(tx: Tx, batch: readonly Write[], { drafts }: Drafted): Promise<boolean> {
  const current = await loadDrafts(tx, targetsOf(batch));
  return [...current].every(([topic, draft]) => startOf(draft) === startOf(drafts.get(topic) as RunDraft));
}

async function commitTogether(batch: readonly Write[], beforeLock?: () => Promise<void>): Promise<void> {
  // On SQLite this cannot be loaded from inside the transaction.
  await siteSecrets();
  const isLarge = batch.reduce((sum, { size }) => sum + size, 0) >= DRAFTED_AHEAD_EVENTS;
  const ahead = isLarge && batch.every((write) => write.onlyReads) ? await draftAll(await database(), batch) : null;

  await beforeLock?.();
  const { drafts, results, topics } = await transaction(async (tx) => {
    await lockRuns(tx, targetsOf(batch).map(runTopic));
    const drafted = ahead !== null && (await isStillCurrent(tx, batch, ahead)) ? ahead : await draftAll(tx, batch);
    for (const draft of drafted.drafts.values()) draft.moveInto(tx);
    const topics = await storeDrafts(tx, drafted.drafts.values());
    await notifyOthers(tx, topics);
    return { ...drafted, topics };
  });
  for (const { committed } of drafts.values()) for (const callback of committed) callback();
  notifyHere(topics);
  batch.forEach((write, index) => {
    const isQueued = isAnyQueued(ownDraft(drafts, write).searchTexts.length);
    // What is acknowledged can be found. The queue goes on meanwhile, and the sweep takes over after a failure.
    write.resolve(isQueued ? addQueuedDocuments().then(() => results[index]) : results[index]);
  });
}

/** Writes share a commit, but not a failure: one that throws is taken out, and the rest go again. */
export async function commit(batch: readonly Write[], beforeLock?: () => Promise<void>): Promise<void> {
  try {
    await commitTogether(batch, beforeLock);
  } catch (error) {
    if (error instanceof WriteFailed) {
      error.write.reject(error.cause);
      if (batch.length > 1) await commit(batch.filter((write) => write !== error.write));
    } else if (batch.length === 1 || isDatabaseUnavailable(error)) {
      for (const write of batch) write.reject(error);
    } else {
      for (const write of batch) await commit([write]);
    }
  }
}
