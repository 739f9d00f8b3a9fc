// Finds what only an ended run's tree can tell, in the commit that ends or changes the run. Most runs need no tree.
import type { EvidenceEvent } from "../../evidence/event";
import { statusOf } from "../../index/columns";
import { cutTo } from "../../levels/cut";
import type { Level } from "../../levels/level";
import { habitsOf } from "../../outline/clients";
import { leadOf } from "../../outline/graph-stop";
import { blankAnswerIn } from "../../outline/triage/blank-answer";
import { wentOnUnseen } from "../../outline/triage/breakpoint";
import type { TriageVerdict } from "../../outline/triage/triage";
import { causeDoubtIn, NO_PAYLOADS, unreportedIn } from "../../outline/triage/unreported";
import { failureIn } from "../../outline/tree/failure";
import { Outline } from "../../outline/tree/outline";
import type { ReadPayload } from "../../outline/tree/read-bodies";
import { labelOf } from "../../outline/tree/step";
import { treeOf, type Tree, type TreeNode } from "../../outline/tree/tree";
import type { RunDraft } from "../draft/draft";
import { isDamage } from "../../db/pack";
import { readExcerpt } from "../log/read-excerpt";

/** A longer log is read at its two ends, and where its root, its last call and its failed steps stand. */
const REACH = 500;

function rangesOf({ head, summary }: RunDraft): [from: number, to: number][] {
  const events = head.eventsBefore;
  if (events <= 2 * REACH) return [[0, events]];
  const { root, remoteRoots, lastCall, triage } = summary;
  const placed = [root ?? remoteRoots.at(-1), lastCall].flatMap((step) => step?.position ?? []);
  const between = [...new Set([...placed, ...(triage.failedAt ?? [])])]
    .filter((position) => position >= REACH && position < events - REACH)
    .sort((left, right) => left - right);
  return [[0, REACH], ...between.map((at): [number, number] => [at, at + 1]), [events - REACH, events]];
}

async function treeAt(draft: RunDraft, level: Level): Promise<Tree> {
  const outline = new Outline();
  const add = (event: EvidenceEvent, position: number): void =>
    outline.add({ ...cutTo(event, level), n: position + 1 });
  const storedEvents = draft.head.eventsBefore - draft.added.size;
  for (const [from, to] of rangesOf(draft)) {
    if (draft.stored !== null && from < storedEvents) {
      for await (const { event, position } of readExcerpt(draft.tx, draft.stored.key, from, to)) add(event, position);
    }
    for (let position = Math.max(from, storedEvents); position < to; position++) {
      const added = draft.added.get(position);
      if (added !== undefined) add(added.event, position);
    }
  }
  return treeOf(outline);
}

/** A step with no id goes by its place in the whole log, which an excerpt's tree does not know. */
function idOf({ step }: TreeNode): string {
  return step.id.startsWith("#") ? `#${(step.records[0]?.item.n ?? 1) - 1}` : step.id;
}

/** A root with no name to show stands for the run itself. */
function placeOf({ step, parent }: TreeNode): string | null {
  const isRun = parent === null && !step.name && (step.kind === "chain" || step.kind === "agent");
  return isRun ? null : labelOf(step);
}

async function verdictOf(draft: RunDraft, hasFailed: boolean): Promise<TriageVerdict> {
  if (hasFailed) {
    const tree = await treeAt(draft, "names");
    const { step, errorClass } = failureIn(tree);
    const doubt = causeDoubtIn(tree);
    return {
      failure: { step: step && placeOf(step), stepId: step && idOf(step), errorClass },
      ...(doubt !== null && { doubt: { shown: doubt, whole: doubt } }),
    };
  }
  const { hasBlank, mayBeUnreported, askedLast, client } = draft.summary.triage;
  const verdict: TriageVerdict = {};
  const stop = leadOf(draft.summary) === "on" ? draft.summary.graph : undefined;
  if (!(stop ?? hasBlank ?? mayBeUnreported ?? askedLast)) return verdict;
  const tree = await treeAt(draft, "bodies");
  const read: ReadPayload = async ({ n }) => (await draft.eventAt(n - 1))?.payload;
  if (stop && !(await wentOnUnseen(tree, stop, read))) return { isPaused: true };
  const blank = hasBlank ? await blankAnswerIn(tree, read) : null;
  if (blank !== null) verdict.blankAnswer = { shown: null, whole: blank.step && idOf(blank.step), at: "" };
  if (draft.traits.isSession) return verdict;

  const { doubt: whole, isPaused } = await unreportedIn(tree, read);
  if (isPaused) return { isPaused };
  const { hidesThrows, skipsToPause } = habitsOf(client);
  const shown =
    (hidesThrows ?? skipsToPause) === undefined
      ? null
      : (await unreportedIn(await treeAt(draft, "names"), NO_PAYLOADS)).doubt;
  return (shown ?? whole) === null ? verdict : { ...verdict, doubt: { shown, whole } };
}

export async function noteVerdict(draft: RunDraft): Promise<void> {
  const { triage } = draft.summary;
  const status = statusOf(draft, false);
  if (triage.verdict !== undefined || (status !== "failed" && status !== "completed")) return;
  triage.verdict = await verdictOf(draft, status === "failed").catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    return status === "failed" ? { failure: { step: null, stepId: null, errorClass: null } } : {};
  });
}
