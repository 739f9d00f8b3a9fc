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

/** Dollars, by where a call's end stands among the run's events. */
export type Costs = ReadonlyMap<number, number>;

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
  const cost = costs.get(tallied?.endAt ?? -1) ?? null;
  return {
    input: usage.input,
    output: usage.output,
    cacheRead: usage.cacheRead,
    cost,
    unpriced: cost === null || usage.omitsCache === true || usage.isFloor === true,
    failures: failed ? 1 : 0,
  };
}

export function totalTokensOf({ input, output }: Pick<Sums, "input" | "output">): number | null {
  return plus(input, output);
}
