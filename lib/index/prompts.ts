// The first prompts of a run whose calls may be asides, kept to be told apart once the steps around them have come.
import { asObject, type Json } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";
import { isAside } from "../outline/asides";
import { openingIn, rankOf } from "../outline/opening";
import type { StepPlace } from "../outline/step-event";
import { titleOf, type Summary } from "../outline/summary";
import { hasArrived, MAX_LOOKUP_DEPTH } from "../outline/tally/tallied-step";
import { shapePrefixOf } from "./shapes";
import type { StepCache } from "./steps";

const MAX_PROMPTS = 16;

export function notePrompt(summary: Summary, event: ShownEvent, payload: Json | undefined, step: StepPlace): void {
  const rank = asObject(event.data.runglass).may_be_aside === true ? rankOf(event, payload, step) : null;
  if (rank === null) return;
  const { parentId } = step;
  const { prompts = [] } = summary;
  const rival = prompts.find((prompt) => prompt.parentId === parentId) ?? prompts[MAX_PROMPTS - 1];
  if (rival !== undefined && rival.rank <= rank) return;
  const prompt = { parentId, rank, words: titleOf(openingIn(event, payload)), around: [], awaits: parentId };
  summary.prompts = [...prompts.filter((other) => other !== rival), prompt].sort((left, right) =>
    left.rank < right.rank ? -1 : Number(left.rank > right.rank),
  );
}

/** Follows the steps above each prompt and above the fatal step, as far as they have arrived. */
export async function placePrompts({ prompts = [], fatal }: Summary, steps: StepCache): Promise<void> {
  for (const placing of fatal === undefined ? prompts : [...prompts, fatal]) {
    for (let depth = 0; placing.awaits !== null; depth++) {
      const step = await steps.get(placing.awaits);
      if (step === undefined || !hasArrived(step)) break;
      if (step.isBoundary) placing.around.push(step.id);
      if (step.shape?.startsWith(shapePrefixOf("tool"))) placing.isInTool = true;
      placing.awaits = depth < MAX_LOOKUP_DEPTH && placing.around.length < 2 ? step.parentId : null;
    }
  }
}

export function runTitleOf({ facts: { title }, prompts = [] }: Summary): string | null {
  const isPrompt = prompts.some(({ rank }) => rank === title?.[1]);
  const own = isPrompt ? prompts.find((prompt) => prompt.words !== "" && !isAside(prompt, prompts)) : undefined;
  return own?.words ?? title?.[0] ?? null;
}
