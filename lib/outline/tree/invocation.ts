import { asObject } from "../../json/value";
import type { Tree, TreeNode } from "./tree";

/** One time that the agent was asked. Most runs have one, and a reused tracer or a batch makes more. */
export interface Invocation {
  /** Null where the program recorded its steps with nothing around them. */
  root: TreeNode | null;
  /** Parents first, the root included. */
  nodes: TreeNode[];
}

export function saysOfItself({ step }: TreeNode, key: string): boolean {
  return step.records.some(({ item }) => asObject(item.data.runglass)[key] === true);
}

/** A step whose parent is in the run is no root, whatever its client says. */
function isRoot(node: TreeNode): boolean {
  const { parent, step } = node;
  if (parent !== null && parent.step.kind !== "missing") return false;
  return saysOfItself(node, "root") || (parent === null && (step.kind === "agent" || step.kind === "chain"));
}

function isWithin(node: TreeNode, other: TreeNode): boolean {
  return other.start <= node.start && node.start <= (other.end ?? Infinity);
}

/** In the order they began. Steps that belong to no root go with the one before them. */
export function invocationsOf({ nodes }: Tree): Invocation[] {
  const roots = nodes.filter(isRoot);
  // A span of another service whose parent never came is part of the request that it served.
  const main = roots.find(({ parent }) => parent === null);
  const own = new Set(roots.filter((node) => node.parent === null || main === undefined || !isWithin(node, main)));

  const invocations: Invocation[] = [];
  for (const node of nodes) {
    const last = invocations.at(-1);
    if (own.has(node) && last?.root === null) Object.assign(last, { root: node }).nodes.push(node);
    else if (own.has(node) || last === undefined)
      invocations.push({ root: own.has(node) ? node : null, nodes: [node] });
    else last.nodes.push(node);
  }
  return invocations;
}

/** Lower is nearer to the user. The outermost agent comes before calls in no agent, such as one that writes a title. */
function distanceOf({ agents, tools }: { agents: number; tools: number }): number {
  return tools * 1000 + (agents === 0 ? 1.5 : agents);
}

/** An invocation's model calls, the main agent's first, and each agent's from last to first. */
export function callsByVoice({ nodes }: Invocation): { node: TreeNode; distance: number }[] {
  const above = new Map<TreeNode | null, { agents: number; tools: number }>();
  const calls: { node: TreeNode; distance: number }[] = [];
  for (const node of nodes) {
    const { agents, tools } = above.get(node.parent) ?? { agents: 0, tools: 0 };
    const { kind } = node.step;
    if (kind === "model") calls.push({ node, distance: distanceOf({ agents, tools }) });
    const isTool = (kind === "tool" || kind === "retriever") && node.parent !== null;
    above.set(node, { agents: agents + Number(kind === "agent"), tools: tools + Number(isTool) });
  }
  return calls.sort(
    ({ node: left, distance: near }, { node: right, distance: far }) =>
      near - far ||
      (right.end ?? Infinity) - (left.end ?? Infinity) ||
      right.start - left.start ||
      right.step.position - left.step.position,
  );
}
