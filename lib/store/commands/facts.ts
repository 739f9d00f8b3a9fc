import { isRefusal } from "../../errors/refusal";
import { rejectionOf, type Rejection } from "../../sources/batch";
import type { Fact } from "../../sources/fact";
import type { RunDraft } from "../draft/draft";
import { applyFact } from "../facts/apply";

/** Gives the facts that were turned down. */
export async function applyFacts(draft: RunDraft, { facts }: { facts: readonly Fact[] }): Promise<Rejection[]> {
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
