import type { TreeNode } from "@/lib/outline/tree/tree";

type Test = (node: TreeNode) => boolean;

/** By their name in the address. */
export const FILTERS = new Map<string, { label: string; test: Test }>([
  ["errors", { label: "Errors", test: ({ step, end }) => step.failed && end !== null }],
  ["models", { label: "Model calls", test: ({ step }) => step.kind === "model" || step.kind === "embedding" }],
  ["tools", { label: "Tool calls", test: ({ step }) => step.kind === "tool" }],
  ["retrievals", { label: "Retrievals", test: ({ step }) => step.kind === "retriever" }],
  ["agents", { label: "Agents", test: ({ step }) => step.kind === "agent" }],
]);
