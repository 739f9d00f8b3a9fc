import { hasCounts } from "../step-event";
import type { TreeNode } from "./tree";

/** Where no counts show, as at `names`, only the nesting tells that a call wraps another. */
function onlyWraps({ step, children }: TreeNode): boolean {
  if (step.tallied?.usageBelow) return true;
  return !hasCounts(step.tallied?.usage ?? null) && children.some((child) => child.step.kind === step.kind);
}

/** Two libraries may each report one model call, the one around the other. The report that has the counts stands. */
export function isRepeatedCall(node: TreeNode): boolean {
  const { step, parent } = node;
  if (step.kind !== "model" && step.kind !== "embedding") return false;
  if (onlyWraps(node)) return true;
  return step.tallied?.usage === null && parent?.step.kind === step.kind && !onlyWraps(parent);
}
