// The failure rate of the latest runs to end. They go by order of arrival, so that a sender's clock has no say.
import { RATE_RUNS } from "./kinds";

export type EndedRun = [runKey: number, hasFailed: boolean, heardAt: number];

export interface Rate {
  failed: number;
  runs: number;
}

/** A run is checked again when it is scored, and is then no later than it was. */
export function withRun(ended: readonly EndedRun[], run: EndedRun): EndedRun[] {
  return [...ended.filter(([key]) => key !== run[0]), run]
    .sort((left, right) => left[2] - right[2] || left[0] - right[0])
    .slice(-RATE_RUNS.latest);
}

export function rateOf(ended: readonly EndedRun[]): Rate {
  return { failed: ended.filter(([, hasFailed]) => hasFailed).length, runs: ended.length };
}

export function isOver({ failed, runs }: Rate, limit: number | null): boolean {
  return runs >= RATE_RUNS.fewest && 100 * failed > (limit ?? 0) * runs;
}

export function percentOf({ failed, runs }: Rate): number {
  return Math.round((1000 * failed) / runs) / 10;
}
