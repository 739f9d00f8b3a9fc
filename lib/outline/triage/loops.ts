// Repeated tool calls are noted as they come. Only the steps around them, which may come later, tell whose they were.
import type { Shape } from "../graph/shape";

const REPEATS = 3;
/** An agent that comes back to a call after much other work is not stuck. */
const WINDOW = 12;
const MAX_KEPT = 8;

/** `digest` is of the tool's name and its arguments. */
export type ToolCall = [digest: string, stepId: string, parentId: string | null];

export interface Repeats {
  latestCalls?: ToolCall[];
  /** The first and the latest sets of steps that made one call within the window. */
  repeats?: string[][];
}

/** A tool call with the steps around it, innermost first. One that has not arrived has no shape. */
export interface PlacedCall {
  id: string;
  name: string | null;
  around: { id: string; shape: Shape | null }[];
}

export function noteToolCall(noted: Repeats, call: ToolCall): void {
  const [latest, [digest, stepId]] = [(noted.latestCalls ??= []), call];
  if (latest.some(([, id]) => id === stepId)) return;
  if (latest.push(call) > WINDOW) latest.shift();
  const same = latest.filter(([other]) => other === digest);
  // Two libraries may each report one call, the one around the other.
  const ids = same.flatMap(([, id, parentId]) => (same.some(([, other]) => other === parentId) ? [] : id));
  if (ids.length < REPEATS) return;
  const kept = (noted.repeats ?? []).filter((earlier) => !earlier.every((id) => ids.includes(id)));
  noted.repeats = [...(kept.length < MAX_KEPT ? kept : kept.toSpliced(MAX_KEPT / 2, 1)), ids];
}

/** A graph's branches share a round, and so do the attempts at a node that failed. */
function ranSideBySide(left: Shape, right: Shape): boolean {
  if (typeof left.round === "number" && typeof right.round === "number")
    return left.round === right.round && !left.failed && !right.failed;
  return (left.start ?? Infinity) < (right.end ?? 0) && (right.start ?? Infinity) < (left.end ?? 0);
}

function notShared({ around }: PlacedCall, other: PlacedCall): (Shape | null)[] {
  return around.filter(({ id }) => !other.around.some((step) => step.id === id)).map(({ shape }) => shape);
}

function agentOf({ around }: PlacedCall): string | null | undefined {
  return around.find(({ shape }) => shape?.kind === "agent")?.shape?.name;
}

/** Made by two agents, in branches side by side, or for two calls of another tool, so that neither repeats the other. */
function areApart(left: PlacedCall, right: PlacedCall): boolean {
  const [ofLeft, ofRight] = [notShared(left, right), notShared(right, left)];
  const own = [...ofLeft, ...ofRight];
  if (own.includes(null)) return false;
  if (agentOf(left) !== agentOf(right)) return true;
  if (own.some((step) => step?.kind === "tool" && step.name !== left.name)) return true;
  const [leftBranch, rightBranch] = [ofLeft.at(-1), ofRight.at(-1)];
  if (!leftBranch || !rightBranch || leftBranch.kind === "tool") return false;
  return ranSideBySide(leftBranch, rightBranch);
}

/** The call that began a loop, if some of these equal calls are one. */
export function loopIn(calls: readonly PlacedCall[]): string | null {
  for (const [at, first] of calls.entries()) {
    const together = [first];
    for (const call of calls.slice(at + 1)) if (!together.some((other) => areApart(other, call))) together.push(call);
    if (together.length >= REPEATS) return first.id;
  }
  return null;
}
