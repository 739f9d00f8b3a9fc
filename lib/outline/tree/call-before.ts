import type { Tree, TreeNode } from "./tree";

function agentOf({ parent }: TreeNode): TreeNode | null {
  let above = parent;
  while (above !== null && above.step.kind !== "agent" && above.step.kind !== "tool") above = above.parent;
  return above;
}

/** The latest earlier call that answered, by the same agent from a step of the same name. */
export function callBefore({ nodes }: Tree, call: TreeNode): TreeNode | undefined {
  const agent = agentOf(call)?.step.id;
  const isEarlier = ({ step, start }: TreeNode): boolean =>
    start < call.start || (start === call.start && step.position < call.step.position);
  return nodes
    .filter(({ step, parent }) => step.kind === "model" && !step.failed && parent?.step.name === call.parent?.step.name)
    .filter(isEarlier)
    .sort((left, right) => left.start - right.start || left.step.position - right.step.position)
    .findLast((node) => agentOf(node)?.step.id === agent);
}
