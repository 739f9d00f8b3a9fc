import { MIB } from "../../errors/limits";
import type { Copy } from "./delta";

// With fewer, six sub-agents at work together push out each other's histories.
const MAX_BASES = 64;
/** Besides the largest, so that a history of any size can be a base. */
const MAX_BYTES = 8 * MIB;

export interface Base {
  id: number;
  length: number;
  /** Null until it has been read. */
  bytes: Buffer | null;
}

/** Many short copies mean the same messages in another form, and the next payload may be in the first form again. */
function isReplaced({ id, length }: Base, copies: readonly Copy[]): boolean {
  let copied = 0;
  for (const copy of copies) if (copy.base === id && copy.length >= length / 32) copied += copy.length;
  return copied >= 0.75 * length;
}

export function bytesIn(bases: readonly Base[]): number {
  return bases.reduce((sum, { length }) => sum + length, 0);
}

/** The payloads that later ones are likely to repeat, oldest first, once one more has come with these copies. */
export function withBase(bases: readonly Base[], added: Base, copies: readonly Copy[]): Base[] {
  const kept = copies.length === 0 ? [...bases] : bases.filter((base) => !isReplaced(base, copies));
  kept.push(added);
  if (kept.length > MAX_BASES) {
    // Not simply the oldest: an agent's history must outlast the many small steps of its sub-agent.
    const older = kept.slice(0, MAX_BASES / 2).map(({ length }) => length);
    kept.splice(older.indexOf(Math.min(...older)), 1);
  }
  while (bytesIn(kept) > MAX_BYTES && bytesIn(kept) > MAX_BYTES + Math.max(...kept.map(({ length }) => length)))
    kept.shift();
  return kept;
}
