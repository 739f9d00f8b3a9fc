import { createContext, use } from "react";
import type { Outline } from "@/lib/outline/tree/outline";
import { labelOf, wasCancelled, type Step } from "@/lib/outline/tree/step";
import { isUntimed, type Tree, type TreeNode } from "@/lib/outline/tree/tree";
import type { RunDetail } from "@/lib/reader/run-view";
import type { RunSource } from "./data/source";
import type { Address, SetAddress } from "./data/use-address";
import type { Related } from "./data/use-related";

/** What every pane draws from, so that one selection and one moment drive them all. */
export interface Scene {
  source: RunSource;
  run: RunDetail;
  related: Related;
  outline: Outline;
  /** The whole run so far. */
  whole: Tree;
  /** The run as it stood at `moment`. */
  tree: Tree;
  /** Where the player stands. Null is the end, or now. */
  moment: number | null;
  /** The run's clock is going. */
  ticking: boolean;
  chosen: TreeNode | null;
  /** Null chooses the run itself. */
  choose: (id: string | null) => void;
  address: Address;
  setAddress: SetAddress;
}

export const SceneContext = createContext<Scene | null>(null);

export function useScene(): Scene {
  const scene = use(SceneContext);
  if (scene === null) throw new Error("This component belongs inside RunExplorer.");
  return scene;
}

/** Where the steps that have not ended reach to. A stalled run's clock stops at its last event. */
export function presentOf({ moment, whole }: Scene, now: number | null): number {
  return moment ?? Math.max(whole.end, now ?? -Infinity);
}

/** Many sources send a step only when it ends, so until the feed is done a parent is late and not missing. */
export function nameOf(step: Step, { outline }: Scene): string {
  return step.kind === "missing" && outline.outcome === null ? "Parent still to come" : labelOf(step);
}

export type StepState = "running" | "unfinished" | "waiting" | "failed" | "cancelled" | "ended";

export function stateOf({ step, end }: TreeNode, { moment, ticking }: Pick<Scene, "moment" | "ticking">): StepState {
  if (end === null) return ticking || moment !== null ? "running" : "unfinished";
  if (step.waiting) return "waiting";
  return wasCancelled(step) ? "cancelled" : step.failed ? "failed" : "ended";
}

/** Null where the step's start is not known, as for an instant. */
export function lengthOf(node: TreeNode, present: number): number | null {
  return isUntimed(node) ? null : Math.max(0, (node.end ?? present) - node.start);
}
