// Where a graph with a thread returned, in any order of arrival, and whether that was at a breakpoint.
import { asObject, asString, type Json } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";
import { clip } from "./clip";
import { startOf } from "./log-time";
import type { StepPlace } from "./step-event";
import { BEFORE_NODES, graphPlaceOf, joinLeads, type Lead } from "./turn/graph-place";

const MAX_NODES = 8;
const MAX_NAME = 100;

interface LastNode {
  id: string;
  /** Absent until the node itself has come, and for ever where the step is none. */
  name?: string;
  leads?: Lead;
}

export interface GraphStop {
  /** Absent where the graph was set back to a checkpoint, so that its rounds go on from no run's. */
  firstRound?: number;
  round: number;
  /** The start of the last round, since one run may call several graphs. */
  at: string;
  nodes: LastNode[];
}

export function noteGraphStop(
  summary: { graph?: GraphStop },
  event: ShownEvent,
  payload: Json | undefined,
  { spanId, parentId }: StepPlace,
): void {
  const own = asObject(event.data.runglass);
  const isNode = own.round !== undefined;
  // The root of a graph whose nodes have come can add nothing.
  const place = summary.graph && parentId === null && !isNode ? null : graphPlaceOf(event, payload);
  if (place === null) return;
  const { round, leads, isFork } = place;
  const at = startOf(event) ?? "";
  const stop = (summary.graph ??= { round, at, nodes: [] });
  if (isNode && !isFork) stop.firstRound = Math.min(round, stop.firstRound ?? round);
  if (round !== stop.round) {
    if (at < stop.at || (at === stop.at && round < stop.round)) return;
    Object.assign(stop, { round, at, nodes: [] });
  }

  const id = (isNode ? spanId : parentId) ?? "";
  const known = stop.nodes.find((node) => node.id === id);
  if (known === undefined && stop.nodes.length >= (leads === "on" ? 2 : 1) * MAX_NODES) return;
  const node = known ?? { id };
  if (known === undefined) stop.nodes.push(node);
  node.leads = joinLeads(node.leads, leads);
  if (isNode) node.name = clip(asString(own.name) ?? "", MAX_NAME);
}

/** Undefined where the client's reports would be the same either way. */
export function leadOf({ graph, steps }: { graph?: GraphStop; steps: number }): Lead | undefined {
  if (graph === undefined) return "end";
  if (graph.round === BEFORE_NODES) return steps === 1 ? graph.nodes[0]?.leads : "end";
  const leads = graph.nodes.filter(({ name }) => name !== undefined).map((node) => node.leads);
  return leads.includes("on") ? "on" : leads.includes(undefined) ? undefined : "end";
}

/** Without the node that only takes the input. */
export function lastNodesOf({ nodes }: GraphStop): string[] {
  return [...new Set(nodes.flatMap(({ name }) => (name && name !== "__start__" ? name : [])))].sort();
}
