// A run's answer is the likeliest reading of its output. A customer is shown it only if nothing else there could be it.
import { asObject, type Json, type JsonObject } from "../../json/value";
import { hasThoughts, recordIn, withoutThoughts } from "../turn/own-words";
import { replyOfStep, wordsOfCall } from "../turn/reply";
import { changesIn, hasRival, isVagueKey, keysHolding, mayReplace, stateIn } from "../turn/rivals";
import { parsed } from "../turn/state";
import { mayBeInnerTalk, type NodeWrite } from "./inner-talk";
import type { Invocation } from "./invocation";
import { bodyAt, firstOf, MAX_READS, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

type State = Readonly<JsonObject>;

/** A task of the functional API returns a value to its caller, and changes no state. */
function isNode({ step }: TreeNode): boolean {
  return step.round !== null && !step.isTask;
}

/** What a graph's last nodes changed, in order. A key that the graph does not return reaches nobody. */
async function writesOf(graph: TreeNode, state: State, read: ReadPayload): Promise<NodeWrite[]> {
  const nodes = graph.children
    .filter(isNode)
    .map((node) => ({ node, round: node.step.round ?? 0 }))
    .filter(({ node }) => !node.step.failed && node.step.name !== "__start__")
    .sort((left, right) => left.round - right.round);
  const writes: NodeWrite[] = [];
  for (const { node, round } of nodes.slice(-MAX_READS)) {
    const changes = Object.entries(changesIn(await bodyAt(node, read))).filter(([key]) => key in state);
    writes.push({ node, round, changes: Object.fromEntries(changes) });
  }
  return writes;
}

/** A program may trim what a model said, or sign it. */
async function isModelsOwn(reply: string, nodes: readonly TreeNode[], read: ReadPayload): Promise<boolean> {
  const calls = nodes.filter(({ step }) => step.kind === "model").reverse();
  const says = async (call: TreeNode): Promise<true | null> => {
    const said = wordsOfCall(await bodyAt(call, read))?.text.trim() ?? "";
    return said.includes(reply) || (2 * said.length > reply.length && reply.startsWith(said)) || null;
  };
  return (await firstOf(calls, says)) !== null;
}

function mayBeReplaced(reply: string, state: State, writes: readonly NodeWrite[]): boolean {
  const writer = writes.findLast(({ changes }) => keysHolding(changes, reply).length > 0);
  const before = writes.filter(({ round }) => writer !== undefined && round < writer.round);
  const since = writes.filter((write) => write !== writer && !before.includes(write));
  // What stood where the reply now stands was itself replaced.
  const keys = new Set(keysHolding(state, reply));
  const kept = since.map(({ changes }) => Object.entries(changes).filter(([key]) => !keys.has(key)));
  if (kept.some((changes) => mayReplace(Object.fromEntries(changes), reply))) return true;
  if (writer === undefined) return hasRival(state, reply);
  return hasRival(writer.changes, reply) || mayBeInnerTalk(state, before, writer, reply);
}

/** A function may return its graph's state, and a graph its subgraph's, so each graph that has it there is asked. */
async function isInDoubt(reply: string, returned: State, { nodes }: Invocation, read: ReadPayload): Promise<boolean> {
  const keys = new Set(keysHolding(returned, reply));
  if (keys.size === 0) return false;
  let isFromGraph = false;
  const graphs = nodes.filter(({ children }) => children.some(isNode));
  for (const graph of new Set([...graphs.slice(0, 1), ...graphs.slice(-MAX_READS)])) {
    const state = stateIn(await bodyAt(graph, read));
    if (!keysHolding(state, reply).some((key) => keys.has(key))) continue;
    if (mayBeReplaced(reply, state, await writesOf(graph, state, read))) return true;
    isFromGraph = true;
  }
  if (!isFromGraph) return hasRival(returned, reply);
  return [...keys].every(isVagueKey) && !(await isModelsOwn(reply, nodes, read));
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
