import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import { Refusal } from "../errors/refusal";
import { payloadOf } from "../evidence/payload";
import { toDouble, type Json } from "../json/value";
import type { Level } from "../levels/level";
import { mapSides, mergeSides, NO_SIDES, SIDES, sidesOf } from "../outline/compare/sides";
import { windowOf, type TextWindow } from "../outline/text-window";
import { stackOf } from "../outline/tree/body";
import { failureOrigin } from "../outline/tree/failure";
import type { StepRecord } from "../outline/tree/step";
import type { TreeNode } from "../outline/tree/tree";
import { finishReasonsOf } from "../outline/finish-reasons";
import { inOnePiece } from "../site/share-thread";
import { readEventAt } from "../store/log/read-events";
import type { RunName } from "../evidence/run-id";
import { openRun, type OpenedRun } from "./open-run";
import { detailOf } from "./get-run";
import type { RunOutline, StepDetail } from "./step-view";
import { openRows, readTree, stepViewOf, type RunTree } from "./tree";

export const MAX_STEP_TEXT = 200_000;
const MAX_RECORDS = 24;

export interface OutlineRequest {
  level?: Level;
  offset: number;
  limit: number;
  plumbing: boolean;
}

export async function getOutline(viewer: Viewer, name: RunName, request: OutlineRequest): Promise<RunOutline> {
  const opened = await openRun(viewer, name, request.level);
  const { tree, truncated } = await readTree(opened);
  const rows = await inOnePiece(() => openRows(tree, request.plumbing));
  const end = request.offset + request.limit;
  return {
    run: await detailOf(opened),
    steps: rows
      .slice(request.offset, end)
      .map(({ node, depth }) => ({ depth, ...stepViewOf(node, tree, opened.level) })),
    next_offset: end < rows.length ? end : null,
    failure_began_in: opened.row.status === "failed" ? (failureOrigin(tree)?.step.id ?? null) : null,
    truncated,
  };
}

async function payloadOfRecord(runKey: number, { positions }: RunTree, { item }: StepRecord): Promise<Json> {
  const stored = await readEventAt(await database(), runKey, positions.get(item) ?? 0);
  return payloadOf((await stored?.readPayload()) ?? null);
}

async function textsOf(
  runKey: number,
  records: readonly StepRecord[],
  isCall: boolean,
  read: RunTree,
  window: TextWindow,
): Promise<Partial<StepDetail>> {
  let sides = NO_SIDES;
  for (const record of records) {
    const { item, phase } = record;
    const payload = await payloadOfRecord(runKey, read, record);
    sides = mergeSides(sides, sidesOf(payload, phase, isCall ? item.data : undefined), phase);
  }
  let goesOn = false;
  const shown = mapSides(sides, (text) => {
    const piece = windowOf(text, window);
    goesOn ||= piece.goesOn;
    return piece.shown;
  });
  return {
    ...shown,
    clipped: SIDES.some((side) => shown[side] !== sides[side]),
    next_offset: goesOn ? window.offset + window.length : null,
  };
}

/** The stack trace that came with a step's failure. */
export async function stackOfStep(
  { row, level }: OpenedRun,
  read: RunTree,
  { step }: TreeNode,
): Promise<string | null> {
  if (level !== "bodies") return null;
  for (const record of step.records.slice(-MAX_RECORDS).reverse()) {
    const stack = stackOf(await payloadOfRecord(row.key, read, record));
    if (stack !== null) return stack;
  }
  return null;
}

export async function getStep(
  viewer: Viewer,
  name: RunName,
  request: { step: string; level?: Level } & TextWindow,
): Promise<StepDetail> {
  const opened = await openRun(viewer, name, request.level);
  const read = await readTree(opened);
  const node = read.tree.nodes.find(({ step }) => step.id === request.step);
  if (node === undefined)
    throw new Refusal(404, "no_such_step", "This run's outline has no such step. Take a step's id from the outline.");
  return stepDetailOf(opened, read, node, request);
}

export async function stepDetailOf(
  { row, level }: OpenedRun,
  read: RunTree,
  node: TreeNode,
  window: TextWindow = { offset: 0, length: Infinity },
): Promise<StepDetail> {
  const records = node.step.records.slice(-MAX_RECORDS);
  const isCall = node.step.kind === "model";
  return {
    ...stepViewOf(node, read.tree, level),
    level,
    ...(isCall && { finish_reason: records.flatMap(({ item }) => finishReasonsOf(item)).at(-1) ?? null }),
    ...(level === "bodies" && (await textsOf(row.key, records, isCall, read, window))),
    events: records.map(({ part, item }) => ({ part, seq: toDouble(item.seq) })),
  };
}
