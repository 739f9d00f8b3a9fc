// What decides the order in which the layout library is given a graph's arrows, and how well that turned out.

export interface Point {
  x: number;
  y: number;
}

export type Arrows = readonly { id: string; from: string; to: string }[];

/** In the order that a walk from the starts meets them, so that an arrow comes before the one that leads back. */
export function fromTheStart(arrows: Arrows): Arrows {
  const entered = new Set(arrows.flatMap(({ from, to }) => (from === to ? [] : to)));
  const reached = new Set<string>();
  function walk(node: string): Arrows {
    if (reached.has(node)) return [];
    reached.add(node);
    return arrows.filter(({ from }) => from === node).flatMap((arrow) => [arrow, ...walk(arrow.to)]);
  }
  const nodes = arrows.map(({ from }) => from);
  return [...nodes.filter((node) => !entered.has(node)), ...nodes].flatMap(walk);
}

/** The same for the same seed, so that a graph is drawn alike each time. Zero changes nothing. */
export function shuffled<Item>(items: readonly Item[], seed: number): Item[] {
  return items
    .map((item, at) => ({ item, rank: (Math.sin(seed * (at + 1)) * 10_000) % 1 }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ item }) => item);
}

export function crossingsOf(lines: readonly (readonly Point[])[]): number {
  type Piece = readonly [Point, Point];
  const pieces = lines.flatMap((line) => line.slice(1).map((end, at): Piece => [line[at] as Point, end]));
  const side = ([from, to]: Piece, { x, y }: Point): number =>
    (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  const parts = (one: Piece, [from, to]: Piece): boolean => side(one, from) * side(one, to) < 0;
  return pieces.reduce(
    (sum, one, at) => sum + pieces.slice(0, at).filter((other) => parts(one, other) && parts(other, one)).length,
    0,
  );
}
