// A run as a walk through its agent's graph. The run's page and the index both use this, so they draw the same graph.
import { groupBy } from "../../json/group-by";
import { clip } from "../clip";
import { ROUTERS } from "../tree/rows";
import { nodeId, nodeOfId, type NodeKind, type NodeName } from "./node-id";
import { walkDown, type Shape, type ShapedStep } from "./shape";
import { isTask, slackBetween } from "./timing";

const MAX_NAME = 120;
/** Further names count with the unnamed of their kind, which bounds what a run adds to the index. */
const MAX_NODES = 60;

/** `next` joins a node to the one that ran after it, and `calls` to one that ran inside it. */
export const EDGE_KINDS = ["next", "calls"] as const;

export type EdgeKind = (typeof EDGE_KINDS)[number];

export interface Visit<Given> {
  node: string;
  step: Given;
  /** The visit that it ran inside, or null for the run. */
  within: Visit<Given> | null;
  /** It ran inside a visit of its own node, whose cost includes this one's. */
  isInner: boolean;
  /** A node called it, so its round says nothing of when it ran. */
  isTask: boolean;
  from: [node: string, kind: EdgeKind][];
}

const KIND_OF_STEP: Partial<Record<Shape["kind"], NodeKind>> = {
  agent: "agent",
  chain: "step",
  tool: "tool",
  retriever: "retriever",
};

/** The name that the filter `node` finds a step by. A tool has a filter of its own. */
export function nodeNameOf({ kind, name }: Shape): string | null {
  return name && kind !== "tool" && kind in KIND_OF_STEP ? clip(name, MAX_NAME) : null;
}

interface Around<Given> {
  visit: Visit<Given> | null;
  /** Every node that it is inside. */
  nodes: ReadonlySet<string>;
  /** The step above is a graph's node. A chain directly in one is its router, its prompt, or a subgraph's wrapper. */
  isInNode: boolean;
  /** A wrapper lies between it and the visit, as a subgraph's own step does for its nodes. */
  isInWrapper: boolean;
  isTop: boolean;
}

function startOf({ start, end }: Shape): number {
  return start ?? end ?? 0;
}

function inOrder({ step: left }: Visit<ShapedStep>, { step: right }: Visit<ShapedStep>): number {
  return startOf(left) - startOf(right) || left.position - right.position;
}

/**
 * A coding agent's session numbers its turns, and a node for each would crowd out the tools. OpenAI's Agents SDK has a
 * step for each turn too. As one node for all agents, that would hide whose each tool is.
 */
function isAgentTurn({ kind, name, round, parentId }: ShapedStep, outer: ShapedStep | undefined): boolean {
  if (kind === "agent") return parentId === null && /^Turn \d+$/.test(name ?? "");
  return kind === "chain" && name === "turn" && outer?.kind === "agent" && typeof round !== "number";
}

/** A node with the one around it, unless that is its own recursion. No more fits, since an id is a key in the index. */
function placeIn(id: string): NodeName {
  const { kind, name, within } = nodeOfId(id);
  const fits = `${name}${within?.name}`.length <= MAX_NAME;
  if (within === undefined || within.name === name || !fits) return { kind, name };
  return { kind, name, within: { kind: within.kind, name: within.name } };
}

function findVisits<Given extends ShapedStep>(steps: readonly Given[], agent: string | null): Visit<Given>[] {
  const byId = new Map<string | null | undefined, Given>(steps.map((step) => [step.id, step]));
  const tops = steps.filter(({ parentId, kind }) => !byId.has(parentId) && kind !== "plumbing" && kind !== "input");
  const visits: Visit<Given>[] = [];
  const top = { visit: null, nodes: new Set<string>(), isInNode: false, isInWrapper: false, isTop: true };
  walkDown<Given, Around<Given>>(steps, top, (step, around) => {
    const kind = KIND_OF_STEP[step.kind];
    if (kind === undefined || ROUTERS.has(step.name)) return around.isTop ? { ...around, isTop: false } : around;

    const isCall = kind === "tool" || kind === "retriever";
    const outer = around.visit?.step;
    const isRoot = around.isTop && ((tops.length === 1 && step.parentId === null) || step.name === agent);
    const parent = byId.get(step.parentId);
    const isCalled = isTask(step, parent, byId.get(parent?.parentId));
    const isGraphNode = around.isInWrapper && typeof step.round === "number";
    const isNamesake =
      step.name !== null && step.name === (outer === undefined ? kind === "agent" && agent : outer.name);
    const isWrapper = isCall
      ? outer?.kind === step.kind && outer.name === step.name
      : isRoot ||
        step.name === "LangGraph" ||
        isAgentTurn(step, outer) ||
        (isNamesake && !isGraphNode) ||
        (kind === "step" && around.isInNode && !isCalled);
    if (isWrapper) return { ...around, isInNode: isCall, isInWrapper: !isCall, isTop: false };

    // Prebuilt agents all call their nodes the same, so a subgraph's are told apart by the node that ran it.
    const within = around.visit !== null && typeof step.round === "number" ? placeIn(around.visit.node) : undefined;
    const node = nodeId(kind, step.name && clip(step.name, MAX_NAME), within);
    const isInner = around.nodes.has(node);
    const visit: Visit<Given> = { node, step, within: around.visit, isInner, isTask: isCalled, from: [] };
    visits.push(visit);
    const nodes = isInner || around.nodes.size > MAX_NODES ? around.nodes : new Set(around.nodes).add(node);
    return { visit, nodes, isInNode: kind !== "agent", isInWrapper: false, isTop: false };
  });
  return visits.sort(inOrder);
}

/** A graph says which of its nodes are branches side by side. Otherwise those that overlap in time are. */
function isBeside({ step, isTask }: Visit<ShapedStep>, previous: ShapedStep | undefined, until: number): boolean {
  if (previous === undefined) return false;
  const hasRounds = typeof step.round === "number" && typeof previous.round === "number";
  if (hasRounds && !isTask && previous.parentId === step.parentId) return step.round === previous.round;
  return startOf(step) + slackBetween(step, previous) < until;
}

/** Each of the steps that ran side by side leads to each of those that came next. A retry follows its own node. */
function link(siblings: readonly Visit<ShapedStep>[], outer: string): void {
  let [before, together, until] = [new Map<string, Shape>(), new Map<string, Shape>(), -Infinity];
  let previous: ShapedStep | undefined;
  for (const visit of siblings) {
    const { step, node } = visit;
    if (step.kind === "tool" || step.kind === "retriever") {
      visit.from = [[outer, "calls"]];
      continue;
    }
    if (!isBeside(visit, previous, until)) [before, together] = [together, new Map<string, Shape>()];
    const attempt = together.get(node);
    if (attempt?.failed && (attempt.end ?? Infinity) <= startOf(step)) visit.from = [[node, "next"]];
    else visit.from = before.size === 0 ? [[outer, "calls"]] : Array.from(before.keys(), (from) => [from, "next"]);
    together.set(node, step);
    until = Math.max(until, step.end ?? Infinity);
    previous = step;
  }
}

/** JavaScript reports a task beside the node that called it. Which that was is known if its round has no other. */
function callersOfTasks<Given extends ShapedStep>(visits: readonly Visit<Given>[]): Map<Visit<Given>, Visit<Given>> {
  const callers = new Map<Visit<Given>, Visit<Given>>();
  const rounds = groupBy(
    visits.some(({ isTask }) => isTask) ? visits : [],
    ({ step }) => `${step.round} ${step.parentId}`,
  );
  for (const round of rounds.values()) {
    const [node, ...others] = round.filter(({ isTask }) => !isTask);
    if (node === undefined || others.some((other) => other.node !== node.node)) continue;
    for (const visit of round) if (visit.isTask) callers.set(visit, node);
  }
  return callers;
}

/** The steps that are nodes, in the order they began, each with the nodes that led to it. */
export function visitsOf<Given extends ShapedStep>(steps: readonly Given[], agent: string | null): Visit<Given>[] {
  const visits = findVisits(steps, agent);
  const named = new Set<string>();
  for (const visit of visits) {
    if (named.size < MAX_NODES) named.add(visit.node);
    if (!named.has(visit.node)) visit.node = nodeId(nodeOfId(visit.node).kind, null);
  }
  const callers = callersOfTasks(visits);
  for (const [outer, inside] of groupBy(visits, (visit) => callers.get(visit) ?? visit.within)) {
    for (const siblings of groupBy(inside, ({ isTask }) => isTask).values())
      link(siblings, outer?.node ?? nodeId("run", agent));
  }
  return visits;
}

export interface Edge {
  from: string;
  to: string;
  kind: EdgeKind;
  /** How often it was taken. */
  count: number;
}

export function edgeId({ from, to, kind }: Omit<Edge, "count">): string {
  return JSON.stringify([from, to, kind]);
}

export function edgeOfId(id: string): Omit<Edge, "count"> {
  const [from, to, kind] = JSON.parse(id) as [string, string, EdgeKind];
  return { from, to, kind };
}

export function edgesOf(visits: readonly Visit<unknown>[]): Edge[] {
  const edges = new Map<string, Edge>();
  for (const { node: to, from: leads } of visits) {
    for (const [from, kind] of leads) {
      const id = edgeId({ from, to, kind });
      edges.set(id, { from, to, kind, count: (edges.get(id)?.count ?? 0) + 1 });
    }
  }
  return [...edges.values()];
}
