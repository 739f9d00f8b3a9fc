/** Each bin is this much wider than the one before, which bounds the error of a percentile. */
const BIN_GROWTH = 1.05;

/** A histogram of whole milliseconds. */
export class Durations {
  /** Made on first use, since a breakdown may hold very many of these. */
  private bins: Map<number, [count: number, ms: number]> | undefined;

  count(ms: number, sign: 1 | -1 = 1): void {
    this.addToBin(Math.floor(Math.log(1 + ms) / Math.log(BIN_GROWTH)), sign, sign * ms);
  }

  addStored(stored: readonly number[], sign: 1 | -1 = 1): void {
    for (let at = 0; at < stored.length; at += 3)
      this.addToBin(stored[at] ?? 0, sign * (stored[at + 1] ?? 0), sign * (stored[at + 2] ?? 0));
  }

  /** For each bin in use, its number, its count, and its milliseconds together. */
  toStored(): number[] {
    const stored: number[] = [];
    for (const [bin, [count, ms]] of this.inOrder()) if (count !== 0 || ms !== 0) stored.push(bin, count, ms);
    return stored;
  }

  /** By nearest rank: the mean of the bin that holds that one, and so exact where no other is close to it. */
  percentile(percent: number): number | null {
    const bins = this.inOrder().map(([, bin]) => bin);
    let rank = Math.ceil((bins.reduce((sum, [count]) => sum + count, 0) * percent) / 100);
    for (const [count, ms] of bins) if (count > 0 && (rank -= count) <= 0) return Math.round(ms / count);
    return null;
  }

  private inOrder(): [number, [count: number, ms: number]][] {
    return [...(this.bins ?? [])].sort(([left], [right]) => left - right);
  }

  private addToBin(number: number, count: number, ms: number): void {
    const bin = (this.bins ??= new Map()).get(number);
    if (bin === undefined) return void this.bins.set(number, [count, ms]);
    bin[0] += count;
    bin[1] += ms;
  }
}
