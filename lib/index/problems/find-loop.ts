// Reads the steps around a run's repeated calls from their rows, which a run of any length has.
import type { Shape } from "../../outline/graph/shape";
import { loopIn, type PlacedCall, type Repeats } from "../../outline/triage/loops";
import { shapesIn } from "../shapes";
import type { IndexedStep, StepCache } from "../steps";

/** Parents can form a cycle. */
const MAX_DEPTH = 64;

function shapeOf(step: IndexedStep | undefined): Shape | null {
  return step?.shape ? shapesIn(step.shape).whole : null;
}

async function place(id: string, steps: StepCache): Promise<PlacedCall> {
  const [call, around] = [await steps.get(id), [] as PlacedCall["around"]];
  for (let above = call?.parentId ?? null; above !== null && around.length < MAX_DEPTH;) {
    const step = await steps.get(above);
    around.push({ id: above, shape: shapeOf(step) });
    above = step?.parentId ?? null;
  }
  return { id, name: shapeOf(call)?.name ?? null, around };
}

/** The step that began the run's first loop. */
export async function findLoop({ repeats = [] }: Repeats, steps: StepCache): Promise<string | null> {
  for (const ids of repeats) {
    await steps.prefetch(ids);
    const calls: PlacedCall[] = [];
    for (const id of ids) calls.push(await place(id, steps));
    const first = loopIn(calls);
    if (first !== null) return first;
  }
  return null;
}
