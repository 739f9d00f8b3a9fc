import { QUARTER_MS } from "../quarter";

/** From one moment to just before another, in milliseconds since 1970. */
export type Stretch = [from: number, to: number];

export interface Cover {
  /** By their length in quarters, the stretches that whole stored periods fill. */
  stored: Map<number, Stretch[]>;
  /** What is left at the edges, where the runs themselves must be read. */
  loose: Stretch[];
}

function append(stretches: Stretch[], from: number, to: number): void {
  const last = stretches.at(-1);
  if (last?.[1] === from) last[1] = to;
  else stretches.push([from, to]);
}

/** Fills the time between each two bounds with the longest stored periods that fit. None of them crosses a bound. */
export function coverOf(bounds: readonly number[], lengths: readonly number[]): Cover {
  const cover: Cover = { stored: new Map(lengths.map((length) => [length, []])), loose: [] };
  function fill(from: number, to: number, [length, ...shorter]: readonly number[]): void {
    if (from >= to) return;
    if (length === undefined) return append(cover.loose, from, to);
    const ms = length * QUARTER_MS;
    const [first, last] = [Math.ceil(from / ms) * ms, Math.floor(to / ms) * ms];
    if (first >= last) return fill(from, to, shorter);
    fill(from, first, shorter);
    append(cover.stored.get(length) as Stretch[], first, last);
    fill(last, to, shorter);
  }
  bounds.slice(1).forEach((to, at) => fill(bounds[at] as number, to, lengths));
  return cover;
}

/** Which step a moment between the first and the last bound is in. */
export function stepAt(bounds: readonly number[], moment: number): number {
  let [low, high] = [0, bounds.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((bounds[middle] as number) <= moment) low = middle;
    else high = middle;
  }
  return low;
}
