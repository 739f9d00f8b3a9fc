// How a step's row keeps its shape: as `names` shows it, and also whole where that differs.
import type { ShownEvent } from "../levels/shown-event";
import { learnShape, type Shape } from "../outline/graph/shape";
import { nodeNameOf } from "../outline/graph/visits";
import { stepEventOf, type StepEvent } from "../outline/step-event";
import type { Summary } from "../outline/summary";
import { isOpenCall, STEP_KINDS } from "../outline/tree/step";
import { labelValue, type Label } from "./labels";
import type { IndexedStep } from "./steps";

/** Short, since every step has one. The end is counted from the start, and 0 says that it called what it is named for. */
type Packed = [
  kind: number,
  name: string | null,
  called: string | 0 | null,
  start: number | null,
  end: number | null,
  /** 2 if it was cancelled. */
  failed?: 0 | 1 | 2,
  round?: number,
  isTask?: 1,
];

function pack({ kind, name, called, start, end, failed, isCancelled, round, isTask }: Shape): string {
  const packed: Packed = [
    STEP_KINDS.indexOf(kind),
    name && labelValue(name),
    called === name ? 0 : called && labelValue(called),
    start,
    end === null ? null : end - (start ?? 0),
  ];
  const outcome = isCancelled ? 2 : failed ? 1 : 0;
  if (typeof round === "number") packed.push(outcome, round, ...(isTask ? [1] : []));
  else if (failed) packed.push(outcome);
  return JSON.stringify(packed);
}

function unpack([kind, name, called, start, end, failed, round, isTask]: Packed): Shape {
  return {
    kind: STEP_KINDS[kind] as Shape["kind"],
    name,
    called: called === 0 ? name : called,
    start,
    end: end === null ? null : end + (start ?? 0),
    failed: Boolean(failed),
    isCancelled: failed === 2,
    round: round ?? null,
    isTask: isTask === 1,
  };
}

/** How the stored shapes of one kind begin. */
export function shapePrefixOf(kind: Shape["kind"]): string {
  return `[${STEP_KINDS.indexOf(kind)},`;
}

/** The two are one object where they are alike. */
export function shapesIn(stored: string): { cut: Shape; whole: Shape } {
  const [cut, whole] = (JSON.parse(`[${stored}]`) as Packed[]).map(unpack) as [Shape, Shape?];
  return { cut, whole: whole ?? cut };
}

/** Adds what an event says to its step, and gives the label that finds the run by that step's node. */
export function noteShape(
  summary: Summary,
  step: IndexedStep,
  atNames: ShownEvent,
  said: StepEvent,
  whole: ShownEvent,
): Label[] {
  const known = step.shape ? shapesIn(step.shape) : null;
  const cutShape = learnShape(known?.cut ?? null, atNames, said);
  const wholeShape = learnShape(known?.whole ?? null, whole, stepEventOf(whole) ?? said);
  const [cutText, wholeText] = [pack(cutShape), pack(wholeShape)];
  step.shape = cutText === wholeText ? cutText : `${cutText},${wholeText}`;
  const opened = Number(isOpenCall(wholeShape)) - Number(known !== null && isOpenCall(known.whole));
  if (opened !== 0) summary.openCalls = (summary.openCalls ?? 0) + opened || undefined;

  const [shown, hidden] = [nodeNameOf(cutShape), nodeNameOf(wholeShape)];
  const labels: Label[] = shown === null ? [] : [["node", labelValue(shown)]];
  return hidden === null || hidden === shown ? labels : [...labels, ["hidden node", labelValue(hidden)]];
}
