import type { Batch, Rejection } from "../../batch";
import type { ClosingFact, Fact, SourceStep, StepFact } from "../../fact";
import { PASSED_THROUGH } from "../../openai-agents";

/**
 * In JavaScript, the steps that an error passed through do not say what it was. They end with the step that does, so
 * that is nearly always in the same request. Unless it was streamed, the workflow around them never ends, and the
 * outermost has to end the run. The workflow's own end overrules that, if the program got over the error.
 */
export function* withThrowsExplained(facts: Iterable<Fact | Rejection>): Batch {
  const passed: StepFact[] = [];
  const causes = new Map<string, SourceStep>();
  for (const fact of facts) {
    if (fact.phase === "end" && fact.step.error === PASSED_THROUGH) {
      passed.push(fact);
      continue;
    }
    if (fact.phase === "end" && fact.step.fatal && fact.step.error !== undefined) causes.set(fact.runId, fact.step);
    yield fact;
  }

  const closings: ClosingFact[] = [];
  for (const { runId, step } of passed) {
    const cause = causes.get(runId);
    const { startedAt = 0, endedAt = Infinity } = step;
    const isWithin = cause?.endedAt !== undefined && cause.endedAt >= startedAt && cause.endedAt <= endedAt;
    const error = isWithin ? cause.error : step.error;
    yield { phase: "end", runId, step: { ...step, error } };
    if (step.parentId === runId)
      closings.push({ phase: "close", runId, time: step.endedAt, failed: true, error, rest: {} });
  }
  // An ending seals the log, and a step after it would begin another part.
  yield* closings;
}
