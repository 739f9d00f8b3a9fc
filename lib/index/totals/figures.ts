// Figures that can be added and taken away again, so that a run which changes never has its hour counted afresh.

/** Each bin of durations is this much wider than the one before, which bounds the error of a percentile. */
const BIN_GROWTH = 1.05;

/** Tokens, and billionths of a dollar. Whole numbers, which add up the same in any order. Null is unknown. */
export type Spend = [input: number | null, output: number | null, cost: number | null, isPartial: boolean];

const SUMS = ["runs", "failed", "input", "withInput", "output", "withOutput", "cost", "withCost", "unpriced"] as const;

export class Figures {
  readonly sums = Object.fromEntries(SUMS.map((name) => [name, 0])) as Record<(typeof SUMS)[number], number>;
  /** At twice a bin's number, how many runs it has, and after that their milliseconds together. */
  private readonly bins: number[] = [];

  count(sign: 1 | -1, failed: boolean, durationMs: number | null, [input, output, cost, isPartial]: Spend): void {
    const { sums } = this;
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
    if (durationMs !== null)
      this.addToBin(Math.floor(Math.log(1 + durationMs) / Math.log(BIN_GROWTH)), sign, sign * durationMs);
  }

  /** Adds figures that `toStored` wrote. */
  addStored(stored: string): void {
    const numbers = JSON.parse(stored) as number[];
    SUMS.forEach((name, at) => (this.sums[name] += numbers[at] ?? 0));
    for (let at = SUMS.length; at < numbers.length; at += 3)
      this.addToBin(numbers[at] ?? 0, numbers[at + 1] ?? 0, numbers[at + 2] ?? 0);
  }

  toStored(): string {
    const numbers = SUMS.map((name) => this.sums[name]);
    for (let at = 0; at < this.bins.length; at += 2) {
      const [runs = 0, ms = 0] = [this.bins[at], this.bins[at + 1]];
      if (runs !== 0 || ms !== 0) numbers.push(at / 2, runs, ms);
    }
    return JSON.stringify(numbers);
  }

  add(other: Figures): void {
    for (const name of SUMS) this.sums[name] += other.sums[name];
    for (let at = 0; at < other.bins.length; at += 2)
      this.addToBin(at / 2, other.bins[at] ?? 0, other.bins[at + 1] ?? 0);
  }

  /** By nearest rank: the mean of the bin that holds that run, and so exact where no other run is close to it. */
  percentile(percent: number): number | null {
    const timed = this.bins.reduce((sum, runs, at) => (at % 2 === 0 ? sum + runs : sum), 0);
    let rank = Math.ceil((timed * percent) / 100);
    for (let at = 0; at < this.bins.length; at += 2) {
      const runs = this.bins[at] ?? 0;
      if (runs > 0 && (rank -= runs) <= 0) return Math.round((this.bins[at + 1] ?? 0) / runs);
    }
    return null;
  }

  private addToBin(bin: number, runs: number, ms: number): void {
    const { bins } = this;
    while (bins.length < 2 * bin + 2) bins.push(0);
    bins[2 * bin] = (bins[2 * bin] ?? 0) + runs;
    bins[2 * bin + 1] = (bins[2 * bin + 1] ?? 0) + ms;
  }
}
