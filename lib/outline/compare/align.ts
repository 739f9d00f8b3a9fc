import { diffArrays } from "diff";
import type { Row } from "../tree/rows";
import { wasCancelled } from "../tree/step";
import { DIFFERENCES, type Difference } from "./differences";
import { inOrderOf, type RowKeys } from "./parallel";
import { NO_SIDES, type Sides } from "./sides";

export interface Pair {
  left: Row | null;
  right: Row | null;
  differences: Difference[];
}

/** A run's rows, and by step id something that is equal where two inputs or outputs are. */
export interface Compared {
  rows: readonly Row[];
  sides: ReadonlyMap<string, Sides>;
}

// Aligning takes time in the square of this.
const MAX_EDITS = 2000;

/** Steps match if their parents do and they have one kind and name. Roots and models may be renamed: that is what people compare. */
function identitiesOf(rows: readonly Row[]): Map<Row | null, number> {
  const known = new Map<string, number>();
  const ofRow = new Map<Row | null, number>();
  for (const row of rows) {
    const { kind, name } = row.node.step;
    const identity = `${ofRow.get(row.parent) ?? 0} ${kind} ${kind === "model" ? "" : name}`;
    if (!known.has(identity)) known.set(identity, known.size + 1);
    ofRow.set(row, row.depth === 0 && row.children > 0 ? 0 : (known.get(identity) as number));
  }
  return ofRow;
}

type Stretch = { count: number; added?: boolean; removed?: boolean };

/** For runs that are too unlike to align: what they begin with in common, and then the rest of each. */
function commonStart(left: readonly number[], right: readonly number[]): Stretch[] {
  const count = [...left, NaN].findIndex((identity, at) => identity !== right[at]);
  return [{ count }, { count: left.length - count, removed: true }, { count: right.length - count, added: true }];
}

function differencesOf(left: Row, right: Row, leftSides: Sides, rightSides: Sides): Difference[] {
  const [one, other] = [left.node.step, right.node.step];
  const differs: Record<Difference, boolean> = {
    missing: false,
    name: one.kind === "model" && one.name !== other.name,
    status:
      one.failed !== other.failed ||
      wasCancelled(one) !== wasCancelled(other) ||
      one.waiting !== other.waiting ||
      one.error !== other.error,
    input: leftSides.input !== rightSides.input,
    settings: leftSides.settings !== rightSides.settings,
    output: leftSides.output !== rightSides.output,
  };
  return DIFFERENCES.filter((difference) => differs[difference]);
}

/** Rows that only one run has. The deeper comes first, so that each stays under its parent and not under the other run's. */
function* interleave(left: readonly Row[], right: readonly Row[]): Generator<Pair> {
  for (let leftAt = 0, rightAt = 0; leftAt < left.length || rightAt < right.length;) {
    const isLeft = (left[leftAt]?.depth ?? -1) >= (right[rightAt]?.depth ?? -1);
    yield {
      left: isLeft ? (left[leftAt++] ?? null) : null,
      right: isLeft ? null : (right[rightAt++] ?? null),
      differences: ["missing"],
    };
  }
}

/** Every row of both runs once, in each run's own order, apart from steps that ran at the same time. */
export function align(left: Compared, right: Compared): Pair[] {
  const identities = identitiesOf([...left.rows, ...right.rows]);
  const sides = new Map(
    [left, right].flatMap((run) => run.rows.map((row) => [row, run.sides.get(row.node.step.id)] as const)),
  );
  const sidesOf = (row: Row): Sides => sides.get(row) ?? NO_SIDES;
  const keys: RowKeys = [(row) => `${identities.get(row)} ${sidesOf(row).input}`, (row) => `${identities.get(row)}`];
  const rightRows = inOrderOf(left.rows, right.rows, keys);
  const leftRows = inOrderOf(rightRows, left.rows, keys);
  const [one = [], other = []] = [leftRows, rightRows].map((rows) => rows.map((row) => identities.get(row) ?? 0));
  const stretches: Stretch[] = diffArrays(one, other, { maxEditLength: MAX_EDITS }) ?? commonStart(one, other);

  const pairs: Pair[] = [];
  const [lefts, rights] = [leftRows.values(), rightRows.values()];
  let [leftOnly, rightOnly]: [Row[], Row[]] = [[], []];
  const take = (rows: Iterator<Row>, count: number): Row[] =>
    Array.from({ length: count }, () => rows.next().value as Row);
  // The empty stretch at the end closes the last gap.
  for (const { count, added, removed } of [...stretches, { count: 0 }]) {
    if (removed) leftOnly = leftOnly.concat(take(lefts, count));
    else if (added) rightOnly = rightOnly.concat(take(rights, count));
    else {
      for (const pair of interleave(leftOnly, rightOnly)) pairs.push(pair);
      [leftOnly, rightOnly] = [[], []];
      for (const row of take(lefts, count)) {
        const match = rights.next().value as Row;
        pairs.push({ left: row, right: match, differences: differencesOf(row, match, sidesOf(row), sidesOf(match)) });
      }
    }
  }
  return pairs;
}

/** Where the runs first part. A step that only ended differently gives way to a difference inside it, which came sooner. */
export function firstDivergence(pairs: readonly Pair[]): number | null {
  const depthOf = (pair: Pair): number => (pair.left ?? pair.right)?.depth ?? 0;
  let found: { at: number; depth: number } | null = null;
  for (const [at, pair] of pairs.entries()) {
    if (found !== null && depthOf(pair) <= found.depth) break;
    if (pair.differences.length === 0) continue;
    if (pair.differences.some((difference) => difference !== "status" && difference !== "output")) return at;
    found = { at, depth: depthOf(pair) };
  }
  return found?.at ?? null;
}
