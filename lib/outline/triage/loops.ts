// Repeated tool calls are noted as they come. Only the steps around them, which may come later, tell whose they were.
import type { Shape } from "../graph/shape";
import { isNumberedTurn, isTask, slackBetween } from "../graph/timing";
import type { PromptedQuestion } from "./requests";

const REPEATS = 3;
/** An agent that comes back to a call after much other work is not stuck. */
const WINDOW = 12;
const MAX_KEPT = 8;

/** `digest` is the same for equal calls. */
export type ToolCall = [digest: string, stepId: string, parentId: string | null];

export interface Repeats {
  latestCalls?: ToolCall[];
  /** The first and the latest sets of steps that made one call within the window. */
  repeats?: string[][];
  /** Where each suspected loop began, if it was one, so that a late step does not have its prompts read again. */
  judged?: Record<string, string | null>;
}

/** One that has not arrived has no shape. */
export interface StepAround {
  id: string;
  shape: Shape | null;
  /** The number of the request that it was given, where that is known. */
  input?: number | null;
}

export interface PlacedCall {
  id: string;
  name: string | null;
  start: number | null;
  /** Innermost first. */
  around: StepAround[];
  /** The name that its nearest agent declares. The AI SDK gives all agents' steps one name. */
  agent: string | null;
  /** The number of the user's last words to the model that asked for the call, if one did. */
  question?: number | null;
  repeats?: PromptedQuestion["repeats"];
}

/** A fan-out gives a set for each place of the window. Those go first, or they would push out a loop before them. */
function withinLimit(sets: string[][]): string[][] {
  if (sets.length <= MAX_KEPT) return sets;
  const spare = sets.findIndex(
    (ids, at) => at >= MAX_KEPT / 2 && sets.slice(at + 1).some((later) => later.some((id) => ids.includes(id))),
  );
  return sets.toSpliced(Math.max(spare, MAX_KEPT / 2), 1);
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
  noted.repeats = withinLimit([...kept, ids]);
}

function isNode(step: StepAround | undefined): boolean {
  return typeof step?.shape?.round === "number";
}

/** A graph's branches share a round, and so do the attempts at a node that failed. */
function ranSideBySide(left: Shape, right: Shape, [parent, outer]: readonly StepAround[]): boolean {
  // In round 0 no graph has branches yet, so there a task needs no other sign.
  const goesByTime = left.round === 0 || isTask(left, parent?.shape, outer?.shape);
  if (typeof left.round === "number" && typeof right.round === "number" && !goesByTime)
    return left.round === right.round && !left.failed && !right.failed;
  if (left.name !== right.name && [left, right].every((step) => isNumberedTurn(step, parent?.shape))) return false;
  const slack = slackBetween(left, right);
  return (left.start ?? Infinity) + slack < (right.end ?? 0) && (right.start ?? Infinity) + slack < (left.end ?? 0);
}

function notShared({ around }: PlacedCall, other: PlacedCall): (Shape | null)[] {
  return around.filter(({ id }) => !other.around.some((step) => step.id === id)).map(({ shape }) => shape);
}

/** The nearest agent, and the graphs and nodes within it, since LangGraph reports a sub-agent as a mere chain. */
function callerOf({ around, agent }: PlacedCall): string {
  const names = [agent];
  for (const [at, step] of around.entries()) {
    const isAgent = step.shape?.kind === "agent";
    if (isAgent || isNode(step) || isNode(around[at - 1])) names.push(step.shape?.name ?? null);
    if (isAgent) break;
  }
  return JSON.stringify(names);
}

function differ(left: number | null | undefined, right: number | null | undefined): boolean {
  return typeof left === "number" && typeof right === "number" && left !== right;
}

/**
 * Whether a step's input is a request. A node's is its graph's state, and between an agent and the tool that its model
 * asks for, clients put steps of their own, such as turns. Both are given something new each time, even when stuck.
 */
export function takesRequest({ around, question }: PlacedCall, at: number): boolean {
  const shape = around[at]?.shape;
  if (!shape || shape.kind === "plumbing") return false;
  if (isNode(around[at])) return isTask(shape, around[at + 1]?.shape, around[at + 2]?.shape);
  return typeof question !== "number" || shape.kind === "agent" || isNode(around[at - 1]);
}

function wereAskedApart(left: PlacedCall, right: PlacedCall): boolean {
  return (
    differ(left.question, right.question) || left.around.some(({ input }, at) => differ(input, right.around[at]?.input))
  );
}

/** Made by two callers, for two requests, in two invocations or branches, or for two calls of another tool. */
function areApart(left: PlacedCall, right: PlacedCall): boolean {
  const [ofLeft, ofRight] = [notShared(left, right), notShared(right, left)];
  const own = [...ofLeft, ...ofRight];
  if (wereAskedApart(left, right)) return true;
  if (own.includes(null)) return false;
  if (callerOf(left) !== callerOf(right)) return true;
  if (own.some((step) => step?.kind === "tool" && step.name !== left.name)) return true;
  const [leftBranch, rightBranch] = [ofLeft.at(-1), ofRight.at(-1)];
  if (!leftBranch || !rightBranch || leftBranch.kind === "tool") return false;
  const shared = left.around.slice(ofLeft.length);
  return (shared.length === 0 && leftBranch.kind === "agent") || ranSideBySide(leftBranch, rightBranch, shared);
}

function areInOneGraph({ around }: PlacedCall, other: PlacedCall): boolean {
  return around.some((step, at) => isNode(around[at - 1]) && other.around.some(({ id }) => id === step.id));
}

/**
 * A model that is shown its call and makes it again is still at the same request, though a clock, a counter or a summary
 * changes the user's words. Only an answer ends a request, and within a graph not even that: there a critic replies.
 */
function withRequestsCarriedOn(calls: readonly PlacedCall[]): PlacedCall[] {
  const carried: PlacedCall[] = [];
  for (const call of calls) {
    const last = call.repeats ? carried.findLast((other) => !areApart(other, { ...call, question: null })) : undefined;
    const goesOn = last !== undefined && (call.repeats === "turn" || areInOneGraph(call, last));
    carried.push(goesOn ? { ...call, question: last.question } : call);
  }
  return carried;
}

/** The call that began a loop, if some of these equal calls are one. They are in the order that they began. */
export function loopIn(placed: readonly PlacedCall[]): string | null {
  const calls = withRequestsCarriedOn(placed);
  for (const [at, first] of calls.entries()) {
    const together = [first];
    for (const call of calls.slice(at + 1)) if (!together.some((other) => areApart(other, call))) together.push(call);
    if (together.length >= REPEATS) return first.id;
  }
  return null;
}
