import type { Tree, TreeNode } from "./tree";

function endOf(node: TreeNode): number {
  return node.end ?? Infinity;
}

function causeWithin(node: TreeNode): TreeNode | undefined {
  const { error } = node.step;
  // Errors are hidden below `bodies`, and there any failed child will do.
  const passedUp = node.children.filter(
    ({ step }) => step.failed && (error === null || step.error === null || error.includes(step.error)),
  );
  return passedUp.sort((left, right) => endOf(left) - endOf(right)).at(-1);
}

/**
 * The step where a failed run's failure began: the first that the run did not get over. A failure is got over when
 * a model or tool call begins after it and succeeds.
 */
export function failureOrigin({ nodes }: Tree): TreeNode | null {
  let lastSuccess: TreeNode | undefined;
  for (const node of nodes) {
    const isCall = node.step.kind === "model" || node.step.kind === "tool";
    if (isCall && !node.step.failed && node.end !== null && node.start >= (lastSuccess?.start ?? -Infinity))
      lastSuccess = node;
  }

  const failed = nodes.filter(({ step }) => step.failed).sort((left, right) => endOf(left) - endOf(right));
  let origin = failed.find((node) => endOf(node) > (lastSuccess?.start ?? -Infinity)) ?? failed.at(-1);
  for (let inner = origin; inner !== undefined; inner = causeWithin(inner)) origin = inner;
  return origin ?? null;
}
