// The steps around one, from their rows, which a run of any length has.
import type { Shape } from "../../outline/graph/shape";
import type { StepAround } from "../../outline/triage/loops";
import { shapesIn } from "../shapes";
import type { IndexedStep, StepCache } from "../steps";

/** Parents can form a cycle. */
const MAX_DEPTH = 64;

export function wholeShapeOf(step: IndexedStep | undefined): Shape | null {
  return step?.shape ? shapesIn(step.shape).whole : null;
}

/** Innermost first. */
export async function stepsAround(inner: IndexedStep | undefined, steps: StepCache): Promise<StepAround[]> {
  const around: StepAround[] = [];
  for (let id = inner?.parentId ?? null; id !== null && around.length < MAX_DEPTH;) {
    const step = await steps.get(id);
    around.push({ id, shape: wholeShapeOf(step) });
    id = step?.parentId ?? null;
  }
  return around;
}
