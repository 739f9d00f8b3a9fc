// Some clients give an agent's input or reply not on its own span, but on a step inside it or in a log record.
import { asObject, asString } from "../../json/value";
import { asksOf } from "../turn/asks";
import { inputOfStep, type Input } from "../turn/input";
import { saysOfItself } from "./invocation";
import { bodyAt, firstOf, type ReadPayload } from "./read-bodies";
import { momentOf } from "./step";
import type { TreeNode } from "./tree";

/** The agent and the steps that it took itself, in the order they began. */
function ownStepsOf(agent: TreeNode): TreeNode[] {
  const own = [agent];
  for (const { children } of own) {
    for (const child of children) if (child.step.kind !== "agent" && child.step.kind !== "tool") own.push(child);
  }
  return own.sort((left, right) => left.start - right.start);
}

function relaysOf(agent: TreeNode): TreeNode[] {
  return agent.step.kind === "agent" ? ownStepsOf(agent).filter((node) => saysOfItself(node, "relays")) : [];
}

export function relayedInputOf(agent: TreeNode, read: ReadPayload): Promise<Input | null> {
  return firstOf(relaysOf(agent), async (node) => inputOfStep(await bodyAt(node, read)));
}

/** Without an id, only the last call can be told to have said it, and only if it had begun. */
async function speakerOf(relay: TreeNode, requestId: string | null, read: ReadPayload): Promise<TreeNode | null> {
  const calls = relay.children.filter(({ step }) => step.kind === "model").reverse();
  if (requestId !== null) {
    const idOf = async (call: TreeNode): Promise<unknown> =>
      asObject(asObject(await bodyAt(call, read)).attributes).request_id;
    return firstOf(calls, async (call) => ((await idOf(call)) === requestId ? call : null));
  }
  const saidAt = momentOf(relay.step.records.findLast(({ phase }) => phase === "amendment")?.item.time ?? null);
  return calls[0] !== undefined && calls[0].start <= (saidAt ?? -Infinity) ? calls[0] : null;
}

/** A reply that names a request is only a call's words, which may have announced a tool. */
async function replyIn(relay: TreeNode, read: ReadPayload): Promise<string | null> {
  const { text, request_id: requestId } = asObject(asObject(await bodyAt(relay, read)).reply);
  if (requestId === undefined) return asString(text);
  const call = await speakerOf(relay, asString(requestId), read);
  const end = call?.step.records.findLast(({ phase }) => phase === "end")?.item;
  return end !== undefined && asksOf(end, undefined) === 0 ? asString(text) : null;
}

export function relayedReplyOf(agent: TreeNode, read: ReadPayload): Promise<string | null> {
  return firstOf(relaysOf(agent).reverse(), (node) => replyIn(node, read));
}
