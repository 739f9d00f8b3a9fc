// How a step's row keeps its shape: as `names` shows it, and also whole where that differs.
import type { ShownEvent } from "../levels/shown-event";
import { learnShape, type Shape } from "../outline/graph/shape";
import { nodeNameOf } from "../outline/graph/visits";
import { stepEventOf, type StepEvent } from "../outline/step-event";
import { labelValue, type Label } from "./labels";
import type { IndexedStep } from "./steps";

type Packed = [Shape["kind"], Shape["name"], Shape["called"], Shape["start"], Shape["end"], 0 | 1, number?];

function pack({ kind, name, called, start, end, failed, round }: Shape): string {
  const packed = [kind, name && labelValue(name), called && labelValue(called), start, end, failed ? 1 : 0];
  return JSON.stringify(typeof round === "number" ? [...packed, round] : packed);
}

function unpack([kind, name, called, start, end, failed, round]: Packed): Shape {
  return { kind, name, called, start, end, failed: failed === 1, round: round ?? null };
}

/** The two are one object where they are alike. */
export function shapesIn(stored: string): { cut: Shape; whole: Shape } {
  const [cut, whole] = (JSON.parse(stored) as Packed[]).map(unpack) as [Shape, Shape?];
  return { cut, whole: whole ?? cut };
}

/** Adds what an event says to its step, and gives the label that finds the run by that step's node. */
export function noteShape(step: IndexedStep, atNames: ShownEvent, said: StepEvent, whole: ShownEvent): Label[] {
  const known = step.shape ? shapesIn(step.shape) : null;
  const cutShape = learnShape(known?.cut ?? null, atNames, said);
  const wholeShape = learnShape(known?.whole ?? null, whole, stepEventOf(whole) ?? said);
  step.shape = `[${[...new Set([pack(cutShape), pack(wholeShape)])].join(",")}]`;

  const [shown, hidden] = [nodeNameOf(cutShape), nodeNameOf(wholeShape)];
  const labels: Label[] = shown === null ? [] : [["node", labelValue(shown)]];
  return hidden === null || hidden === shown ? labels : [...labels, ["hidden node", labelValue(hidden)]];
}
