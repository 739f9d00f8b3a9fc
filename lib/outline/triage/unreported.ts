// What a run's client left unsaid of how it came out.
import { asObject, type Json } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import { clientIn, habitsOf } from "../clients";
import type { Doubt } from "../doubts";
import { invocationsOf, saysOfItself } from "../tree/invocation";
import { lastActOf, recordsException } from "../tree/last-act";
import type { ReadPayload } from "../tree/read-bodies";
import type { Tree } from "../tree/tree";

export const NO_PAYLOADS: ReadPayload = async () => undefined;

/** Whether an event gives a reason to look at the run's last act, whatever its last model call said. */
export function castsDoubt(event: ShownEvent, payload: Json | undefined): boolean {
  const { hidesThrows, hasWorkflows } = habitsOf(clientIn(event, payload));
  if (hidesThrows !== undefined || hasWorkflows) return true;
  return asObject(event.data.runglass).root === true && recordsException(payload);
}

/** For a run that completed. A span of the program's own around its agent says truly how it ended. */
export async function unreportedIn(tree: Tree, read: ReadPayload): Promise<{ doubt: Doubt | null; isPaused: boolean }> {
  const last = invocationsOf(tree).at(-1) ?? { root: null, nodes: [] };
  // Below `bodies` a step does not say that it is a root.
  const root = last.root ?? last.nodes.find(({ parent }) => parent === null) ?? null;
  const { scope, doubt, isPaused } = await lastActOf({ ...last, root }, read);
  const isOfRun = scope === null || scope === root || doubt === "exception";
  return { doubt: isOfRun ? doubt : null, isPaused: isOfRun && isPaused };
}

/** For a run that failed. */
export function causeDoubtIn({ nodes }: Tree): Doubt | null {
  const isInDoubt = nodes.some(
    (node) =>
      node.step.failed && (node.parent?.step.kind ?? "missing") === "missing" && saysOfItself(node, "may_be_stopped"),
  );
  return isInDoubt ? "cause" : null;
}
