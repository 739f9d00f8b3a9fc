import { isEnding } from "../../evidence/event";
import type { EventItem } from "../../feed/items";
import { CLOCKS_SET_MS, MAX_SKEW_MS } from "../log-time";
import type { Outline } from "./outline";
import { clearBorrowedFailures } from "./borrowed-failure";
import { foldCopy } from "./fold-copy";
import { hasEnded, hasOneMoment, momentOf, newStep, wasCancelled, type Step } from "./step";
import { addSums, NO_SUMS, ownSums, type Costs, type Sums } from "./sums";

export interface TreeNode {
  step: Step;
  parent: TreeNode | null;
  children: TreeNode[];
  /** The step's own start, or that of its first child where it has none. */
  start: number;
  /** Null while it runs. */
  end: number | null;
  own: Sums;
  sums: Sums;
}

/** Only one moment of it was recorded, and no step inside it shows an earlier one. */
export function isUntimed({ step, children, start, end }: TreeNode): boolean {
  return step.start === null ? children.length === 0 || start === end : hasOneMoment(step, wasCancelled(step));
}

export interface Tree {
  /** Parents before their children, and siblings in the order they began. */
  nodes: TreeNode[];
  start: number;
  /** The last moment at which a step is known to have done something. */
  end: number;
  /** The same, or the run's own ending where a client reports that later. A run's duration counts up to here. */
  finish: number;
  /** The event that ended the run, unless it has begun again since. */
  ending: EventItem | null;
  sums: Sums;
}

const NO_COSTS: Costs = new Map();

function nodeOf(step: Step, own: Sums): TreeNode {
  return { step, parent: null, children: [], start: Infinity, end: null, own, sums: own };
}

// With a stack of its own, since steps can nest deeper than the call stack.
function preorder(tops: readonly TreeNode[]): TreeNode[] {
  const nodes: TreeNode[] = [];
  const stack = tops.toReversed();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    nodes.push(node);
    for (let index = node.children.length - 1; index >= 0; index--) stack.push(node.children[index] as TreeNode);
  }
  return nodes;
}

/** Links each node to its parent, and makes a stand-in for each parent that has not arrived. */
function linked(outline: Outline, costs: Costs, hasStopped: boolean): Map<string, TreeNode> {
  const nodes = new Map<string, TreeNode>();
  for (const step of outline.steps.values()) nodes.set(step.id, nodeOf(step, ownSums(step, costs, hasStopped)));
  for (const node of nodes.values()) {
    const parentId = node.step.tallied?.parentId ?? null;
    if (parentId === null || node.step === outline.root) continue;
    node.parent = nodes.get(parentId) ?? null;
    if (node.parent === null) {
      node.parent = nodeOf(newStep(parentId, null, node.step.position, "missing"), NO_SUMS);
      nodes.set(parentId, node.parent);
    }
    node.parent.children.push(node);
    foldCopy(node.step, node.parent.step);
  }
  return nodes;
}

/** Cuts each cycle of parents at its lowest id, which does not depend on the order of arrival. */
function breakCycles(nodes: Iterable<TreeNode>): void {
  const walkOf = new Map<TreeNode, TreeNode>();
  for (const from of nodes) {
    let node: TreeNode | null = from;
    for (; node !== null && !walkOf.has(node); node = node.parent) walkOf.set(node, from);
    if (node === null || walkOf.get(node) !== from) continue;

    let lowest = node;
    for (let next = node.parent; next !== null && next !== node; next = next.parent) {
      if (next.step.id < lowest.step.id) lowest = next;
    }
    lowest.parent?.children.splice(lowest.parent.children.indexOf(lowest), 1);
    lowest.parent = null;
  }
}

function inOrder(left: TreeNode, right: TreeNode): number {
  return left.start - right.start || left.step.position - right.step.position;
}

function place(node: TreeNode, fallback: number): void {
  const { step, children } = node;
  if (children.length > 1) children.sort(inOrder);
  const dated = children.find(({ start }) => start >= CLOCKS_SET_MS) ?? children[0];
  node.start = step.start ?? Math.min(dated?.start ?? Infinity, step.end ?? Infinity);
  if (node.start === Infinity) node.start = fallback;
  if (step.kind === "missing")
    node.end = children.reduce((last, child) => Math.max(last, child.end ?? child.start), node.start);
  else if (step.end !== null || hasEnded(step)) node.end = Math.max(node.start, step.end ?? node.start);
}

/** A step that is dated long before its parent had no clock. It keeps its length, if both of its ends are as wrong. */
function keepNearParent(node: TreeNode): void {
  const { parent, start, end } = node;
  if (parent === null || start >= parent.start - MAX_SKEW_MS) return;
  const isEndSound = end !== null && end >= parent.start - MAX_SKEW_MS;
  node.start = isEndSound ? end : parent.start;
  if (end !== null && !isEndSound) node.end = node.start + (end - start);
}

/** Adds each node's sums to its parent's, and gives those of the whole. */
export function sumNodes(nodes: readonly TreeNode[]): Sums {
  let whole = NO_SUMS;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { parent, sums } = nodes[index] as TreeNode;
    if (parent === null) whole = addSums(whole, sums);
    else parent.sums = addSums(parent.sums, sums);
  }
  return whole;
}

/** The outline as a tree, in time linear in its steps. Every step is in it once, whatever its parent. */
export function treeOf(outline: Outline, costs: Costs = NO_COSTS, hasStopped = false): Tree {
  clearBorrowedFailures(outline);
  const byId = linked(outline, costs, hasStopped);
  const all = [...byId.values()];
  breakCycles(all.filter(({ children }) => children.length > 0));

  let tops = all.filter(({ parent }) => parent === null);
  const root = outline.root && byId.get(outline.root.id);
  if (root) {
    for (const top of tops.filter((node) => node !== root)) {
      top.parent = root;
      root.children.push(top);
    }
    tops = [root];
  }

  const runTimes = outline.runRecords.flatMap(({ item }) => momentOf(item.time) ?? []);
  for (const node of preorder(tops).reverse()) place(node, runTimes[0] ?? 0);
  const nodes = preorder(tops.sort(inOrder));
  for (const node of nodes) keepNearParent(node);

  const start = nodes.reduce((first, node) => Math.min(first, node.start), nodes[0]?.start ?? runTimes[0] ?? 0);
  const end = nodes.reduce((last, node) => Math.max(last, node.end ?? node.start), start);
  const last = outline.runRecords.at(-1)?.item;
  const ending = last !== undefined && isEnding(last.event) ? last : null;
  const endedAt = ending && momentOf(ending.time);
  return { nodes, start, end, finish: Math.max(end, endedAt ?? end), ending, sums: sumNodes(nodes) };
}
