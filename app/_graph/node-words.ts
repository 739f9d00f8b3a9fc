import { NODE_KINDS, nodeOfId, nodesAround, type NodeKind, type NodeName } from "@/lib/outline/graph/node-id";

export const UNNAMED_NODES: Record<NodeKind, string> = {
  run: "Run",
  agent: "Agent",
  step: "Step",
  tool: "Tool",
  retriever: "Retrieval",
};

export function placeWords({ kind, name, within }: NodeName): string {
  return `${name ?? UNNAMED_NODES[kind]}${within ? ` in ${placeWords(within)}` : ""}`;
}

/** Text that is no node's id, as someone may type, stays as it is. */
export function nodeWords(id: string): string {
  const node = nodeOfId(id);
  return [...nodesAround(node), node].every(({ kind }) => NODE_KINDS.includes(kind)) ? placeWords(node) : id;
}
