// A graph that stops at a static breakpoint returns its draft just as a finished one returns its reply. A run's status
// takes the likelier reading of its last round. A customer is shown only what every graph of the turn proves final.
import { asArray, asObject, asString, type Json, type JsonObject } from "../../json/value";
import { isGraphRoot, leadOfEdges, leadOfNode, leadOfRouter, namesNode } from "../turn/graph-place";
import { inputOfStep } from "../turn/input";
import { keepsUnapprovedDraft } from "./carried-over";
import type { Invocation } from "./invocation";
import { bodyAt, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

export type Finality = "final" | "unsure" | "draft";

const isNode = ({ step }: TreeNode): boolean => step.round !== null;

function metadataOf(body: Json | undefined): Readonly<JsonObject> {
  return asObject(asObject(body).metadata);
}

function childrenNamed(parents: readonly TreeNode[], name: RegExp): TreeNode[] {
  return parents.flatMap(({ children }) => children).filter(({ step }) => name.test(step.name ?? ""));
}

/** JavaScript's `createAgent` names itself, and `create_react_agent` is known by the steps around its model call. */
function isPrebuilt(graph: TreeNode, { ls_integration: maker }: Readonly<JsonObject>): boolean {
  if (maker === "langchain_create_agent") return childrenNamed([graph], /^model_request$/).length > 0;
  const agents = childrenNamed([graph], /^agent$/);
  const calls = childrenNamed([...agents, ...childrenNamed(agents, /^call_model$/)], /^RunnableSequence$/);
  return childrenNamed(calls, /^[Pp]rompt$/).length > 0;
}

/** The functional API has one node, which the graph's input itself sets off. */
function isEntrypoint({ step }: TreeNode, body: Json | undefined): boolean {
  return step.name !== "__start__" && asArray(metadataOf(body).langgraph_triggers).includes("__start__");
}

/** `__end__` is proof only in a graph whose edges are known: any other may map it to a node, or have an edge besides. */
async function hasFinished(graph: TreeNode, read: ReadPayload): Promise<boolean> {
  const nodes = graph.children.filter(isNode);
  const round = nodes.reduce((last, { step }) => Math.max(last, step.round ?? last), -Infinity);
  let isProven = true;
  for (const node of nodes.filter(({ step }) => step.round === round)) {
    const body = await bodyAt(node, read);
    const { langgraph_checkpoint_ns: task } = metadataOf(body);
    // The Runglass tracers, which send no metadata, and a subgraph both report a pause themselves.
    if ((asString(task)?.includes("|") ?? true) || isEntrypoint(node, body)) return true;

    const router = node.children.findLast(({ step }) => step.kind === "chain" || step.kind === "plumbing");
    const route = router && leadOfRouter(await bodyAt(router, read));
    if (route === "on" || leadOfNode(body) === "on") return false;
    const saysEnd = route === "end" || node.step.name === "generate_structured_response";
    isProven &&=
      (saysEnd && isPrebuilt(graph, metadataOf(body))) || (leadOfEdges(asObject(body)) === "end" && !namesNode(body));
  }
  return isProven;
}

/** The graphs that the program did not go on with before it replied. */
async function lastCallsAmong(graphs: readonly TreeNode[], read: ReadPayload): Promise<TreeNode[]> {
  const open = new Map<string, TreeNode[]>();
  for (const graph of graphs.toSorted((left, right) => left.start - right.start)) {
    const body = await bodyAt(graph, read);
    const key = JSON.stringify([graph.step.name, metadataOf(body).thread_id]);
    const calls = open.get(key) ?? [];
    if (inputOfStep(body)?.resumes) calls.pop();
    open.set(key, [...calls, graph]);
  }
  return [...open.values()].flat();
}

async function mayLackNodes(root: TreeNode, isSealed: boolean, read: ReadPayload): Promise<boolean> {
  const metadata = metadataOf(await bodyAt(root, read));
  const mayGainNodes = !isSealed && root.step.kind === "chain" && root.children.length === 0;
  return (mayGainNodes && metadata.thread_id !== undefined) || isGraphRoot(root.step.name, metadata);
}

export async function finalityOf({ root, nodes }: Invocation, isSealed: boolean, read: ReadPayload): Promise<Finality> {
  const graphs = nodes.filter(({ children }) => children.some(isNode));
  if (graphs.length === 0) return root !== null && (await mayLackNodes(root, isSealed, read)) ? "unsure" : "final";
  const calls = await lastCallsAmong(graphs, read);
  if (calls.some((graph) => [graph, ...graph.children].some(({ step }) => step.waiting))) return "draft";
  for (const graph of calls) if (await keepsUnapprovedDraft(graph, read)) return "draft";
  for (const graph of calls) if (!(await hasFinished(graph, read))) return "unsure";
  return "final";
}
