// Steps that ran at the same time begin in any order, which is no difference between two runs.
import type { Row } from "../tree/rows";

/** Ways to know a row again in another run, the surest first. */
export type RowKeys = readonly ((row: Row) => string)[];

/** For each row, the place of the guide's row that is most like it. */
function placesIn(guide: readonly Row[], rows: readonly Row[], keys: RowKeys): Map<Row, number> {
  const places = new Map<Row, number>();
  const taken = new Set<number>();
  for (const keyOf of keys) {
    const free = new Map<string, number[]>();
    for (let at = guide.length - 1; at >= 0; at--) {
      const key = keyOf(guide[at] as Row);
      if (!taken.has(at) && free.get(key)?.push(at) === undefined) free.set(key, [at]);
    }
    for (const row of rows) {
      const at = places.has(row) ? undefined : free.get(keyOf(row))?.pop();
      if (at === undefined) continue;
      places.set(row, at);
      taken.add(at);
    }
  }
  return places;
}

/** Splits siblings into groups, such that each group began only once those before it had ended. */
function wavesOf(siblings: readonly Row[]): Row[][] {
  const waves: Row[][] = [];
  let [start, end] = [NaN, -Infinity];
  for (const row of siblings.toSorted((left, right) => left.node.start - right.node.start)) {
    if (row.node.start >= end && row.node.start !== start) waves.push([]);
    waves.at(-1)?.push(row);
    [start, end] = [row.node.start, Math.max(end, row.node.end ?? Infinity)];
  }
  return waves;
}

/** The rows, parents first as before, with those that ran together in the order that the guide has them. */
export function inOrderOf(guide: readonly Row[], rows: readonly Row[], keys: RowKeys): Row[] {
  const places = placesIn(guide, rows, keys);
  const children = new Map<Row | null, Row[]>();
  for (const row of rows) if (children.get(row.parent)?.push(row) === undefined) children.set(row.parent, [row]);

  const placeOf = (row: Row): number => places.get(row) ?? guide.length;
  const lastFirst = (parent: Row | null): Row[] =>
    wavesOf(children.get(parent) ?? [])
      .flatMap((wave) => wave.sort((left, right) => placeOf(left) - placeOf(right)))
      .reverse();
  const ordered: Row[] = [];
  const stack = lastFirst(null);
  for (let row = stack.pop(); row !== undefined; row = stack.pop()) {
    ordered.push(row);
    for (const child of lastFirst(row)) stack.push(child);
  }
  return ordered;
}
