import { isShort } from "../step-event";
import { countedUsage } from "../tally/tallied-step";
import { isOpenCall, wasCancelled, type Step } from "./step";

/** What a step and all below it add up to. Null is unknown, which is not zero. */
export interface Sums {
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cost: number | null;
  /** Some counted call has no price or no counts, so the cost is a lower bound. */
  unpriced: boolean;
  failures: number;
}

/** Only the server has the prices. It names a call by where its end stands among the run's events. */
export interface CallCosts {
  costs: [position: number, dollars: number][];
  may_be_dearer: number[];
}

export type Costs = ReadonlyMap<number, [dollars: number, mayBeDearer: boolean]>;

export function costsByPosition({ costs, may_be_dearer }: CallCosts): Costs {
  const dearer = new Set(may_be_dearer);
  return new Map(costs.map(([position, dollars]) => [position, [dollars, dearer.has(position)]]));
}

export const NO_SUMS: Sums = { input: null, output: null, cacheRead: null, cost: null, unpriced: false, failures: 0 };

function plus(left: number | null, right: number | null): number | null {
  return left === null ? right : left + (right ?? 0);
}

export function addSums(left: Sums, right: Sums): Sums {
  if (right === NO_SUMS) return left;
  if (left === NO_SUMS) return right;
  return {
    input: plus(left.input, right.input),
    output: plus(left.output, right.output),
    cacheRead: plus(left.cacheRead, right.cacheRead),
    cost: plus(left.cost, right.cost),
    unpriced: left.unpriced || right.unpriced,
    failures: left.failures + right.failures,
  };
}

export function ownSums(step: Step, costs: Costs, hasStopped: boolean): Sums {
  if (hasStopped && isOpenCall(step)) return { ...NO_SUMS, unpriced: true };
  const { tallied } = step;
  const failed = step.failed && !wasCancelled(step);
  const usage = tallied && countedUsage(tallied);
  if (usage === null) return failed ? { ...NO_SUMS, failures: 1 } : NO_SUMS;
  const [cost = null, mayBeDearer = false] = costs.get(tallied?.endAt ?? -1) ?? [];
  return {
    input: usage.input,
    output: usage.output,
    cacheRead: usage.cacheRead,
    cost,
    unpriced: cost === null || mayBeDearer || isShort(usage),
    failures: failed ? 1 : 0,
  };
}

export function totalTokensOf({ input, output }: Pick<Sums, "input" | "output">): number | null {
  return plus(input, output);
}
