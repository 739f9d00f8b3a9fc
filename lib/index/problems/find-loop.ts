// Reads the steps around a run's repeated calls from their rows, which a run of any length has.
import type { Shape } from "../../outline/graph/shape";
import { loopIn, type PlacedCall, type Repeats } from "../../outline/triage/loops";
import { shapesIn } from "../shapes";
import type { IndexedStep, StepCache } from "../steps";

/** Parents can form a cycle. */
const MAX_DEPTH = 64;

/** The agent that the event at a position names. */
type ReadAgent = (position: number) => Promise<string | null>;

function shapeOf(step: IndexedStep | undefined): Shape | null {
  return step?.shape ? shapesIn(step.shape).whole : null;
}

async function place(id: string, steps: StepCache, agentAt: ReadAgent): Promise<PlacedCall> {
  const [call, around] = [await steps.get(id), [] as PlacedCall["around"]];
  let agentEnd: number | null = null;
  for (let above = call?.parentId ?? null; above !== null && around.length < MAX_DEPTH;) {
    const step = await steps.get(above);
    const shape = shapeOf(step);
    around.push({ id: above, shape });
    if (shape?.kind === "agent") agentEnd ??= step?.endAt ?? null;
    above = step?.parentId ?? null;
  }
  return { id, name: shapeOf(call)?.name ?? null, around, agent: agentEnd === null ? null : await agentAt(agentEnd) };
}

/** The step that began the run's first loop. */
export async function findLoop({ repeats = [] }: Repeats, steps: StepCache, read: ReadAgent): Promise<string | null> {
  const agents = new Map<number, string | null>();
  const agentAt: ReadAgent = async (position) => {
    if (!agents.has(position)) agents.set(position, await read(position));
    return agents.get(position) ?? null;
  };
  for (const ids of repeats) {
    await steps.prefetch(ids);
    const calls: PlacedCall[] = [];
    for (const id of ids) calls.push(await place(id, steps, agentAt));
    const first = loopIn(calls);
    if (first !== null) return first;
  }
  return null;
}
