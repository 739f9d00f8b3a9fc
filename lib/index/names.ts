// The models and tools that a run called, as each level knows them.
import { reaches, type Level } from "../levels/level";
import type { ShownEvent } from "../levels/shown-event";
import { stepEventOf, type StepEvent } from "../outline/step-event";
import type { Summary } from "../outline/summary";
import { labelValue, type Label } from "./labels";

const MAX_NAMES = 100;
const CALLS = { model: "model_called", tool: "tool_called" } as const;

/** Stands in a list for the calls that have no name, or whose name the list has no room for. */
const UNNAMED = "";

export type Called = keyof typeof CALLS;

function note(names: string[], name: string): void {
  const kept = names.length < MAX_NAMES ? name : UNNAMED;
  if (!names.includes(name) && !names.includes(kept)) names.push(kept);
}

/** Notes what a step called, and gives the labels to find its run by. `step` is from the event cut to names. */
export function noteCalled({ called }: Summary, step: StepEvent, whole: ShownEvent): Label[] {
  const labels: Label[] = [];
  for (const role of ["model", "tool"] as const) {
    const shown = step[role];
    const hidden = shown === null && whole.data[role] !== undefined ? stepEventOf(whole)?.[role] : null;
    if (shown !== null) {
      note(called[role].shown, shown);
      labels.push([role, shown]);
    } else if (hidden) {
      note(called[role].hidden, labelValue(hidden));
      labels.push([`hidden ${role}`, labelValue(hidden)]);
    } else if (whole.event === CALLS[role]) {
      note(called[role].hidden, UNNAMED);
    }
  }
  return labels;
}

export function calledAt({ called }: Summary, role: Called, level: Level): { names: string[]; hasUnnamed: boolean } {
  const { shown, hidden } = called[role];
  const names = new Set([...shown, ...(reaches(level, "bodies") ? hidden : hidden.map(() => UNNAMED))]);
  const hasUnnamed = names.delete(UNNAMED);
  return { names: [...names].sort(), hasUnnamed };
}
