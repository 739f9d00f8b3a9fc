// Finds what only an ended run's tree can tell, in the commit that ends or changes the run. Most runs need no tree.
import { statusOf } from "../../index/columns";
import { findLoop } from "../../index/problems/find-loop";
import { readingTraitsOf } from "../../index/traits";
import { clip } from "../../outline/clip";
import { habitsOf } from "../../outline/clients";
import { leadOf } from "../../outline/graph-stop";
import { blankAnswerIn, stopAmongToolsIn } from "../../outline/triage/blank-answer";
import { wentOnUnseen } from "../../outline/triage/breakpoint";
import type { TriageVerdict } from "../../outline/triage/triage";
import { causeDoubtIn, NO_PAYLOADS, unreportedIn } from "../../outline/triage/unreported";
import { failureIn } from "../../outline/tree/failure";
import type { ReadPayload } from "../../outline/tree/read-bodies";
import { labelOf } from "../../outline/tree/step";
import type { TreeNode } from "../../outline/tree/tree";
import type { RunDraft } from "../draft/draft";
import { isDamage } from "../../db/pack";
import { excerptTreesOf } from "./excerpt-tree";

const MAX_NAME = 200;

/** A step with no id goes by its place in the whole log, which an excerpt's tree does not know. */
function idOf({ step }: TreeNode): string {
  return step.id.startsWith("#") ? `#${(step.records[0]?.item.n ?? 1) - 1}` : step.id;
}

/** A root with no name to show stands for the run itself, and a subgraph that was given none for the node that ran it. */
function placeOf({ step, parent }: TreeNode): string | null {
  if (step.name === "LangGraph" && typeof parent?.step.round === "number") return placeOf(parent);
  const isRun = parent === null && !step.name && (step.kind === "chain" || step.kind === "agent");
  return isRun ? null : labelOf(step);
}

async function verdictOfFailed(draft: RunDraft): Promise<TriageVerdict> {
  const treeAt = await excerptTreesOf(draft);
  const tree = treeAt("names");
  const { step, errorClass } = failureIn(tree);
  const doubt = causeDoubtIn(tree);
  const shown = step && placeOf(step);
  // The errors' words may lead to another step than their classes and order do, or to none. The run's page goes by them.
  const origin = failureIn(treeAt("bodies")).step;
  const isRun = shown === null && origin?.step.position === step?.step.position;
  const whole = origin === null || isRun ? null : placeOf(origin);
  return {
    failure: { step: shown, stepId: step && idOf(step), errorClass },
    ...(whole !== shown && { wholeFailedStep: whole && clip(whole, MAX_NAME) }),
    ...(doubt !== null && { doubt: { shown: doubt, whole: doubt } }),
  };
}

async function verdictOfCompleted(draft: RunDraft): Promise<TriageVerdict> {
  const { hasBlank, mayBeUnreported, askedLast, client } = draft.summary.triage;
  const { isSession = false } = readingTraitsOf(draft.source, draft.summary);
  const loop = await findLoop(draft.summary.triage, draft, isSession);
  const verdict: TriageVerdict = loop === null ? {} : { loop: { shown: null, whole: loop, at: "" } };
  const stop = leadOf(draft.summary) === "on" ? draft.summary.graph : undefined;
  if (!(stop ?? hasBlank ?? mayBeUnreported ?? askedLast)) return verdict;
  const treeAt = await excerptTreesOf(draft);
  const tree = treeAt("bodies");
  const read: ReadPayload = async ({ n }) => (await draft.eventAt(n - 1))?.payload;
  if (stop && !(await wentOnUnseen(tree, stop, read))) return { isPaused: true };
  const mayHaveStopped = askedLast && !isSession;
  const blank =
    (hasBlank ? await blankAnswerIn(tree, read) : null) ?? (mayHaveStopped ? await stopAmongToolsIn(tree, read) : null);
  if (blank !== null) verdict.blankAnswer = { shown: null, whole: blank.step && idOf(blank.step), at: "" };
  if (isSession) return verdict;

  const { doubt: whole, isPaused } = await unreportedIn(tree, read);
  if (isPaused) return { isPaused };
  const { hidesThrows, skipsToPause } = habitsOf(client);
  const shown =
    (hidesThrows ?? skipsToPause) === undefined ? null : (await unreportedIn(treeAt("names"), NO_PAYLOADS)).doubt;
  return (shown ?? whole) === null ? verdict : { ...verdict, doubt: { shown, whole } };
}

export async function noteVerdict(draft: RunDraft): Promise<void> {
  const { triage } = draft.summary;
  const status = statusOf(draft, false);
  if (triage.verdict !== undefined || (status !== "failed" && status !== "completed")) return;
  triage.verdict = await (status === "failed" ? verdictOfFailed : verdictOfCompleted)(draft).catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    return status === "failed" ? { failure: { step: null, stepId: null, errorClass: null } } : {};
  });
}
