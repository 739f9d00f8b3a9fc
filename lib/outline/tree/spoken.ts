// What may be shown to the person whom an agent served. Unlike an exchange, it never guesses from a step below the
// root: there, the "user" may be a template of the program's own, and the reply a draft that was held back.
import type { EventItem } from "../../feed/items";
import { asObject, asString, type Json } from "../../json/value";
import { textOf } from "../conversation/message";
import { inputOfCall, inputOfStep, type Input } from "../turn/input";
import { replyOfStep, wordsOfCall } from "../turn/reply";
import { isOutlived } from "./answer";
import { isCarriedOver } from "./carried-over";
import { invocationsOf, saysOfItself, type Invocation } from "./invocation";
import { bodyAt, type ReadPayload } from "./read-bodies";
import type { Status } from "../status";
import type { Tree, TreeNode } from "./tree";

export const GAPS = ["not_recorded", "no_reply", "erased"] as const;

export interface Turn {
  role: "user" | "assistant";
  text: string | null;
  /** Why there is no text. */
  missing?: (typeof GAPS)[number];
}

export interface SpokenRun {
  tree: Tree;
  /** Its `run_created` event. */
  opening: EventItem | null;
  status: Status;
  isPaused: boolean;
  read: ReadPayload;
}

const SERVING_KINDS = ["tool", "retriever", "embedding"];
// Open models write their reasoning before the reply, and it quotes the system prompt.
const THOUGHTS = /^\s*<(think|thinking)>.*?(?:<\/\1>\s*|$)/s;

type Ending = "replied" | "failed" | "open";

function turnOf(role: Turn["role"], text: string | null | undefined): Turn {
  return text ? { role, text } : { role, text: null, missing: "not_recorded" };
}

/** Only the last message is surely new: one before it may be history that was never answered, or retrieved context. */
function userTurnsOf(input: Input | null): Turn[] {
  const text = textOf(input?.messages.slice(-1) ?? []);
  return input?.resumes && input.messages.length === 0 ? [] : [turnOf("user", text)];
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

async function inputOf(root: TreeNode | null, read: ReadPayload): Promise<Input | null> {
  if (root === null) return null;
  const body = await bodyAt(root, read);
  return root.step.kind === "model" ? inputOfCall(body) : inputOfStep(body);
}

async function replyOf(invocation: Invocation, root: TreeNode | null, read: ReadPayload): Promise<string | null> {
  if (root === null || saysOfItself(root, "truncated") || isOutlived(invocation)) return null;
  const body = await bodyAt(root, read);
  if (root.step.kind !== "model") return replyOfStep(body)?.text ?? null;
  const words = wordsOfCall(body);
  return words?.isFinal ? words.text : null;
}

/** The part of a reply that this run said to its user. */
async function saidOf(reply: string | null, { root, nodes }: Invocation, read: ReadPayload): Promise<string | null> {
  if (reply === null) return null;
  if (root !== null && root.step.kind !== "model" && (await isCarriedOver(reply, root, nodes, read))) return null;
  return reply.replace(THOUGHTS, "");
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
export async function turnsOf(run: SpokenRun, most: number): Promise<Turn[]> {
  const { tree, opening, read } = run;
  const rooted = invocationsOf(tree).filter((invocation) => rootOf(invocation, run) !== null);
  const invocations = rooted.length === 0 ? [{ root: null, nodes: [] }] : rooted.slice(-most);
  const prompt = asString(asObject(opening?.data.spec).prompt);
  const given = inputOfStep(prompt ? { input: [{ role: "user", content: prompt }] } : await payloadOf(opening, read));
  const returned = replyOfStep(await payloadOf(tree.ending, read));

  const turns: Turn[] = [];
  for (const [index, invocation] of invocations.entries()) {
    const { root } = invocation;
    const isLast = index === invocations.length - 1;
    const input = (index === 0 ? given : null) ?? (await inputOf(root, read));
    // Many clients send the root only when it ends.
    if (input !== null || !isLast || !isOpen(run.status)) turns.push(...userTurnsOf(input));

    const ending = isLast ? endingOfRun(run) : endingOf(invocation);
    if (ending === "failed") turns.push({ role: "assistant", text: null, missing: "no_reply" });
    if (ending !== "replied") continue;
    const reply = isLast && returned ? returned.text : await replyOf(invocation, root, read);
    turns.push(turnOf("assistant", await saidOf(reply, invocation, read)));
  }
  return turns;
}

/** A run that is one call of a model or a tool, with no agent around it. */
export function isBareCall(tree: Tree): boolean {
  const kinds = invocationsOf(tree).map(({ root }) => root?.step.kind ?? "");
  return kinds.length > 0 && kinds.every((kind) => kind === "model" || SERVING_KINDS.includes(kind));
}
