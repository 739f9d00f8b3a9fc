// A graph that stops at a static breakpoint can return its draft just as a finished one returns its reply. A run's
// summary judges its last round alone: not a graph before the last, or one whose nodes have not come.
import { asObject } from "../../json/value";
import { isGraphRoot } from "../turn/graph-place";
import type { Invocation } from "./invocation";
import { bodyAt, type ReadPayload } from "./read-bodies";

export async function isUnjudgedGraph(
  { root, nodes }: Invocation,
  { isLast, isSealed }: Record<"isLast" | "isSealed", boolean>,
  read: ReadPayload,
): Promise<boolean> {
  if (root === null) return false;
  const metadata = asObject(asObject(await bodyAt(root, read)).metadata);
  if (metadata.thread_id === undefined) return false;
  if (nodes.some(({ step }) => step.round !== null)) return !isLast;
  const mayGainNodes = !isSealed && root.step.kind === "chain" && root.children.length === 0;
  return mayGainNodes || isGraphRoot(root.step.name, metadata);
}
