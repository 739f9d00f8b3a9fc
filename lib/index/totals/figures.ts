// Figures that can be added and taken away again, so that a run which changes never has its period counted afresh.
import { Durations } from "./durations";
import { FiguresReader } from "./figures-reader";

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

const SUMS = [
  "runs",
  "failed",
  "calls",
  "failedCalls",
  "input",
  "withInput",
  "output",
  "withOutput",
  "cost",
  "withCost",
  "unpriced",
  "mayBeHigh",
] as const;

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
    this.addNext(new FiguresReader(stored), true);
  }

  /** In the order of `SUMS`, and spelled out, since a loop over names is slow where thousands are added. */
  addNext(reader: FiguresReader, withSpend: boolean): void {
    const { sums } = this;
    reader.enterList();
    const runs = reader.number();
    sums.runs += runs;
    sums.failed += reader.number();
    sums.calls += reader.number();
    sums.failedCalls += reader.number();
    if (withSpend) {
      sums.input += reader.number();
      sums.withInput += reader.number();
      sums.output += reader.number();
      sums.withOutput += reader.number();
      sums.cost += reader.number();
      sums.withCost += reader.number();
      sums.unpriced += reader.number();
      sums.mayBeHigh += reader.number();
    } else {
      sums.unpriced += runs;
    }
    this.ofRuns.addNext(reader);
    this.ofCalls.addNext(reader);
    const scored = reader.lastString();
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
