import type { Viewer } from "../../access/viewer";
import { nodeOfId, nodesAround } from "../../outline/graph/node-id";
import { edgeOfId } from "../../outline/graph/visits";
import type { RunFilter } from "../../reader/filter/query";
import { addUp } from "./add-up";
import { NamedFigures } from "./named-figures";
import { wholePeriod } from "./periods";
import type { Scan } from "../../reader/scan";
import { select } from "./selection";
import { shownCalls, shownCost } from "./shown";
import type { Graph } from "./view";

// More than this can be neither read nor laid out quickly.
const MAX_NODES = 80;
const MAX_EDGES = 240;

function namesOf(id: string): Pick<Graph["nodes"][number], "kind" | "name" | "within"> {
  const node = nodeOfId(id);
  return { kind: node.kind, name: node.name, within: nodesAround(node).map(({ name }) => name) };
}

/** The graphs of all the runs that match, laid over each other. */
export async function getGraph(viewer: Viewer, filter: RunFilter, scan?: Scan): Promise<Graph> {
  const selection = await select(viewer, filter, scan);
  const { level } = selection;
  const [nodes, edges] = [new NamedFigures(), new NamedFigures()];
  await addUp(selection, () => [
    {
      groups: ["node", "edge"],
      bounds: wholePeriod(filter),
      into: ({ group, name }) => (group === "node" ? nodes : edges).of(name),
    },
  ]);

  const [allNodes, allEdges] = [nodes.ranked(), edges.ranked()];
  const kept = new Map(allNodes.slice(0, MAX_NODES));
  const keptEdges = allEdges
    .map(([id, { sums }]) => ({ ...edgeOfId(id), count: sums.calls, runs: sums.runs }))
    .filter(({ from, to }) => kept.has(from) && kept.has(to))
    .slice(0, MAX_EDGES);
  return {
    level,
    ...selection.caveats,
    nodes: Array.from(kept, ([id, figures]) => ({
      id,
      ...namesOf(id),
      runs: figures.sums.runs,
      ...shownCalls(figures),
      ...shownCost(figures, level),
    })),
    edges: keptEdges,
    more_nodes: allNodes.length - kept.size,
    more_edges: allEdges.length - keptEdges.length,
  };
}
