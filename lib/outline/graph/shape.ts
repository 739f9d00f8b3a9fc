// The little of a step that a run's graph and its counts of calls follow from, so that the index can keep it.
import { isCancellation } from "../../evidence/error";
import { groupBy } from "../../json/group-by";
import type { ShownEvent } from "../../levels/shown-event";
import type { StepEvent } from "../step-event";
import { hasOneMoment, learnBasics, replacesEnd, type Step } from "../tree/step";

export interface Shape extends Pick<Step, "kind" | "name" | "start" | "end" | "failed"> {
  round?: Step["round"];
  isTask?: Step["isTask"];
  /** It `failed` only in that it was stopped. */
  isCancelled?: boolean;
  /** The tool or model that it called, or the model that it names for the calls below it. */
  called: string | null;
}

export interface ShapedStep extends Shape {
  id: string;
  parentId: string | null;
  position: number;
}

/** Adds what an event says, by the rules of the run's page. */
export function learnShape(known: Shape | null, event: ShownEvent, said: StepEvent): Shape {
  const { kind = "span", name = null, round = null, start = null, end = null, failed = false } = known ?? {};
  const { called = null, isTask = false } = known ?? {};
  const shape = { kind, name, round, isTask, start, end, failed, called, isCancelled: false };
  learnBasics(shape, event, said.phase);
  shape.isCancelled = shape.failed && ((known?.isCancelled && !replacesEnd(event)) || isCancellation(event.data));
  const named = shape.kind === "tool" ? said.tool : (said.model ?? said.outerModel);
  // A start that comes late, as itself or as an amendment, has only the model that was asked for.
  shape.called = said.phase === "end" ? (named ?? called) : (called ?? named);
  return shape;
}

/** Null where it is not known. */
export function durationOf(step: Pick<Shape, "start" | "end"> & Partial<Shape>): number | null {
  const { start, end, isCancelled } = step;
  return start === null || end === null || hasOneMoment(step, isCancelled)
    ? null
    : Math.max(0, Math.round(end - start));
}

/**
 * Every step once, each after its parent, with what `visit` gave for that parent. A step whose parent has not come is
 * at the top, and so is the lowest id of a cycle.
 */
export function walkDown<Given extends ShapedStep, Passed>(
  steps: readonly Given[],
  top: Passed,
  visit: (step: Given, above: Passed, hasChildren: boolean) => Passed,
): void {
  const ids = new Set<string | null>(steps.map(({ id }) => id));
  const children = groupBy(steps, ({ parentId }) => (ids.has(parentId) ? parentId : null));
  const left = new Set(steps);
  const descend = (from: Given): void => {
    const stack: [Given, Passed][] = [[from, top]];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      const [step, above] = next;
      if (!left.delete(step)) continue;
      const passed = visit(step, above, children.has(step.id));
      for (const child of children.get(step.id) ?? []) stack.push([child, passed]);
    }
  };
  children.get(null)?.forEach(descend);
  [...left].sort((one, other) => (one.id < other.id ? -1 : 1)).forEach(descend);
}
