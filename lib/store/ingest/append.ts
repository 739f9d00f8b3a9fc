import { transaction } from "../../db/client";
import { isRefusal } from "../../errors/refusal";
import type { Batch, Receipt, Rejection } from "../../sources/batch";
import type { Fact } from "../../sources/fact";
import type { ScoreFact } from "../../sources/score";
import { TRAITS, type Source } from "../../sources/source";
import { RUN_DELETED } from "../draft/deleted";
import type { RunTarget } from "../draft/draft";
import { commitEvents, enqueue } from "../writer/queue";
import { bufferOf } from "../../evidence/bytes";
import type { RunName } from "../../evidence/run-id";
import { readFacts, type Format } from "../../sources/requests/formats";
import { parseEntryBatch } from "../../sources/own/entries";
import { addLateStepTombstones } from "../removal/tombstones";
import { placeScores, storeLooseScores } from "../scores/place";
import { placeRecord } from "./loose-steps";
import { MIB } from "../../errors/limits";
import { sizeOf } from "../../json/size";
import { sweptAfter } from "../../site/garbage";
import { BYTES_PER_EVENT } from "../writer/turns";

// A slice ends early between two runs rather than inside one, which would split that run's chunk.
const EARLY_END = 24;

const LIVE_REQUEST_EVENTS = 32;

const CONFLICT: Rejection = {
  phase: "rejected",
  code: "run_conflict",
  message: "Another source began a run with this id. Give each run an id of its own.",
};

// In a smaller body the facts are not worth weighing.
const WEIGHED_BYTES = MIB;

interface RunFacts {
  facts: Fact[];
  size: number;
}

function stepIdsOf(facts: readonly Fact[]): string[] {
  return facts.flatMap((fact) => ("step" in fact ? fact.step.id : []));
}

function stepIdsIn(slice: ReadonlyMap<string, RunFacts>): string[] {
  return [...slice].flatMap(([id, { facts }]) => [id, ...stepIdsOf(facts)]);
}

async function appendToRun(target: RunTarget, { facts, size }: RunFacts, isBulk: boolean): Promise<Rejection[]> {
  try {
    return await enqueue(target, { type: "facts", facts }, { size, isBulk });
  } catch (error) {
    if (isRefusal(error) && error.code === CONFLICT.code) return facts.map(() => CONFLICT);
    if (!isRefusal(error) || error.code !== RUN_DELETED) throw error;
    if (TRAITS[target.source].namesStepsAlone)
      await transaction((tx) => addLateStepTombstones(tx, target.project, stepIdsOf(facts)));
    // Dropped in silence: a refusal would make some clients throw, and others forget their registration.
    return [];
  }
}

/**
 * Stores a request's facts, and gives those that were turned down. A large request goes in small commits, so that live
 * runs pass between them. If one fails the client sends it all again, and what was stored is dropped as a repeat.
 */
async function appendFacts(project: string, source: Source, batch: Batch, isWeighed: boolean): Promise<Receipt> {
  let first: Fact | undefined;
  const rejections: Rejection[] = [];
  const scores: ScoreFact[] = [];
  const slice = new Map<string, RunFacts>();
  let [size, sent] = [0, 0];

  async function commitSlice(): Promise<void> {
    const isBulk = (sent += size) > LIVE_REQUEST_EVENTS;
    const writes = Array.from(slice, ([id, run]) => appendToRun({ project, id, source }, run, isBulk));
    for (const rejected of await Promise.all(writes)) rejections.push(...rejected);
    if (TRAITS[source].namesStepsAlone) await placeScores(project, stepIdsIn(slice));
    slice.clear();
    size = 0;
  }

  for (const fact of batch) {
    if (fact.phase === "rejected") {
      rejections.push(fact);
      continue;
    }
    if (fact.phase === "score") {
      scores.push(fact);
      continue;
    }
    first ??= fact;
    if (size >= commitEvents() - (slice.has(fact.runId) ? 0 : EARLY_END)) await commitSlice();
    const run = slice.get(fact.runId) ?? { facts: [], size: 0 };
    const weight = isWeighed ? Math.ceil(sizeOf(fact) / BYTES_PER_EVENT) : 1;
    slice.set(fact.runId, run);
    run.facts.push(fact);
    run.size += weight;
    size += weight;
  }
  await commitSlice();
  await storeLooseScores(project, scores);
  return { rejections, runId: first?.runId, stepId: first && "step" in first ? first.step.id : undefined };
}

export function appendBody(project: string, source: Source, format: Format, body: Uint8Array): Promise<Receipt> {
  return sweptAfter(body.length, async () => {
    const batch = await readFacts(format, bufferOf(body), (record) => placeRecord(project, source, record));
    return appendFacts(project, source, batch, body.length > WEIGHED_BYTES);
  });
}

export function appendEntryBody(name: RunName, body: Uint8Array): Promise<{ next: number }> {
  return sweptAfter(body.length, () => {
    const batch = parseEntryBatch(new TextDecoder().decode(body));
    const size = Math.max(1, batch.entries.length, body.length > WEIGHED_BYTES ? body.length / BYTES_PER_EVENT : 0);
    return enqueue({ ...name, source: "runglass" }, { type: "entries", ...batch }, { size });
  });
}
