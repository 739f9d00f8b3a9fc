// A file that is still being written gives provisional ends, so that its run is complete as far as it goes.
import { sha256 } from "../../evidence/hash";
import { stringifyJson } from "../../json/stringify";
import { maskJson } from "../../masking/json";
import type { Amendment } from "../../sources/fact";
import { isStep, type StepItem } from "../../sources/files/item";
import { timeIfAny } from "../../sources/files/times";
import type { RunDraft } from "../draft/draft";
import { applyFacts } from "./facts";
import { actOnSilence } from "./silence";

// They are kept in the log's head, which every commit writes. The oldest belong to sub-agents that ended long ago.
const MAX_PROVISIONAL = 100;

/** An export of traces tells only when each began. How it ended comes with its steps, perhaps in a later import. */
async function lateOutcome(draft: RunDraft, item: StepItem, endAt: number): Promise<StepItem | undefined> {
  const { id, kind, isRoot, endedAt = 0, error, hidesFailure, mayBeStopped } = item.step;
  const stored = isRoot === true ? (await draft.eventAt(endAt))?.event : undefined;
  const at = timeIfAny(stored?.time);
  if (at === undefined || at !== timeIfAny(stored?.data.started_at) || endedAt <= at) return undefined;
  return { ...item, step: { id, kind, isRoot, endedAt, error, hidesFailure, mayBeStopped }, revises: true };
}

/** Exports of two periods each give a trace a root. Gives how much later than the stored one this began. */
async function delayOf(draft: RunDraft, { step }: StepItem, endAt: number | null): Promise<number> {
  const stored = step.isRoot === true && endAt !== null ? (await draft.eventAt(endAt))?.event : undefined;
  const began = timeIfAny(stored?.data.started_at);
  return began === undefined ? 0 : (step.startedAt ?? began) - began;
}

/** The end to store, if the run has none for the step or a provisional one that this outdates. */
async function newEnd(draft: RunDraft, item: StepItem): Promise<StepItem | undefined> {
  const { step, isProvisional } = item;
  const all = draft.head.provisional ?? [];
  const held = all.find(([id]) => id === step.id);
  if (held === undefined && !isProvisional) return item;
  const endAt = draft.steps.known.get(step.id)?.endAt ?? null;
  if (held === undefined && endAt !== null) return lateOutcome(draft, item, endAt);

  // Masked, so that it is the same whether or not the sender masked the step.
  const digest = sha256(stringifyJson(maskJson(step))).slice(0, 12);
  const [, heldDigest, heldEnd = 0] = held ?? [];
  const endedAt = step.endedAt ?? 0;
  if (isProvisional && digest === heldDigest) return undefined;
  const delay = isProvisional ? await delayOf(draft, item, endAt) : 0;
  // The period in which a trace began has its top, so a later one only makes it longer.
  if (delay > 0 && held !== undefined) {
    if (endedAt <= heldEnd) return undefined;
    draft.head.provisional = all.map((entry) => (entry === held ? [held[0], held[1], endedAt] : entry));
    return { ...item, step: { id: step.id, kind: step.kind, isRoot: true, endedAt }, revises: true };
  }
  // An earlier copy of the file takes nothing back.
  if (isProvisional && delay === 0 && endedAt < heldEnd) return undefined;

  const others = all.filter((entry) => entry !== held);
  const latest = Math.max(endedAt, heldEnd);
  draft.head.provisional = isProvisional ? [...others.slice(1 - MAX_PROVISIONAL), [step.id, digest, latest]] : others;
  draft.isChanged = true;
  if (held === undefined) return item;
  if (digest === heldDigest) return undefined;
  return { ...item, step: { ...step, endedAt: latest || undefined }, revises: true };
}

/** Steps without times share the run's first moment, or it would seem to have lasted as long as its import. */
function dated({ summary }: RunDraft, item: StepItem | undefined): StepItem | undefined {
  if (item === undefined || (item.step.startedAt ?? item.step.endedAt) !== undefined) return item;
  return { ...item, step: { ...item.step, endedAt: timeIfAny(summary.createdAt) } };
}

export async function applyImported(
  draft: RunDraft,
  { steps, isAllSent }: { steps: readonly (StepItem | Amendment)[]; isAllSent: boolean },
): Promise<{ changed: boolean; sealed: boolean; isEmpty: boolean; faults: string[] }> {
  const before = draft.head.eventsBefore;
  const faults: string[] = [];
  await draft.steps.prefetch(steps.filter(isStep).flatMap(({ step }) => [step.id, step.parentId ?? null]));
  for (const item of steps) {
    const fact = item.phase === "end" ? dated(draft, await newEnd(draft, item)) : item;
    if (fact !== undefined) for (const { message } of await applyFacts(draft, { facts: [fact] })) faults.push(message);
  }
  const changed = draft.head.eventsBefore > before;
  if (isAllSent && draft.head.open !== null) await actOnSilence(draft, { isAllSent });
  return { changed, sealed: draft.head.open === null, isEmpty: draft.head.eventsBefore === 0, faults };
}
