// Figures that can be added and taken away again, so that a run which changes never has its period counted afresh.
import { Durations } from "./durations";

/** Tokens, and billionths of a dollar. Whole numbers, which add up the same in any order. Null is unknown. */
export type Spend = [
  input: number | null,
  output: number | null,
  cost: number | null,
  isPartial: boolean,
  mayBeHigh?: true,
];

/** How many calls there were, how many failed, and their `Durations` as stored. */
export type Calls = [calls: number, failed: number, durations: number[]];

export const NO_SPEND: Spend = [null, null, null, false];

const AT_NAMES = ["runs", "failed", "calls", "failedCalls"] as const;
const SUMS = [
  ...AT_NAMES,
  "input",
  "withInput",
  "output",
  "withOutput",
  "cost",
  "withCost",
  "unpriced",
  "mayBeHigh",
] as const;

/** What `toStored` writes, as JSON. */
export type StoredFigures = [sums: number[], ofRuns: number[], ofCalls: number[], scored?: string];

export class Figures {
  readonly sums: Record<(typeof SUMS)[number], number> = {
    runs: 0,
    failed: 0,
    calls: 0,
    failedCalls: 0,
    input: 0,
    withInput: 0,
    output: 0,
    withOutput: 0,
    cost: 0,
    withCost: 0,
    unpriced: 0,
    mayBeHigh: 0,
  };
  readonly ofRuns = new Durations();
  readonly ofCalls = new Durations();
  /** The sum of some scores. See `scoreRows`. */
  scored = 0n;

  /** Counts one run. A null spend is one that the reader's level hides, which makes any sum a lower bound. */
  count(sign: 1 | -1, failed: boolean, durationMs: number | null, spend: Spend | null, calls?: Calls): void {
    const { sums } = this;
    const [input, output, cost, isPartial, mayBeHigh] = spend ?? [null, null, null, true];
    const known = (value: number | null): number => (value === null ? 0 : sign);
    sums.runs += sign;
    if (failed) sums.failed += sign;
    sums.input += sign * (input ?? 0);
    sums.withInput += known(input);
    sums.output += sign * (output ?? 0);
    sums.withOutput += known(output);
    sums.cost += sign * (cost ?? 0);
    sums.withCost += known(cost);
    if (isPartial) sums.unpriced += sign;
    if (mayBeHigh) sums.mayBeHigh += sign;
    if (durationMs !== null) this.ofRuns.count(durationMs, sign);
    if (calls === undefined) return;
    sums.calls += sign * calls[0];
    sums.failedCalls += sign * calls[1];
    this.ofCalls.addStored(calls[2], sign);
  }

  /** Adds figures that `toStored` wrote. */
  addStored(stored: string): void {
    this.addParsed(JSON.parse(stored) as StoredFigures, true);
  }

  addParsed([sums, ofRuns, ofCalls, scored]: StoredFigures, withSpend: boolean): void {
    (withSpend ? SUMS : AT_NAMES).forEach((name, at) => (this.sums[name] += sums[at] ?? 0));
    if (!withSpend) this.sums.unpriced += sums[0] ?? 0;
    this.ofRuns.addStored(ofRuns);
    this.ofCalls.addStored(ofCalls);
    if (scored !== undefined) this.scored += BigInt(scored);
  }

  toStored(): string {
    const stored = [SUMS.map((name) => this.sums[name]), this.ofRuns.toStored(), this.ofCalls.toStored()];
    return JSON.stringify(this.scored === 0n ? stored : [...stored, String(this.scored)]);
  }

  add(other: Figures): void {
    for (const name of SUMS) this.sums[name] += other.sums[name];
    this.ofRuns.addStored(other.ofRuns.toStored());
    this.ofCalls.addStored(other.ofCalls.toStored());
    this.scored += other.scored;
  }
}
