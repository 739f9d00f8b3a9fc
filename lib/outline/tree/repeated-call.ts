import { hasCounts } from "../step-event";
import type { TreeNode } from "./tree";

/** An agent or a tool between two calls makes them two. Any other step does not. */
function holdsCall({ step, children }: TreeNode): boolean {
  const within = [...children];
  for (const node of within) {
    if (node.step.kind === step.kind) return true;
    if (node.step.kind !== "agent" && node.step.kind !== "tool") for (const child of node.children) within.push(child);
  }
  return false;
}

/** Where no counts show, as at `names`, only the nesting tells that a call wraps another. */
function onlyWraps(node: TreeNode): boolean {
  const { step } = node;
  if (step.tallied?.usageBelow) return true;
  const usage = step.tallied?.usage ?? null;
  return (!hasCounts(usage) || usage?.isRepeat === true) && holdsCall(node);
}

/** Two libraries may each report one model call, the one around the other. The report that has the counts stands. */
export function isRepeatedCall(node: TreeNode): boolean {
  const { step, parent } = node;
  if (step.kind !== "model" && step.kind !== "embedding") return false;
  if (onlyWraps(node)) return true;
  const isUncounted = step.tallied?.usage === null || step.tallied?.usage.isRepeat === true;
  return isUncounted && parent?.step.kind === step.kind && !onlyWraps(parent);
}
