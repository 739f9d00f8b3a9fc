import { Workflow } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { Graph, GRAPH_LEGEND, type GraphNode } from "@/app/_graph/graph";
import { EmptyState } from "@/app/_ui/empty-state";
import { formatCount, formatDuration } from "@/app/_ui/format";
import { costWords } from "@/app/_ui/run-words";
import { groupBy } from "@/lib/json/group-by";
import { nodeId } from "@/lib/outline/graph/node-id";
import type { ShapedStep } from "@/lib/outline/graph/shape";
import { edgeId, edgesOf, visitsOf, type Visit } from "@/lib/outline/graph/visits";
import { addSums, NO_SUMS } from "@/lib/outline/tree/sums";
import type { Tree, TreeNode } from "@/lib/outline/tree/tree";
import { lengthOf, presentOf, stateOf, useScene, type Scene } from "./scene";

function shapesOf({ nodes }: Tree): ShapedStep[] {
  return nodes
    .filter(({ step }) => step.tallied !== null)
    .map(({ step, parent }) => ({ ...step, parentId: parent?.step.id ?? null, called: null }));
}

/** A step without a duration makes the sum a lower bound. */
function timeOf(lengths: readonly (number | null)[]): string | null {
  const known = lengths.reduce((sum: number, length) => sum + (length ?? 0), 0);
  if (!lengths.includes(null)) return formatDuration(known);
  return known < 1 ? null : `≥${formatDuration(known)}`;
}

/** `visited` holds the node's steps that have begun, with whether each ran inside another of them. */
function nodeOf(id: string, visited: readonly { node: TreeNode; isInner: boolean }[], scene: Scene): GraphNode {
  const nodes = visited.map(({ node }) => node);
  if (nodes.length === 0) return { id, figures: "Not reached yet", look: "ahead" };
  const outer = visited.flatMap(({ node, isInner }) => (isInner ? [] : node));
  const { cost, unpriced } = outer.reduce((sum, node) => addSums(sum, node.sums), NO_SUMS);
  const states = nodes.map((node) => stateOf(node, scene));
  const failed = states.filter((state) => state === "failed").length;
  const chosen = scene.chosen === null ? -1 : nodes.indexOf(scene.chosen);
  // The graph has no ticking clock, so a live step's time would stand still at its last event.
  const open = states.find((state) => scene.moment === null && (state === "running" || state === "unfinished"));
  const length = open ?? timeOf(outer.map((node) => lengthOf(node, presentOf(scene, null))));
  return {
    id,
    figures: [`${formatCount(nodes.length)}×`, length, cost !== null && costWords(cost, unpriced)]
      .filter(Boolean)
      .join(" · "),
    failures: failed > 0 ? `${formatCount(failed)} failed` : undefined,
    look: states.includes("running") ? "running" : chosen === -1 ? undefined : "chosen",
    onChoose: () => scene.choose(nodes[(chosen + 1) % nodes.length]?.step.id ?? null),
  };
}

/** The run's walk through its agent's graph, as far as the player has come. */
export function RunGraph(): ReactElement {
  const scene = useScene();
  const { whole, tree, run, choose } = scene;
  const visits = useMemo(() => visitsOf(shapesOf(whole), run.agent), [whole, run.agent]);
  const begun = useMemo(() => new Map(tree.nodes.map((node) => [node.step.id, node])), [tree]);
  const edges = useMemo(() => {
    const taken = new Map(edgesOf(visits.filter(({ step }) => begun.has(step.id))).map((edge) => [edgeId(edge), edge]));
    return edgesOf(visits).map((edge) => taken.get(edgeId(edge)) ?? { ...edge, count: 0 });
  }, [visits, begun]);
  if (visits.length === 0) {
    return (
      <EmptyState icon={Workflow} title="No graph to draw">
        A run has a graph once it has called a tool, another agent or a node of a graph.
      </EmptyState>
    );
  }

  const visited = ({ step, isInner }: Visit<ShapedStep>): { node: TreeNode; isInner: boolean }[] => {
    const node = begun.get(step.id);
    return node === undefined ? [] : [{ node, isInner }];
  };
  const nodes = [
    { id: nodeId("run", run.agent), figures: "Start", onChoose: () => choose(null) },
    ...Array.from(
      groupBy(visits, ({ node }) => node),
      ([id, own]) => nodeOf(id, own.flatMap(visited), scene),
    ),
  ];
  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-0 flex-1 overflow-auto">
        <Graph nodes={nodes} edges={edges} />
      </div>
      <p className="border-t px-4 py-2 text-xs text-faint">{GRAPH_LEGEND} Choose a node again for its next visit.</p>
    </div>
  );
}
