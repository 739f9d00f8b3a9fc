// What may be shown to the person whom an agent served. Unlike an exchange, it never guesses from a step below the
// root: there, the "user" may be a template of the program's own, and the reply a draft that was held back.
import type { EventItem } from "../../feed/items";
import { asObject, asString, type Json } from "../../json/value";
import { textOf } from "../conversation/message";
import { inputOfCall, inputOfStep, type Input } from "../turn/input";
import { isTemplate, withoutThoughts } from "../turn/own-words";
import { replyOfStep, wordsOfCall } from "../turn/reply";
import { replyOfEnding } from "../turn/rivals";
import { isOutlived, resultOfWorkflow } from "./answer";
import { isCarriedOver } from "./carried-over";
import { finalityOf, type Finality } from "./finality";
import { invocationsOf, saysOfItself, type Invocation } from "./invocation";
import { lastActOf, type LastAct } from "./last-act";
import { bodyAt, type ReadPayload } from "./read-bodies";
import { relayedInputOf, relayedReplyOf } from "./relayed";
import { sureReplyOf } from "./sure-reply";
import type { Status } from "../status";
import type { Tree, TreeNode } from "./tree";
import { markOf, SERVING_KINDS, voiceOf, type Voice } from "./voice";

export const GAPS = ["not_recorded", "no_reply", "erased", "may_be_draft", "unclear"] as const;

export interface Turn {
  role: "user" | "assistant";
  text: string | null;
  /** Why there is no text. */
  missing?: (typeof GAPS)[number];
  /** Its graph may have stopped at a breakpoint, with this reply still to be approved. */
  may_be_draft?: true;
}

/** One time that a run was asked. Only its turns may be shown. */
export interface Spoken {
  turns: Turn[];
  /** What was asked and replied, even where that is unclear. It ties turns together, and is never shown. */
  question: string | null;
  reply: string | null;
  /** Marks of the user's messages that came with the question, with no reply between. */
  unanswered: string[];
  voice: Voice;
  resumes: boolean;
  isPaused: boolean;
  /** Its reply may be a draft, or may be one when it comes. */
  isUnsure: boolean;
}

export interface SpokenRun {
  tree: Tree;
  agent: string | null;
  /** Its `run_created` event. */
  opening: EventItem | null;
  status: Status;
  isSealed: boolean;
  isPaused: boolean;
  read: ReadPayload;
}

type Ending = "replied" | "failed" | "open";

function turnOf(role: Turn["role"], text: string | null | undefined): Turn {
  return text ? { role, text } : { role, text: null, missing: "not_recorded" };
}

export function unclearTurnOf(role: Turn["role"]): Turn {
  return { role, text: null, missing: "unclear" };
}

/** A program may end its run well while its graph waits, and give the draft as its own answer. */
function replyTurnOf(text: string | null, finality: Finality): Turn {
  if (!text || finality === "final") return turnOf("assistant", text);
  if (finality === "draft") return { role: "assistant", text: null, missing: "may_be_draft" };
  return { role: "assistant", text, may_be_draft: true };
}

/** Of a message with several texts, nothing says which the program added. */
function userTurnsOf(input: Input | null): Turn[] {
  if (input?.resumes && input.messages.length === 0) return [];
  const texts = input?.messages.at(-1)?.parts.flatMap((part) => (part.type === "text" ? part.text : [])) ?? [];
  const isUnclear = input?.hasRival || texts.length > 1 || texts.some(isTemplate);
  return [isUnclear ? unclearTurnOf("user") : turnOf("user", texts[0])];
}

function isOpen(status: Status): boolean {
  return status === "running" || status === "stalled";
}

/** Null for a step that only stands at the top of the run, and is no witness of what the user said or got. */
function rootOf({ root }: Invocation, { tree, status }: SpokenRun): TreeNode | null {
  if (root === null || SERVING_KINDS.includes(root.step.kind)) return null;
  // It may be a sub-agent whose caller is still to come.
  if (root.parent !== null && isOpen(status)) return null;
  if (root.step.kind !== "model") return root;
  const isAlone = tree.nodes.every((node) => node === root || node.parent !== null || node.step.kind === "missing");
  return isAlone && !isOpen(status) ? root : null;
}

/** A workflow copies its bodies from its first and last model calls, even if those are a guardrail's or a later agent's. */
function isCopy(root: TreeNode, { scope, habits }: LastAct): boolean {
  return root === scope && habits.hasWorkflows === true;
}

async function inputOf(root: TreeNode | null, act: LastAct, read: ReadPayload): Promise<Input | null> {
  if (root === null) return null;
  const body = await bodyAt(root, read);
  if (!isCopy(root, act))
    return root.step.kind === "model" ? inputOfCall(body) : (inputOfStep(body) ?? relayedInputOf(root, read));
  const isTold = asObject(body).input !== undefined && root.children.length === 1;
  const call = isTold ? act.main.find(({ step }) => step.kind === "model") : undefined;
  return call === undefined ? null : inputOfCall(await bodyAt(call, read));
}

async function replyOf(invocation: Invocation, act: LastAct, read: ReadPayload): Promise<string | null> {
  const { root } = invocation;
  if (root === null || saysOfItself(root, "truncated") || isOutlived(invocation)) return null;
  if (isCopy(root, act)) {
    const isTold = root.children.length === 1 && act.doubt === null && act.habits.hidesThrows === undefined;
    const result = isTold ? await resultOfWorkflow(act, read) : null;
    return result?.from === "model_call" ? result.text : null;
  }
  const body = await bodyAt(root, read);
  if (root.step.kind !== "model") {
    const reply = replyOfStep(body);
    return reply === null && act.doubt === null ? relayedReplyOf(root, read) : (reply?.text ?? null);
  }
  const words = wordsOfCall(body);
  return words?.isFinal ? words.text : null;
}

/** The reply, if it is this run that gave it. */
async function saidOf(reply: string | null, { root, nodes }: Invocation, read: ReadPayload): Promise<string | null> {
  if (reply === null) return null;
  if (root !== null && root.step.kind !== "model" && (await isCarriedOver(reply, root, nodes, read))) return null;
  return reply;
}

function endingOfRun({ status, isPaused }: SpokenRun): Ending {
  if (isPaused || isOpen(status) || status === "waiting") return "open";
  return status === "completed" ? "replied" : "failed";
}

function endingOf({ root, nodes }: Invocation): Ending {
  if (root?.step.failed) return "failed";
  return root?.end === null || nodes.some(({ step }) => step.waiting) ? "open" : "replied";
}

async function payloadOf(event: EventItem | null, read: ReadPayload): Promise<Json | undefined> {
  return event === null ? undefined : read(event);
}

/** The user's words and the run's reply, for each time that it was asked. Its events must be cut to `bodies`. */
export async function spokenIn(run: SpokenRun, most: number): Promise<Spoken[]> {
  const { tree, opening, read } = run;
  const all = invocationsOf(tree);
  const rooted = all.filter((invocation) => rootOf(invocation, run) !== null);
  const invocations = rooted.length === 0 ? [{ root: null, nodes: tree.nodes }] : rooted.slice(-most);
  const prompt = asString(asObject(opening?.data.spec).prompt);
  const begun = prompt ? { input: [{ role: "user", content: prompt }] } : await payloadOf(opening, read);
  const closed = await payloadOf(tree.ending, read);
  const given = inputOfStep(begun);

  const spoken: Spoken[] = [];
  for (const [index, invocation] of invocations.entries()) {
    const { root } = invocation;
    const isLast = index === invocations.length - 1;
    const act = await lastActOf(invocation, read);
    const input = (index === 0 ? given : null) ?? (await inputOf(root, act, read));
    // Many clients send the root only when it ends.
    const turns = input !== null || !isLast || !isOpen(run.status) ? userTurnsOf(input) : [];
    const said = (input?.messages ?? []).map((message) => textOf([message]));
    const question = said.at(-1) || null;
    const unanswered = said.slice(0, -1).flatMap((text) => (text === "" ? [] : markOf(text)));
    const body = root === null ? undefined : await bodyAt(root, read);

    const ending = isLast ? endingOfRun(run) : endingOf(invocation);
    if (ending === "failed") turns.push({ role: "assistant", text: null, missing: "no_reply" });
    const finality = asObject(closed).child_waiting ? "draft" : await finalityOf(invocation, run.isSealed, read);
    let reply: string | null = null;
    if (ending === "replied") {
      const returned = isLast ? replyOfEnding(closed, body) : null;
      const whole = await saidOf(returned ? returned.text : await replyOf(invocation, act, read), invocation, read);
      // A tracer's ending may only repeat the reply in its root's state.
      const source = returned && replyOfStep(body)?.text !== whole ? closed : body;
      const sure = whole && (await sureReplyOf(whole, source, invocation, read));
      turns.push(whole && sure === null ? unclearTurnOf("assistant") : replyTurnOf(sure, finality));
      reply = (finality !== "draft" && whole && withoutThoughts(whole)) || null;
    }
    const isUnsure = isLast && isOpen(run.status) ? finality === "unsure" : turns.some((turn) => turn.may_be_draft);

    const asked = { agent: run.agent, input: body ?? begun, output: body ?? closed, question };
    // A root that is no witness of the conversation still says what kind of run this is.
    const voice = await voiceOf(root ?? all[0]?.root ?? null, act, asked, read);
    spoken.push({
      turns,
      question,
      reply,
      unanswered,
      voice,
      resumes: input?.resumes ?? false,
      isPaused: ending === "open",
      isUnsure,
    });
  }
  return spoken;
}
