import { plainTextOf } from "../turn/pause";
import { dataOf, outputOf, replyOfStep, wordsOfCall } from "../turn/reply";
import { holdsEarlierReply, lacksReply } from "./earlier-reply";
import { hiddenFailureIn } from "./failure";
import { callsByVoice, saysOfItself, type Invocation } from "./invocation";
import { lastActOf, type LastAct } from "./last-act";
import { bodyAt, firstOf, MAX_READS, wrappersOf, type ReadPayload } from "./read-bodies";
import { relayedReplyOf } from "./relayed";
import type { TreeNode } from "./tree";

/** Whether the run itself reported a fact, or it is only what a call shows and the user may never have seen. */
export const ORIGINS = ["run", "model_call", "tool_call"] as const;

export type AnswerOrigin = (typeof ORIGINS)[number];

export interface Answer {
  text: string;
  from: AnswerOrigin;
  /** A guardrail that threw on it may have gone unreported. */
  isGuarded?: true;
}

interface Words {
  node: TreeNode;
  text: string;
  isFinal: boolean;
}

/** The main agent's last call that has words. An agent that only announced a tool has left the reply to another. */
async function lastWordsOf(invocation: Invocation, read: ReadPayload): Promise<Words | null> {
  const calls = callsByVoice(invocation).filter(({ node }) => !node.step.failed && node.end !== null);
  const announced = new Map<number, Words>();
  let reads = 0;
  for (const { node, distance } of calls) {
    if (announced.has(distance)) continue;
    if (reads++ === MAX_READS) break;
    const words = wordsOfCall(await bodyAt(node, read));
    if (words?.isFinal) return { node, ...words };
    if (lacksReply(node)) break;
    if (words !== null) announced.set(distance, { node, ...words });
  }
  return [...announced.values()][0] ?? null;
}

/** Undefined where the step gives nothing readable. An output that its client cut short has lost its end. */
async function returnedBy(node: TreeNode | null, read: ReadPayload): Promise<Answer | null | undefined> {
  if (node === null || node.step.kind === "model" || saysOfItself(node, "truncated")) return undefined;
  if (await holdsEarlierReply(node, read)) return undefined;
  const reply = replyOfStep(await bodyAt(node, read));
  const text = reply === null ? ((await relayedReplyOf(node, read)) ?? undefined) : reply.text;
  return typeof text === "string" ? { text, from: "run" } : text;
}

/** The turn or the agent failed and the run went on, so an error handler of the program's own gave its result. */
function wasOverruled({ parent }: TreeNode): boolean {
  while (parent !== null && parent.step.kind !== "agent" && !parent.step.failed) parent = parent.parent;
  return parent?.step.failed === true;
}

/** A workflow returns its last agent's reply, or the result of the tool that this agent stopped on. */
export async function resultOfWorkflow(
  { main, call, tools, isPaused, isGuarded }: LastAct,
  read: ReadPayload,
): Promise<Answer | null> {
  if (call === null || call.step.failed || isPaused || wasOverruled(call) || hiddenFailureIn(main) !== undefined)
    return null;
  const [tool, ...others] = tools;
  const guarded = isGuarded && { isGuarded };
  if (tool === undefined) {
    const words = wordsOfCall(await bodyAt(call, read));
    return words?.isFinal ? { text: words.text, from: "model_call", ...guarded } : null;
  }
  const result = others.length > 0 || tool.step.failed ? undefined : outputOf(await bodyAt(tool, read));
  return result === undefined || result === "" ? null : { text: plainTextOf(result), from: "tool_call", ...guarded };
}

/** A doubt over whether an invocation came to its end is one over whether its last words reached anyone. */
function isUnfinished({ doubt }: LastAct): boolean {
  return doubt !== null && doubt !== "caller";
}

/** The model's last words in an invocation that has no answer, since its client did not report how it came out. */
export async function draftOf(invocation: Invocation, read: ReadPayload): Promise<string | null> {
  const act = await lastActOf(invocation, read);
  if (!isUnfinished(act) || act.call === null || hiddenFailureIn(act.main) !== undefined) return null;
  return wordsOfCall(await bodyAt(act.call, read))?.text ?? null;
}

/** What an invocation returned. Only where its root gives nothing readable, what its main agent last said. */
export async function runAnswerOf(invocation: Invocation, read: ReadPayload): Promise<Answer | null> {
  const { root, nodes } = invocation;
  const calls = callsByVoice(invocation);
  const goesOn = root !== null && isOutlived(invocation);
  const act = await lastActOf(invocation, read);
  if (isUnfinished(act) || (act.habits.hasWorkflows && act.doubt === null)) {
    const own = act.scope === null || act.scope === root || goesOn ? undefined : await returnedBy(root, read);
    if (own !== undefined) return own;
    return isUnfinished(act) ? null : resultOfWorkflow(act, read);
  }
  const isBlocked = nodes.some((node) => saysOfItself(node, "hides_failure")) && hiddenFailureIn(nodes) !== undefined;
  if (isBlocked && root !== null && saysOfItself(root, "hides_failure")) return null;
  const returned = goesOn ? undefined : await returnedBy(root, read);
  if (returned !== undefined) return returned;
  // What the agent said before a guardrail stopped it reached nobody.
  if (isBlocked) return null;

  // Under a web framework's span, the agent's own output is still a better witness than its model's.
  const last = goesOn ? await lastWordsOf({ root, nodes: nodes.filter(isAfter(root)) }, read) : null;
  const spoken = last ?? (await lastWordsOf(invocation, read));
  const speaker = spoken?.node ?? calls[0]?.node;
  const around = speaker ? wrappersOf(speaker) : nodes.filter(({ step }) => step.kind === "agent");
  const agent = await firstOf(around, async (node) =>
    (outputOf(await bodyAt(node, read)) ?? (await relayedReplyOf(node, read))) === null ? null : node,
  );
  const byAgent = await returnedBy(agent ?? (spoken === null ? root : null), read);
  if (byAgent !== undefined) return byAgent;
  // An agent with a typed result ends by calling a tool, and what it returns is data.
  const data = agent?.step.kind === "agent" && !spoken?.isFinal ? dataOf(await bodyAt(agent, read)) : null;
  if (data !== null) return { text: data, from: "run" };
  return spoken && { text: spoken.text, from: spoken.node === root ? "run" : "model_call" };
}

/** A program may go on after an agent that it called has returned. */
export function isOutlived({ root, nodes }: Invocation): boolean {
  return root?.parent === null && !saysOfItself(root, "root") && nodes.some(isAfter(root));
}

function isAfter(root: TreeNode): (node: TreeNode) => boolean {
  return (node) => node.parent === null && node !== root && node.start >= (root.end ?? Infinity);
}
