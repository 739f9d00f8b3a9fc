import { graphlib, layout } from "@dagrejs/dagre";
import { crossingsOf, fromTheStart, shuffled, type Arrows, type Point } from "./order";

export const NODE_SIZE = { width: 168, height: 66 };
const LABEL_SIZE = { width: 28, height: 14 };
const LOOP_ROOM = 20;

// The library's result depends on the order of the edges, so a graph of up to this many is tried in several.
const FEW_ARROWS = 30;
const TRIES = 12;

export interface Layout {
  width: number;
  height: number;
  /** Each node's middle. */
  nodes: Map<string, Point>;
  edges: Map<string, { path: string; label: Point }>;
}

type Direction = "TB" | "LR";

function shifted({ x, y }: Point, by: Point, times: number): Point {
  return { x: x + by.x * times, y: y + by.y * times };
}

/** Where an arrow to a point leaves a node. Across, that is the side facing it, or it would run behind a neighbour. */
function borderTowards(middle: Point, { x, y }: Point, direction: Direction): Point {
  const way = { x: x - middle.x, y: y - middle.y };
  if (direction === "LR") {
    const aside = (NODE_SIZE.height / 2 - 6) * Math.tanh(way.y / NODE_SIZE.height);
    return { x: middle.x + (Math.sign(way.x) * NODE_SIZE.width) / 2, y: middle.y + aside };
  }
  return shifted(middle, way, Math.min(NODE_SIZE.width / Math.abs(way.x), NODE_SIZE.height / Math.abs(way.y)) / 2);
}

/** A curve through every point, since a count stands on one. It never swings past a point at which it turns. */
function pathThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const least = (one: number, other: number): number =>
    one * other > 0 ? Math.sign(one) * Math.min(Math.abs(one), Math.abs(other)) : 0;
  const slopes = points.map(({ x, y }, index): Point => {
    const [before, after] = [points[index - 1], points[index + 1]];
    const coming = before && { x: x - before.x, y: y - before.y };
    const going = after && { x: after.x - x, y: after.y - y };
    if (coming && going) return { x: least(coming.x, going.x), y: least(coming.y, going.y) };
    return (coming ?? going) as Point;
  });
  const steps = points.map((point, index) => {
    if (index === 0) return `M${at(point)}`;
    const leaving = shifted(points[index - 1] as Point, slopes[index - 1] as Point, 1 / 3);
    return `C${at(leaving)} ${at(shifted(point, slopes[index] as Point, -1 / 3))} ${at(point)}`;
  });
  return steps.join("");
}

/** On a side that the other arrows do not leave from. */
function loopAt({ x, y }: Point, direction: Direction): { path: string; label: Point } {
  const [right, bottom] = [x + NODE_SIZE.width / 2, y + NODE_SIZE.height / 2];
  if (direction === "LR") return { path: `M${x + 14} ${bottom}c14 28 -42 28 -28 0`, label: { x, y: bottom + 21 } };
  return { path: `M${right} ${y - 12}c30 -12 30 36 0 24`, label: { x: right + 24, y } };
}

function tryLayout(
  direction: Direction,
  nodes: readonly string[],
  edges: Arrows,
  seed: number,
): Layout & { crossings: number } {
  const graph = new graphlib.Graph();
  graph.setGraph({
    rankdir: direction,
    nodesep: direction === "TB" ? 48 : 20,
    ranksep: direction === "TB" ? 28 : 56,
    marginx: 48,
    marginy: 16,
  });
  // Numbered, since the library keeps ids as the keys of plain objects.
  const keys = new Map(nodes.map((id, index) => [id, String(index)]));
  const keyOf = (id: string): string => keys.get(id) as string;
  const looping = new Set(direction === "LR" ? edges.flatMap(({ from, to }) => (from === to ? from : [])) : []);
  for (const [id, key] of keys)
    graph.setNode(key, { ...NODE_SIZE, height: NODE_SIZE.height + (looping.has(id) ? 2 * LOOP_ROOM : 0) });
  // The arrows between two nodes are lanes of one edge. Given apart, the library lets others cross between them.
  const pairOf = ({ from, to }: Arrows[number]): string => [keyOf(from), keyOf(to)].sort().join();
  const roads = new Map<string, Arrows>();
  for (const edge of fromTheStart(edges)) roads.set(pairOf(edge), [...(roads.get(pairOf(edge)) ?? []), edge]);
  const lane = direction === "TB" ? { x: 44, y: 0 } : { x: 0, y: 26 };
  for (const arrows of shuffled([...roads.values()], seed)) {
    const { from, to } = arrows[0] as Arrows[number];
    const size = shifted({ x: LABEL_SIZE.width, y: LABEL_SIZE.height }, lane, arrows.length - 1);
    if (from !== to) graph.setEdge(keyOf(from), keyOf(to), { width: size.x, height: size.y, labelpos: "c" });
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const placed = new Map(nodes.map((id) => [id, graph.node(keyOf(id)) as Point]));
  const drawn = [...roads.values()].flatMap((arrows) => {
    const { from, to } = arrows[0] as Arrows[number];
    const [start, end] = [placed.get(from) as Point, placed.get(to) as Point];
    if (from === to) return arrows.map(({ id }) => [id, loopAt(start, direction)] as const);
    const road = graph.edge(keyOf(from), keyOf(to)) as Point & { points: Point[] };
    return arrows.map((arrow, index) => {
      const inLane = (point: Point): Point => shifted(point, lane, index - (arrows.length - 1) / 2);
      const between = road.points.slice(1, -1).map(inLane);
      const points = [
        borderTowards(start, between[0] ?? end, direction),
        ...between,
        borderTowards(end, between.at(-1) ?? start, direction),
      ];
      const path = pathThrough(arrow.from === from ? points : points.reverse());
      return [arrow.id, { path, label: inLane(road) }] as const;
    });
  });
  const lines =
    edges.length > FEW_ARROWS ? [] : graph.edges().map((edge) => (graph.edge(edge) as { points: Point[] }).points);
  return { width, height, nodes: placed, edges: new Map(drawn), crossings: crossingsOf(lines) };
}

function layOutTowards(direction: Direction, nodes: readonly string[], edges: Arrows): Layout {
  let best = tryLayout(direction, nodes, edges, 0);
  for (let tried = 1; tried < TRIES && best.crossings > 0; tried++) {
    const next = tryLayout(direction, nodes, edges, tried);
    if (next.crossings < best.crossings) best = next;
  }
  return best;
}

/** From left to right if that fits the room, and otherwise the narrower way. With no room given, from the top down. */
export function layOut(nodes: readonly string[], edges: Arrows, room: number | undefined): Layout {
  const down = layOutTowards("TB", nodes, edges);
  if (room === undefined) return down;
  const across = layOutTowards("LR", nodes, edges);
  return across.width <= Math.max(room, down.width) ? across : down;
}
