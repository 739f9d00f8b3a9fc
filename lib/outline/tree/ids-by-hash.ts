import { asObject } from "../../json/value";
import type { Tree, TreeNode } from "./tree";

/** Whoever is below `bodies` names a step whose id is hidden there by its hash. This leads back to the tree's id. */
export function idsByHashIn({ nodes }: Tree): Map<unknown, string> {
  const ids = new Map<unknown, string>();
  for (const { step } of nodes) {
    const { span_id, parent_span_id, runglass } = step.records[0]?.item.data ?? {};
    const { span_hash, parent_hash } = asObject(runglass);
    if (span_hash !== undefined && typeof span_id === "string") ids.set(span_hash, span_id);
    if (parent_hash !== undefined && typeof parent_span_id === "string") ids.set(parent_hash, parent_span_id);
  }
  return ids;
}

/** By its id, or by the hash that an address or a link from a lower level has for it. */
export function nodeNamed(tree: Tree, name: string): TreeNode | null {
  const find = (id?: string): TreeNode | undefined => tree.nodes.find(({ step }) => step.id === id);
  return find(name) ?? find(idsByHashIn(tree).get(name)) ?? null;
}
