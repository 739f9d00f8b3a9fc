// A run's tree, built on the server by the same rules as the page's, for those who cannot follow a feed.
import { database } from "../db/client";
import type { EventItem } from "../feed/items";
import { reaches, type Level } from "../levels/level";
import { cutTo } from "../levels/cut";
import { Outline } from "../outline/tree/outline";
import { rowsOf, type Row } from "../outline/tree/rows";
import { labelOf, wasCancelled } from "../outline/tree/step";
import { costsByPosition } from "../outline/tree/sums";
import { isUntimed, treeOf, type Tree, type TreeNode } from "../outline/tree/tree";
import { inOnePiece, shareThread } from "../site/share-thread";
import { readEvents } from "../store/log/read-events";
import type { OpenedRun } from "./open-run";
import { costsFrom } from "./step-costs";
import type { StepView } from "./step-view";
import { verifyParts } from "../store/verify/verify-part";
import { doesNotVerify } from "./problems";

const MAX_EVENTS = 50_000;

export interface RunTree {
  tree: Tree;
  /** Where each of the steps' events stands in the run. */
  positions: Map<EventItem, number>;
  /** The run has more events than were read. */
  truncated: boolean;
}

/** Refuses a run that has a sealed part which does not verify. */
export async function verifyRun({ row, parts, level }: OpenedRun): Promise<void> {
  const failure = await verifyParts(row, 1, parts.findLast(({ evidence }) => evidence !== "open")?.number ?? 0);
  if (failure !== null) throw doesNotVerify(row, failure.part, failure.problems, level);
}

export async function readTree(run: OpenedRun): Promise<RunTree> {
  await verifyRun(run);
  const { row, level } = run;
  const outline = new Outline();
  const positions = new Map<EventItem, number>();
  let truncated = false;
  for await (const { event, part, position } of readEvents(await database(), row)) {
    if ((truncated = position >= MAX_EVENTS)) break;
    const item = { ...cutTo(event, level), n: position + 1 };
    outline.add(item, part);
    positions.set(item, position);
  }
  const costs = reaches(level, "usage") ? costsByPosition(await costsFrom(row.key, 0)) : undefined;
  await shareThread();
  const tree = await inOnePiece(() => treeOf(outline, costs));
  return { tree, positions, truncated };
}

export function openRows(tree: Tree, plumbing: boolean): Row[] {
  return rowsOf(tree, { plumbing, collapsed: new Set(), matches: null, chosen: null });
}

function statusOf({ step, end }: TreeNode): StepView["status"] {
  if (wasCancelled(step)) return "cancelled";
  return step.failed ? "failed" : step.waiting ? "waiting" : end === null ? "unfinished" : "completed";
}

/** The tree holds only what the level shows. This leaves out the keys that the level could never fill. */
export function stepViewOf(node: TreeNode, tree: Tree, level: Level): Omit<StepView, "depth"> {
  const { step, start, end, sums } = node;
  return {
    id: step.id,
    kind: step.kind,
    name: labelOf(step),
    status: statusOf(node),
    start_ms: Math.round(start - tree.start),
    duration_ms: end === null || isUntimed(node) ? null : Math.round(end - start),
    ...(reaches(level, "usage") && { input_tokens: sums.input, output_tokens: sums.output, cost_usd: sums.cost }),
    ...(reaches(level, "bodies") && { error: step.error }),
  };
}
