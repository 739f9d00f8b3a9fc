import { isRefusal } from "../../errors/refusal";
import { rejectionOf, type Batch, type Rejection } from "../../sources/batch";
import type { Fact } from "../../sources/fact";
import type { Source } from "../../sources/source";
import { RUN_DELETED } from "../draft/deleted";
import type { RunDraft, RunTarget } from "../draft/draft";
import { commitEvents, writeRun } from "../writer/queue";
import { applyFact } from "../facts/apply";

// A slice ends early between two runs rather than inside one, which would split that run's chunk.
const EARLY_END = 24;

const CONFLICT: Rejection = {
  phase: "rejected",
  code: "run_conflict",
  message: "Another source began a run with this id. Give each run an id of its own.",
};

async function applyAll(draft: RunDraft, facts: readonly Fact[]): Promise<Rejection[]> {
  await draft.steps.prefetch(
    facts.flatMap((fact) => ("step" in fact ? [fact.step.id, fact.step.parentId ?? null] : [])),
  );
  const rejections: Rejection[] = [];
  for (const fact of facts) {
    try {
      await applyFact(draft, fact);
    } catch (error) {
      // An event past a limit is refused before any of it is written.
      if (!isRefusal(error) || error.status !== 413) throw error;
      rejections.push(rejectionOf(error));
    }
  }
  return rejections;
}

async function appendToRun(target: RunTarget, facts: readonly Fact[]): Promise<Rejection[]> {
  try {
    return await writeRun(target, facts.length, (draft) => applyAll(draft, facts));
  } catch (error) {
    if (isRefusal(error) && error.code === CONFLICT.code) return facts.map(() => CONFLICT);
    // Dropped in silence: a refusal would make some clients throw, and others forget their registration.
    if (isRefusal(error) && error.code === RUN_DELETED) return [];
    throw error;
  }
}

/**
 * Stores a request's facts, and gives those that were turned down. A large request goes in small commits, so that live
 * runs pass between them. If one fails the client sends it all again, and what was stored is dropped as a repeat.
 */
export async function appendFacts(project: string, source: Source, batch: Batch): Promise<Rejection[]> {
  const rejections: Rejection[] = [];
  const slice = new Map<string, Fact[]>();
  let size = 0;

  async function commitSlice(): Promise<void> {
    const writes = Array.from(slice, ([id, facts]) => appendToRun({ project, id, source }, facts));
    for (const rejected of await Promise.all(writes)) rejections.push(...rejected);
    slice.clear();
    size = 0;
  }

  for (const fact of batch) {
    if (fact.phase === "rejected") {
      rejections.push(fact);
      continue;
    }
    if (size >= commitEvents() - (slice.has(fact.runId) ? 0 : EARLY_END)) await commitSlice();
    const facts = slice.get(fact.runId) ?? [];
    slice.set(fact.runId, facts);
    facts.push(fact);
    size++;
  }
  await commitSlice();
  return rejections;
}
