import type { Tree, TreeNode } from "./tree";

export interface Row {
  node: TreeNode;
  /** The row that this one is shown under, which skips folded plumbing. */
  parent: Row | null;
  depth: number;
  /** How many rows stand directly under this one when it is open, and this row's place among its own. */
  children: number;
  place: number;
  open: boolean;
  /** Shown only because something below it matches. */
  context: boolean;
}

export interface RowOptions {
  plumbing: boolean;
  collapsed: ReadonlySet<string>;
  /** A filter. The ancestors of its matches are kept. */
  matches: ((node: TreeNode) => boolean) | null;
  /** A step that is shown even if it is plumbing. */
  chosen: string | null;
}

/** LangGraph's own choice of the next node. Stored runs call it a chain, and evidence is never rewritten. */
export const ROUTERS = new Set<string | null>(["tools_condition", "toolsCondition"]);

/** A root, or a step in which a failure began, is never noise. */
export function isPlumbing({ step, parent, children, own, sums }: TreeNode): boolean {
  if (own.failures === 1 && sums.failures === 1) return false;
  if (parent === null && children.length > 0) return false;
  if (ROUTERS.has(step.name) && (step.kind === "chain" || step.kind === "span")) return true;
  return step.kind === "plumbing" || (step.wrapper && step.kind === "span" && children.length > 0);
}

function withAncestors(nodes: Iterable<TreeNode>): Set<TreeNode> {
  const kept = new Set<TreeNode>();
  for (const from of nodes) {
    for (let node: TreeNode | null = from; node !== null && !kept.has(node); node = node.parent) kept.add(node);
  }
  return kept;
}

export function rowsOf(tree: Tree, { plumbing, collapsed, matches, chosen }: RowOptions): Row[] {
  const found = matches && new Set(tree.nodes.filter(matches));
  const kept = found && withAncestors(found);
  const rows: Row[] = [];
  let tops = 0;

  // The open path from a top to the node at hand, each with the row that its children stand under.
  const path: { node: TreeNode; under: Row | null }[] = [];
  for (const node of tree.nodes) {
    if (kept !== null && !kept.has(node)) continue;
    const at = path.findLastIndex((entry) => entry.node === node.parent);
    if (node.parent !== null && at === -1) continue;
    path.length = at + 1;

    const parent = path[at]?.under ?? null;
    const isMatch = found?.has(node) ?? false;
    if (!plumbing && !isMatch && node.step.id !== chosen && isPlumbing(node)) {
      path.push({ node, under: parent });
      continue;
    }
    const place = parent === null ? ++tops : ++parent.children;
    if (parent?.open === false) continue;

    const depth = parent === null ? 0 : parent.depth + 1;
    const row = {
      node,
      parent,
      depth,
      children: 0,
      place,
      open: !collapsed.has(node.step.id),
      context: found !== null && !isMatch,
    };
    rows.push(row);
    if (node.children.length > 0) path.push({ node, under: row });
  }
  return rows;
}
