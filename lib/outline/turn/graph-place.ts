// LangGraph's callbacks end a graph at a static breakpoint just as they end one that has finished. What tells the two
// apart is whether a node of the last round leads on to another.
import { stringifyJson } from "../../json/stringify";
import { asArray, asFinite, asObject, asString, type Json, type JsonObject } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import { inputOfStep } from "./input";
import { outputOf, replyOfStep } from "./reply";
import { parsed } from "./state";

export type Lead = "on" | "end";

/** Where an event stands in an outermost graph that has a thread. A subgraph reports its pause as an error. */
export interface GraphPlace {
  round: number;
  leads?: Lead;
  /** The graph was set back to a checkpoint that the program chose. */
  isFork?: true;
}

/** The round of a graph that returned what it was given. */
export const BEFORE_NODES = -1;

// A graph also ends on a name that is none of its nodes'.
const END = /^(?:__end__|end|finish)$/i;
const PRINTED_GOTO = /^Command\([^]*\bgoto=\[?(?:'([^']*)'|Send\()/;
const TRIGGER = /^(?:branch:to:|join:|__pregel_push$|__start__$)/;

export function joinLeads(...leads: (Lead | undefined)[]): Lead | undefined {
  return leads.includes("on") ? "on" : leads.includes("end") ? "end" : undefined;
}

function isSend(value: Json): boolean {
  if (typeof value === "string") return value.startsWith("Send(node=");
  const fields = asObject(value);
  return fields.lg_name === "Send" || Object.keys(fields).join() === "node,arg";
}

/** LangChain puts a result that is no object under `output`. */
function resultsIn(payload: Json | undefined): Json[] {
  const output = parsed(outputOf(payload) ?? null);
  const fields = asObject(output);
  return [fields.output !== undefined && Object.keys(fields).length === 1 ? fields.output : output].flat();
}

/** Where a `Command` goes. A `Send` has no name here. */
function targetsOf(result: Json): string[] {
  if (typeof result === "string") {
    const printed = PRINTED_GOTO.exec(result);
    return printed === null ? [] : [printed[1] ?? ""];
  }
  const { lg_name: name, goto, graph } = asObject(result);
  return name !== "Command" && graph !== null ? [] : [goto ?? []].flat().map((each) => asString(each) ?? "");
}

function leadOfCommand(result: Json): Lead | undefined {
  const targets = targetsOf(result);
  return targets.length === 0 ? undefined : targets.every((each) => END.test(each)) ? "end" : "on";
}

/** Whether a node's `Command` goes to anything that could be a node. */
export function namesNode(payload: Json | undefined): boolean {
  return resultsIn(payload).some((result) => targetsOf(result).some((target) => target !== "__end__"));
}

/** Any other word may be a key that the graph maps to its end. `tools` is what LangGraph's own router says. */
function leadOfRoute(result: Json): Lead | undefined {
  return result === "__end__" ? "end" : result === "tools" || isSend(result) ? "on" : undefined;
}

/**
 * JavaScript describes a node as a sequence: its code, the write of its result, the branch that obeys a `Command`, and
 * then a write for its edges and a branch for each router. An edge to the end has none. Versions with other triggers
 * have no such write.
 */
export function leadOfEdges({ serialized, metadata }: Readonly<JsonObject>): Lead | undefined {
  const { first, middle, last } = asObject(asObject(serialized).kwargs);
  if (last === undefined || !TRIGGER.test(asString(asArray(asObject(metadata).langgraph_triggers)[0]) ?? ""))
    return undefined;
  const classes = [first, ...asArray(middle), last].map((each) => asArray(asObject(each).id).at(-1));
  const [, control, ...exits] = classes.slice(classes.indexOf("ChannelWrite"));
  if (control !== "RunnableCallable") return undefined;
  return exits.includes("ChannelWrite") ? "on" : exits.length === 0 ? "end" : undefined;
}

export function leadOfNode(payload: Json | undefined): Lead | undefined {
  return joinLeads(leadOfEdges(asObject(payload)), ...resultsIn(payload).slice(0, 100).map(leadOfCommand));
}

export function leadOfRouter(payload: Json | undefined): Lead | undefined {
  return joinLeads(...resultsIn(payload).slice(0, 100).map(leadOfRoute));
}

function returnsItsInput(payload: Json | undefined): boolean {
  const { input, output } = asObject(payload);
  if (input === undefined || output === undefined || inputOfStep(payload)?.resumes) return false;
  const reply = replyOfStep(payload);
  return reply === null ? stringifyJson(input) === stringifyJson(output) : reply.text === null;
}

/** A Python graph with a name of its own can look like any other chain. */
export function isGraphRoot(name: Json | undefined, metadata: Readonly<JsonObject>): boolean {
  return name === "LangGraph" || metadata.ls_integration === "langgraph";
}

/** A log without bodies says so itself. */
function statedPlaceIn({ graph_round, leads, forked }: Readonly<JsonObject>): GraphPlace | null {
  const round = asFinite(graph_round);
  if (round === null) return null;
  return { round, leads: leads === "on" || leads === "end" ? leads : undefined, isFork: forked === true || undefined };
}

/** For a node, for a step of its own that chooses the next, and for a graph that ran none. */
export function graphPlaceOf(event: ShownEvent, payload: Json | undefined): GraphPlace | null {
  const own = asObject(event.data.runglass);
  const metadata = asObject(asObject(payload).metadata);
  if (metadata.thread_id === undefined) return statedPlaceIn(own);
  const task = asString(metadata.langgraph_checkpoint_ns);
  if (task === null) {
    const isGraph = isGraphRoot(own.name, metadata);
    if (!(isGraph || (own.kind === "chain" && own.root === true)) || !returnsItsInput(payload)) return null;
    return { round: BEFORE_NODES, leads: isGraph ? "on" : undefined };
  }
  if (task.includes("|")) return null;

  const round = asFinite(own.round);
  if (round !== null)
    return { round, leads: leadOfNode(payload), isFork: Boolean(metadata.checkpoint_id) || undefined };
  if (own.kind !== "chain" && own.kind !== "plumbing") return null;
  const leads = leadOfRouter(payload);
  const inherited = Number(metadata.langgraph_step);
  return leads !== undefined && Number.isInteger(inherited) ? { round: inherited, leads } : null;
}
