import type { TreeNode } from "./tree";

/** Two libraries may each report one model call, the one around the other. The report that has the counts stands. */
export function isRepeatedCall({ step, parent }: TreeNode): boolean {
  if (step.kind !== "model") return false;
  if (step.tallied?.usageBelow) return true;
  const outer = parent?.step.kind === "model" ? parent.step.tallied : null;
  return step.tallied?.usage === null && outer?.usageBelow === false;
}
