// A run's answer is the likeliest reading of its output. A customer is shown it only if nothing else there could be it.
import { asObject, type Json, type JsonObject } from "../../json/value";
import { textOf } from "../conversation/message";
import { hasThoughts, recordIn, withoutThoughts } from "../turn/own-words";
import { replyOfStep, wordsOfCall } from "../turn/reply";
import { changesIn, hasRival, isVagueKey, keysHolding, mayReplace, stateIn, wordsUnder } from "../turn/rivals";
import { conversationIn, parsed } from "../turn/state";
import type { Invocation } from "./invocation";
import { bodyAt, firstOf, MAX_READS, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

type State = Readonly<JsonObject>;

interface Write {
  name: string | null;
  round: number;
  changes: State;
}

/** A task of the functional API returns a value to its caller, and changes no state. */
function isNode({ step }: TreeNode): boolean {
  return step.round !== null && !step.isTask;
}

/** What a graph's last nodes changed, in order. A key that the graph does not return reaches nobody. */
async function writesOf(graph: TreeNode, state: State, read: ReadPayload): Promise<Write[]> {
  const nodes = graph.children
    .filter(isNode)
    .map((node) => ({ node, name: node.step.name, round: node.step.round ?? 0 }))
    .filter(({ node, name }) => !node.step.failed && name !== "__start__")
    .sort((left, right) => left.round - right.round);
  const writes: Write[] = [];
  for (const { node, name, round } of nodes.slice(-MAX_READS)) {
    const changes = Object.entries(changesIn(await bodyAt(node, read))).filter(([key]) => key in state);
    writes.push({ name, round, changes: Object.fromEntries(changes) });
  }
  return writes;
}

/**
 * Where several nodes put a reply among the messages, the last may be a critic's, a router's or a summariser's. It is
 * the user's if it answers a user's message, or if the node that spoke first says it on getting a tool's result.
 */
function mayBeInnerTalk(state: State, before: readonly Write[], writer: Write, reply: string): boolean {
  if (keysHolding(state, reply).join() !== "messages") return false;
  if (before.every(({ changes }) => (wordsUnder("messages", changes.messages) ?? reply) === reply)) return false;
  const spoken = (conversationIn(state.messages, null) ?? []).filter(({ role }) => role !== "system");
  const previous = spoken.findLast((message) => textOf([message]) !== reply)?.role;
  const first = before.find(({ changes }) =>
    conversationIn(changes.messages, null)?.some(({ role }) => role === "assistant"),
  );
  return previous !== "user" && !(previous === "tool" && first?.name === writer.name);
}

async function isModelsOwn(reply: string, nodes: readonly TreeNode[], read: ReadPayload): Promise<boolean> {
  const calls = nodes.filter(({ step }) => step.kind === "model").reverse();
  const says = async (call: TreeNode): Promise<true | null> =>
    wordsOfCall(await bodyAt(call, read))?.text.includes(reply) || null;
  return (await firstOf(calls, says)) !== null;
}

function mayBeReplaced(reply: string, state: State, writes: readonly Write[]): boolean {
  const writer = writes.findLast(({ changes }) => keysHolding(changes, reply).length > 0);
  const before = writes.filter(({ round }) => writer !== undefined && round < writer.round);
  const since = writes.filter((write) => write !== writer && !before.includes(write));
  // What stood where the reply now stands was itself replaced.
  const keys = keysHolding(state, reply);
  const kept = since.map(({ changes }) => Object.entries(changes).filter(([key]) => !keys.includes(key)));
  if (kept.some((changes) => mayReplace(Object.fromEntries(changes), reply))) return true;
  if (writer === undefined) return hasRival(state, reply);
  return hasRival(writer.changes, reply) || mayBeInnerTalk(state, before, writer, reply);
}

/** A function may return its graph's state, and a graph its subgraph's, so each graph that has it there is asked. */
async function isInDoubt(reply: string, returned: State, { nodes }: Invocation, read: ReadPayload): Promise<boolean> {
  const keys = keysHolding(returned, reply);
  if (keys.length === 0) return false;
  let isFromGraph = false;
  const graphs = nodes.filter(({ children }) => children.some(isNode));
  for (const graph of new Set([...graphs.slice(0, 1), ...graphs.slice(-MAX_READS)])) {
    const state = stateIn(await bodyAt(graph, read));
    if (!keysHolding(state, reply).some((key) => keys.includes(key))) continue;
    if (mayBeReplaced(reply, state, await writesOf(graph, state, read))) return true;
    isFromGraph = true;
  }
  if (!isFromGraph) return hasRival(returned, reply);
  return keys.every(isVagueKey) && !(await isModelsOwn(reply, nodes, read));
}

/** The words of a reply that are for the user, or null if that cannot be told. `body` is the payload that gave it. */
export async function sureReplyOf(
  reply: string,
  body: Json | undefined,
  invocation: Invocation,
  read: ReadPayload,
): Promise<string | null> {
  if (await isInDoubt(reply, stateIn(body), invocation, read)) return null;
  const said = withoutThoughts(reply);
  const record = recordIn(said);
  const fields = asObject(parsed(record));
  const words = record === null ? said : (replyOfStep({ output: fields })?.text ?? null);
  return words === null || hasRival(fields, words) || hasThoughts(words) || recordIn(words) !== null ? null : words;
}
