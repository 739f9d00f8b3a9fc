import { isRefusal } from "../../errors/refusal";
import { rejectionOf, type Rejection } from "../../sources/batch";
import { responseEntry } from "../../outline/tally/tallied-step";
import type { Fact, SourceStep } from "../../sources/fact";
import { responseHashOf } from "../../sources/step-event";
import type { RunDraft } from "../draft/draft";
import { keptStepId } from "../draft/step-hashes";
import { applyFact } from "../facts/apply";

function idsTouchedBy(step: SourceStep): (string | null)[] {
  const responseHash = responseHashOf(step);
  return [step.id, step.parentId ?? null, responseHash === undefined ? null : responseEntry(responseHash)];
}

/** So that a repeat, or a step's end, finds the step under the id that it is stored by. */
function withKeptIds(draft: RunDraft, fact: Fact): Fact {
  if (fact.phase === "amendment") return { ...fact, stepId: keptStepId(draft, fact.stepId) };
  if (!("step" in fact)) return fact;
  const { id, parentId } = fact.step;
  return {
    ...fact,
    step: { ...fact.step, id: keptStepId(draft, id), parentId: parentId && keptStepId(draft, parentId) },
  };
}

/** Gives the facts that were turned down. */
export async function applyFacts(draft: RunDraft, given: { facts: readonly Fact[] }): Promise<Rejection[]> {
  const keepsAll = draft.level === "bodies" && draft.keeping.masker === null;
  const facts = keepsAll ? given.facts : given.facts.map((fact) => withKeptIds(draft, fact));
  await draft.steps.prefetch(facts.flatMap((fact) => ("step" in fact ? idsTouchedBy(fact.step) : [])));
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
