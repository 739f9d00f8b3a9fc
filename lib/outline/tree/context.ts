import type { Tree } from "./tree";

/** What one model call read, in tokens. */
export interface ContextSize {
  step: string;
  /** Counted from 1 among the calls. */
  call: number;
  input: number;
  cached: number;
}

/** The calls in the order they began. Past `most`, each stretch of them is stood for by its largest. */
export function contextSizesOf({ nodes }: Tree, most: number): { sizes: ContextSize[]; all: ContextSize[] } {
  const all = nodes
    .filter(({ step, own }) => step.kind === "model" && own.input !== null)
    .sort((left, right) => left.start - right.start)
    .map(({ step, own }, at) => ({ step: step.id, call: at + 1, input: own.input ?? 0, cached: own.cacheRead ?? 0 }));
  const stretch = Math.ceil(all.length / most);
  const sizes: ContextSize[] = [];
  for (const [at, size] of all.entries()) {
    const place = Math.floor(at / stretch);
    if (size.input >= (sizes[place]?.input ?? 0)) sizes[place] = size;
  }
  return { sizes, all };
}
