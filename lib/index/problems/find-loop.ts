// Tells which of a run's repeated calls are a loop, by the steps around them.
import type { EvidenceEvent } from "../../evidence/event";
import { sha256 } from "../../evidence/hash";
import { asObject, type Json } from "../../json/value";
import { nameIn } from "../../levels/names";
import { loopIn, type PlacedCall, type Repeats } from "../../outline/triage/loops";
import type { StepCache } from "../steps";
import { AskReader, type AskSources } from "./ask-reader";
import { stepsAround, wholeShapeOf } from "./step-path";

interface RunWithSteps {
  steps: StepCache;
  eventAt(position: number): Promise<{ event: EvidenceEvent; payload: Json | undefined } | undefined>;
}

/** The agent that the event at a position names. */
type ReadAgent = (position: number) => Promise<string | null>;

async function place(id: string, steps: StepCache, agentAt: ReadAgent): Promise<PlacedCall> {
  const call = await steps.get(id);
  const around = await stepsAround(call, steps);
  let agentEnd: number | null = null;
  for (const step of around) if (step.shape?.kind === "agent") agentEnd ??= (await steps.get(step.id))?.endAt ?? null;
  const agent = agentEnd === null ? null : await agentAt(agentEnd);
  const { name = null, start = null } = wholeShapeOf(call) ?? {};
  return { id, name, start, around, agent };
}

/** Changes with anything that could change the judgement of these calls, such as a model call that arrives late. */
function keyOf(sources: readonly AskSources[]): string {
  const read = sources.map(({ call, model, own }) => [
    call,
    [model, ...own].map((step) => [step?.startAt, step?.endAt]),
  ]);
  return sha256(JSON.stringify(read)).slice(0, 16);
}

/** The step that began the run's first loop. */
export async function findLoop(noted: Repeats, run: RunWithSteps, isSession: boolean): Promise<string | null> {
  const { repeats = [], judged: before } = noted;
  delete noted.judged;
  const agents = new Map<number, string | null>();
  const agentAt: ReadAgent = async (position) => {
    if (!agents.has(position))
      agents.set(position, nameIn(asObject((await run.eventAt(position))?.event.data), "agent"));
    return agents.get(position) ?? null;
  };
  const asks = new AskReader(run.steps, async (position) => (await run.eventAt(position))?.payload);
  for (const ids of repeats) {
    await run.steps.prefetch(ids);
    const calls: PlacedCall[] = [];
    for (const id of ids) calls.push(await place(id, run.steps, agentAt));
    // They are noted as they arrive, which may be in any order.
    calls.sort((left, right) => (left.start ?? 0) - (right.start ?? 0));
    const suspect = loopIn(calls);
    if (suspect === null) continue;
    // Bodies are read only to clear a suspect. A session has a turn for each question already.
    if (isSession) return suspect;
    const sources = await asks.sourcesOf(calls);
    const key = keyOf(sources);
    if (before?.[key] === undefined) await asks.read(sources);
    const first = before?.[key] === undefined ? loopIn(calls) : before[key];
    (noted.judged ??= {})[key] = first;
    if (first !== null) return first;
  }
  return null;
}
