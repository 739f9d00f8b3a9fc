// The models and tools that a run called, as each level knows them.
import { asObject } from "../json/value";
import { reaches, type Level } from "../levels/level";
import type { ShownEvent } from "../levels/shown-event";
import { stepEventOf, type StepEvent } from "../outline/step-event";
import type { Summary } from "../outline/summary";
import { labelValue, type Label } from "./labels";

export const MAX_NAMES = 100;
const CALLS = { model: "model_called", tool: "tool_called" } as const;

/** Stands in a list for the calls that have no name, or whose name the list has no room for. */
const UNNAMED = "";

export type Called = keyof typeof CALLS;

export function noteName(names: string[], name: string): void {
  const kept = names.length < MAX_NAMES ? name : UNNAMED;
  if (!names.includes(name) && !names.includes(kept)) names.push(kept);
}

/** An agent may name a model that its calls do not, or be the only report of them. */
function noteOuterModel(summary: Summary, step: StepEvent, whole: ShownEvent): Label[] {
  const { model, outerModel } = (whole.data.model === undefined ? null : stepEventOf(whole)) ?? step;
  if (model !== null && asObject(whole.data.runglass).kind !== "embedding") summary.hasNamedCall = true;
  if (outerModel === null) return [];
  const isShown = step.outerModel !== null;
  noteName(summary.outerModels[isShown ? "shown" : "hidden"], labelValue(outerModel));
  return [[isShown ? "model" : "hidden model", labelValue(outerModel)]];
}

/** Where calls name their own models, an agent's is mostly an alias of one of them, and is listed only if it counts. */
function outerModelsAt({ outerModels, hasNamedCall, totals }: Summary, level: Level): string[] {
  const names = [...outerModels.shown, ...(reaches(level, "bodies") ? outerModels.hidden : [])];
  const counts = (name: string): boolean => totals.some(({ model, calls }) => model === name && calls > 0);
  return hasNamedCall ? names.filter((name) => reaches(level, "usage") && counts(name)) : names;
}

/**
 * Notes what a step called, and gives the labels to find its run by. `step` is from the event cut to names.
 * A model that `isOnlyAsked` is left to `addModel`.
 */
export function noteCalled(summary: Summary, step: StepEvent, whole: ShownEvent, isOnlyAsked: boolean): Label[] {
  const { called } = summary;
  const labels = noteOuterModel(summary, step, whole);
  for (const role of isOnlyAsked ? (["tool"] as const) : (["model", "tool"] as const)) {
    const shown = step[role];
    const hidden = shown === null && whole.data[role] !== undefined ? stepEventOf(whole)?.[role] : null;
    if (shown !== null) {
      noteName(called[role].shown, shown);
      labels.push([role, shown]);
    } else if (hidden) {
      noteName(called[role].hidden, labelValue(hidden));
      labels.push([`hidden ${role}`, labelValue(hidden)]);
    } else if (whole.event === CALLS[role]) {
      noteName(called[role].hidden, UNNAMED);
    }
  }
  return labels;
}

export function calledAt(summary: Summary, role: Called, level: Level): { names: string[]; hasUnnamed: boolean } {
  const [shown, hidden] = (["shown", "hidden"] as const).map((list) => [
    ...summary.called[role][list],
    ...(summary.asked ?? []).flatMap((entry) => (role === "model" && entry[0] === list ? entry[1] : [])),
  ]) as [string[], string[]];
  const names = new Set([...shown, ...(reaches(level, "bodies") ? hidden : hidden.map(() => UNNAMED))]);
  const outer = role === "model" ? outerModelsAt(summary, level) : [];
  const hasUnnamed = names.delete(UNNAMED) && (summary.hasNamedCall || outer.length === 0);
  return { names: [...new Set([...names, ...outer])].filter((name) => name !== UNNAMED).sort(), hasUnnamed };
}
