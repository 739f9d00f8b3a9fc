// A graph with a checkpointer returns its whole state. Where a run writes no reply, that state still holds the last one,
// which may have been given to someone else.
import { asObject, isObject, type Json } from "../../json/value";
import { textOf } from "../conversation/message";
import { isApproval } from "../turn/approval";
import { inputOfStep } from "../turn/input";
import { outputOf, replyOfStep, wordsOfCall } from "../turn/reply";
import { parsed } from "../turn/state";
import { bodyAt, firstOf, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

function wasGiven(body: Json | undefined, reply: string): boolean {
  const { input } = asObject(body);
  // A list may be a record of the whole run, and "Hello" may be answered with "Hello".
  if (input === undefined || !isObject(parsed(input)) || textOf(inputOfStep(body)?.messages ?? []) === reply)
    return false;
  return replyOfStep({ output: input })?.text === reply;
}

/** A step that returns all of the state that it was given only passes a reply on. */
async function wrote(node: TreeNode, reply: string, read: ReadPayload): Promise<boolean> {
  const body = await bodyAt(node, read);
  if (node.step.kind === "model") return wordsOfCall(body)?.text === reply;
  const given = asObject(parsed(asObject(body).input ?? null));
  const returned = asObject(parsed(outputOf(body) ?? null));
  return replyOfStep(body)?.text === reply && Object.keys(given).some((key) => !(key in returned));
}

/** Whether the reply in a root's output was there before the run began. `nodes` are the steps of its invocation. */
export async function isCarriedOver(
  reply: string,
  root: TreeNode,
  nodes: readonly TreeNode[],
  read: ReadPayload,
): Promise<boolean> {
  const body = await bodyAt(root, read);
  const steps = nodes.filter(({ parent }) => parent === root);
  // A reply that was drafted before a pause is given only now, unless nothing was left to do.
  if (inputOfStep(body)?.resumes) return steps.length === 0 && isObject(parsed(outputOf(body) ?? null));

  // LangGraph's `__start__` is given the run's input, and only the next step the saved state.
  const first = [root, ...steps.filter(({ step }) => step.name !== "__start__").slice(0, 1)];
  if ((await firstOf(first, async (node) => wasGiven(await bodyAt(node, read), reply) || null)) === null) return false;
  const writers = nodes.filter(({ parent, step }) => parent === root || step.kind === "model").toReversed();
  return (await firstOf(writers, async (node) => (await wrote(node, reply, read)) || null)) === null;
}

/** The node that ran first, and those that did in the subgraphs that it is. */
function firstNodesOf({ children }: TreeNode): TreeNode[] {
  const node = children.find(({ step }) => step.round !== null && step.name !== "__start__");
  return node === undefined ? [] : [node, ...[node, ...node.children].flatMap(firstNodesOf)];
}

/** A draft that was turned down stays in the state. So one from before a pause is a reply only after a plain yes. */
export async function keepsUnapprovedDraft(graph: TreeNode, read: ReadPayload): Promise<boolean> {
  const body = await bodyAt(graph, read);
  const decision = inputOfStep(body)?.decision;
  const reply = decision === undefined || isApproval(decision) ? null : replyOfStep(body)?.text;
  if (!reply) return false;
  const isGiven = async (node: TreeNode): Promise<true | null> => wasGiven(await bodyAt(node, read), reply) || null;
  return (await firstOf(firstNodesOf(graph), isGiven)) !== null;
}
