// A node's id is `kind:name`, or `kind/outer:name` for a node of a subgraph, with the id of the node around it escaped.

/** `run` is the run itself, where every walk begins, and `step` a node of a graph or a link of a chain. */
export const NODE_KINDS = ["run", "agent", "step", "tool", "retriever"] as const;

export type NodeKind = (typeof NODE_KINDS)[number];

export interface NodeName {
  kind: NodeKind;
  name: string | null;
  within?: NodeName;
}

export function nodeId(kind: NodeKind, name: string | null, within?: NodeName): string {
  const outer = within
    ? `/${nodeId(within.kind, within.name, within.within).replace(/[%:]/g, encodeURIComponent)}`
    : "";
  return `${kind}${outer}:${name ?? ""}`;
}

export function nodeOfId(id: string): NodeName {
  const [, kind, outer, name] = /^(\w+)(?:\/([^:]*))?:(.*)$/s.exec(id) ?? [];
  return {
    kind: kind as NodeKind,
    name: name || null,
    ...(outer && { within: nodeOfId(outer.replace(/%25|%3A/g, decodeURIComponent)) }),
  };
}

/** The nodes around one, outermost first. */
export function nodesAround({ within }: NodeName): NodeName[] {
  return within === undefined ? [] : [...nodesAround(within), within];
}
