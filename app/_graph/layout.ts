import { graphlib, layout } from "@dagrejs/dagre";

export const NODE_SIZE = { width: 168, height: 52 };
const LABEL_SIZE = { width: 28, height: 14 };

interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Each node's middle. */
  nodes: Map<string, Point>;
  edges: Map<string, { path: string; label: Point }>;
}

/** A curve that leaves and arrives straight, and is pulled towards the points between. */
function pathThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const steps = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || next === undefined) return `${index === 0 ? "M" : "L"}${at(point)}`;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return steps.join("");
}

function loopAt({ x, y }: Point): { path: string; label: Point } {
  const right = x + NODE_SIZE.width / 2;
  return { path: `M${right} ${y - 12}c30 -12 30 36 0 24`, label: { x: right + 24, y } };
}

type Arrows = readonly { id: string; from: string; to: string }[];

function layOutTowards(direction: "TB" | "LR", nodes: readonly string[], edges: Arrows): Layout {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({
    rankdir: direction,
    nodesep: direction === "TB" ? 48 : 20,
    ranksep: direction === "TB" ? 28 : 36,
    marginx: 48,
    marginy: 16,
  });
  // Numbered, since the library keeps ids as the keys of plain objects.
  const keys = new Map(nodes.map((id, index) => [id, String(index)]));
  const keyOf = (id: string): string => keys.get(id) as string;
  for (const key of keys.values()) graph.setNode(key, { ...NODE_SIZE });
  for (const [index, { from, to }] of edges.entries())
    if (from !== to) graph.setEdge(keyOf(from), keyOf(to), { ...LABEL_SIZE, labelpos: "c" }, String(index));
  layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const placed = new Map(nodes.map((id) => [id, graph.node(keyOf(id)) as Point]));
  const drawn = edges.map(({ id, from, to }, index) => {
    if (from === to) return [id, loopAt(placed.get(from) as Point)] as const;
    const edge = graph.edge(keyOf(from), keyOf(to), String(index)) as Point & { points: Point[] };
    return [id, { path: pathThrough(edge.points), label: edge }] as const;
  });
  return { width, height, nodes: placed, edges: new Map(drawn) };
}

/** From left to right if that fits the room, and otherwise the narrower way. With no room given, from the top down. */
export function layOut(nodes: readonly string[], edges: Arrows, room: number | undefined): Layout {
  const down = layOutTowards("TB", nodes, edges);
  if (room === undefined) return down;
  const across = layOutTowards("LR", nodes, edges);
  return across.width <= Math.max(room, down.width) ? across : down;
}
