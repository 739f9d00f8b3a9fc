import { isRefusal } from "../../errors/refusal";
import { rejectionOf, type Rejection } from "../../sources/batch";
import { responseEntry } from "../../outline/tally";
import type { Fact, Step } from "../../sources/fact";
import { responseHashOf } from "../../sources/step-event";
import type { RunDraft } from "../draft/draft";
import { applyFact } from "../facts/apply";

function idsTouchedBy(step: Step): (string | null)[] {
  const responseHash = responseHashOf(step);
  return [step.id, step.parentId ?? null, responseHash === undefined ? null : responseEntry(responseHash)];
}

/** Gives the facts that were turned down. */
export async function applyFacts(draft: RunDraft, { facts }: { facts: readonly Fact[] }): Promise<Rejection[]> {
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
