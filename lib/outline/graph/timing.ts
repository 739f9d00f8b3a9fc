// What the rounds and times of steps say about which of them ran side by side.
import { durationOf, type Shape } from "./shape";

/** OpenTelemetry for JavaScript rounds a span's start down, so one may seem to begin before the last has ended. */
const ROUNDING_MS = 1;

type Above = Shape | null | undefined;

/**
 * A task of LangGraph's functional API takes the round of the node that calls it, whenever it runs. Python reports it
 * inside that node. JavaScript reports it beside the node, so there only its own word tells.
 */
export function isTask(step: Shape, parent: Above, outer: Above): boolean {
  if (step.isTask) return true;
  if (typeof step.round !== "number" || parent?.round !== step.round || parent.name === step.name) return false;
  // Two steps with one name and round are a subgraph in its node, and its rounds are its own.
  return outer?.round !== step.round || outer.name !== parent.name;
}

/** An agent takes these one after another, even where they are so quick that their times cannot show it. */
export function isNumberedTurn({ kind, name }: Shape, parent: Above): boolean {
  return kind === "chain" && parent?.kind === "agent" && /^step \d+$/.test(name ?? "");
}

/** How far two steps may seem to overlap, though one ran after the other. */
export function slackBetween(left: Shape, right: Shape): number {
  return Math.min(ROUNDING_MS, (durationOf(left) ?? 0) / 4, (durationOf(right) ?? 0) / 4);
}
