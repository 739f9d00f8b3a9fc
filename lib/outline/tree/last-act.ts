// What an invocation did last. One that completed should end on a reply, and where it does not, its client may have
// left a failure or a pause unsaid. Below `bodies`, where no payload can be read, the order of the steps has to tell.
import { asArray, asObject, type Json } from "../../json/value";
import type { Client } from "../../levels/client-names";
import { clientIn, habitsOf, type ClientHabits } from "../clients";
import type { Doubt } from "../doubts";
import { asksOf } from "../turn/asks";
import { dataOf, outputOf, replyOfStep } from "../turn/reply";
import { saysOfItself, type Invocation } from "./invocation";
import { bodyAt, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

export interface LastAct {
  /** The outermost step of a client with known habits. It is the root, unless the program has a span around it. */
  scope: TreeNode | null;
  habits: Partial<ClientHabits>;
  /** The steps that are in no tool and no guardrail's agent. */
  main: TreeNode[];
  /** The model call among them that began last, and the tools that ran for it. */
  call: TreeNode | null;
  tools: TreeNode[];
  /** It waits for the approval of a tool, though its client did not say so. */
  isPaused: boolean;
  doubt: Doubt | null;
  /** A guardrail had the last word, and its client may not say if that threw. */
  isGuarded: boolean;
}

/** Tools whose purpose is to end an agent: those of Google's kit, and Claude Code's for a typed result. */
const CLOSING_TOOLS = new Set<string | null>(["exit_loop", "set_model_response", "finish_task", "StructuredOutput"]);

export function recordsException(payload: Json | undefined): boolean {
  return asArray(asObject(payload).events).some((event) => asObject(event).name === "exception");
}

function gaveResult(body: Json | undefined): boolean {
  const reply = replyOfStep(body);
  return (reply === null ? dataOf(body) : reply.text) !== null;
}

function clientOf({ step }: TreeNode, body?: Json): Client | undefined {
  return step.records.map(({ item }) => clientIn(item, body)).find(Boolean);
}

function mainOf({ nodes }: Invocation, scope: TreeNode | null, { hasWorkflows }: LastAct["habits"]): TreeNode[] {
  const agentsAbove = new Map<TreeNode | null, number>();
  return nodes.filter((node) => {
    const { kind } = node.step;
    const isWorkflow = saysOfItself(node, "hides_failure") || (node === scope && clientOf(node) === undefined);
    const agents = (agentsAbove.get(node.parent) ?? 0) + (hasWorkflows && kind === "agent" && !isWorkflow ? 1 : 0);
    agentsAbove.set(node, kind === "tool" && node.parent !== null ? Infinity : agents);
    return agents <= 1 && node.step.tallied !== null;
  });
}

function lastCallOf(main: readonly TreeNode[]): TreeNode | null {
  const calls = main.filter(({ step }) => step.kind === "model");
  return calls.reduce<TreeNode | null>((last, node) => (last && last.start > node.start ? last : node), null);
}

/** Other clients may ask for a tool only to get typed data, and then the root returns that. */
function leftItOpen(root: TreeNode, body: Json | undefined, { main }: LastAct, after: readonly TreeNode[]): boolean {
  if (body === undefined || after.some(({ step }) => step.round !== null)) return false;
  const isAgent = root.step.kind === "agent";
  if (outputOf(body) === undefined) return isAgent;
  return (isAgent || main.some(({ step }) => step.round !== null)) && replyOfStep(body)?.text === null;
}

/** A guardrail on the input runs beside the model, and may be the slower of the two. */
function lastGuardrailsOf({ habits, main, call }: LastAct): TreeNode[] {
  if (habits.hidesThrows !== "code" || call === null) return [];
  const around = new Set<TreeNode>();
  for (let above = call.parent; above !== null; above = above.parent) around.add(above);
  return main.filter(
    (node) => node.step.kind === "chain" && !around.has(node) && (node.end ?? 0) >= (call.end ?? Infinity),
  );
}

function holdsFailure(guardrail: TreeNode): boolean {
  const within = [guardrail];
  for (const node of within) within.push(...node.children);
  return within.some(({ step }) => step.failed);
}

function throwHiddenIn(act: LastAct, after: readonly TreeNode[]): Doubt | null {
  const { habits, call, tools } = act;
  if (habits.hidesThrows === undefined) return null;
  if (call === null || call.step.failed) return "ending";
  if (habits.hidesThrows === "anything")
    return after.every(({ step }) => step.kind === "plumbing" || CLOSING_TOOLS.has(step.name)) ? null : "ending";

  if (tools.some(({ step }) => step.failed) || after.some(({ step }) => step.kind === "agent")) return "ending";
  return lastGuardrailsOf(act).some(holdsFailure) ? "guardrail" : null;
}

export async function lastActOf(invocation: Invocation, read: ReadPayload): Promise<LastAct> {
  const { root, nodes } = invocation;
  const body = root === null ? undefined : await bodyAt(root, read);
  const scope = nodes.find((node) => clientOf(node, node === root ? body : undefined)) ?? null;
  const habits = habitsOf(scope ? clientOf(scope, scope === root ? body : undefined) : undefined);
  const main = mainOf(invocation, scope, habits);
  const call = lastCallOf(main);
  const after = call === null ? [] : main.filter((node) => node.start > call.start || node.parent === call);
  const tools = after.filter(({ step }) => step.kind === "tool");
  const act: LastAct = { scope, habits, main, call, tools, isPaused: false, doubt: null, isGuarded: false };

  if (root?.step.kind === "tool") return { ...act, doubt: habits.hasWorkflows ? "caller" : null };
  if (root?.step.failed === false && recordsException(body) && !gaveResult(body)) return { ...act, doubt: "exception" };
  const end = call?.step.records.findLast(({ phase }) => phase === "end")?.item;
  if (call && end && call !== root && !call.step.failed && asksOf(end, await bodyAt(call, read)) > tools.length) {
    if (habits.skipsToPause === "surely") return { ...act, isPaused: true };
    if (habits.skipsToPause || (root !== null && leftItOpen(root, body, act, after))) return { ...act, doubt: "pause" };
  }
  return { ...act, doubt: throwHiddenIn(act, after), isGuarded: lastGuardrailsOf(act).length > 0 };
}
