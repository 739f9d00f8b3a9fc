// A call begins with the model that was asked for, which may be an alias or a deployment, and ends with the one that
// answered. A run has the first only while the call is open, or if its end names no other.
import type { AskedModel, Summary } from "../outline/summary";
import type { Label } from "./labels";
import { MAX_NAMES, noteName } from "./names";
import { shapesIn } from "./shapes";

export interface ModelOfCall {
  list: AskedModel[0];
  name: string;
  isOpen: boolean;
}

/** From a step's stored shape. Null for a step that is no model call, or names no model. */
export function modelOfCall(shape: string | null | undefined): ModelOfCall | null {
  if (!shape) return null;
  const { cut, whole } = shapesIn(shape);
  const name = cut.called ?? whole.called;
  if (name === null || (whole.kind !== "model" && whole.kind !== "embedding")) return null;
  return { list: cut.called === null ? "hidden" : "shown", name, isOpen: whole.end === null };
}

function labelOfModel({ list, name }: ModelOfCall): Label {
  return [list === "shown" ? "model" : "hidden model", name];
}

function entryOf({ asked }: Summary, { list, name }: ModelOfCall): AskedModel | undefined {
  return asked?.find((entry) => entry[0] === list && entry[1] === name);
}

/** Gives the label to find the run by. */
export function addModel(summary: Summary, call: ModelOfCall): Label {
  const entry = entryOf(summary, call);
  if (call.isOpen && entry !== undefined) entry[2]++;
  else if (call.isOpen && (summary.asked?.length ?? 0) < MAX_NAMES)
    (summary.asked ??= []).push([call.list, call.name, 1]);
  else noteName(summary.called.model[call.list], call.name);
  return labelOfModel(call);
}

/** For a call that was open. Gives the label that the run no longer has, if nothing else in it names that model. */
export function dropModel(summary: Summary, call: ModelOfCall): Label | null {
  const entry = entryOf(summary, call);
  if (entry === undefined || --entry[2] > 0) return null;
  const rest = summary.asked?.filter((other) => other !== entry);
  summary.asked = rest?.length ? rest : undefined;
  // A full list may have left the name out.
  const lists = [summary.called.model[call.list], summary.outerModels[call.list]];
  return lists.some((names) => names.length >= MAX_NAMES || names.includes(call.name)) ? null : labelOfModel(call);
}
