import type { Tree } from "./tree";

/** What one model call read, in tokens. */
export interface ContextSize {
  step: string;
  /** Counted from 1 among the calls. */
  call: number;
  input: number;
  /** Null where the client did not say. */
  cached: number | null;
}

/** The calls that reported their input, in the order they began. */
export function contextSizesOf({ nodes }: Tree): ContextSize[] {
  return nodes
    .filter(({ step, own }) => step.kind === "model" && own.input !== null)
    .sort((left, right) => left.start - right.start)
    .map(({ step, own }, at) => ({ step: step.id, call: at + 1, input: own.input ?? 0, cached: own.cacheRead }));
}

// What was read anew counts twice, so that a miss of the cache is not hidden by the slightly larger call after it.
function weightOf({ input, cached }: ContextSize): number {
  return 2 * input - (cached ?? 0);
}

/** Past `most`, each stretch of calls is stood for by its heaviest. */
export function thinned(all: readonly ContextSize[], most: number): ContextSize[] {
  const stretch = Math.ceil(all.length / most);
  const kept: ContextSize[] = [];
  for (const [at, size] of all.entries()) {
    const place = Math.floor(at / stretch);
    const rival = kept[place];
    if (rival === undefined || weightOf(size) >= weightOf(rival)) kept[place] = size;
  }
  return kept;
}
