import type { FiguresReader } from "./figures-reader";

/** Each bin is this much wider than the one before, which bounds the error of a percentile. */
const BIN_GROWTH = 1.05;

// Some 20,000 years, which only a made-up latency passes.
const LAST_BIN = 700;

/** A histogram of whole milliseconds. */
export class Durations {
  /** A count and its milliseconds for each bin from `first` to the last in use. A breakdown may hold very many of these. */
  private readonly bins: number[] = [];
  private first = 0;

  count(ms: number, sign: 1 | -1 = 1): void {
    this.addToBin(Math.min(LAST_BIN, Math.floor(Math.log(1 + ms) / Math.log(BIN_GROWTH))), sign, sign * ms);
  }

  addStored(stored: readonly number[], sign: 1 | -1 = 1): void {
    for (let at = 0; at < stored.length; at += 3)
      this.addToBin(stored[at] ?? 0, sign * (stored[at + 1] ?? 0), sign * (stored[at + 2] ?? 0));
  }

  addNext(reader: FiguresReader): void {
    for (reader.enterList(); reader.hasNumber;) this.addToBin(reader.number(), reader.number(), reader.number());
  }

  /** For each bin in use, its number, its count, and its milliseconds together. */
  toStored(): number[] {
    const stored: number[] = [];
    for (let at = 0; at < this.bins.length; at += 2) {
      const [count, ms] = [this.bins[at] as number, this.bins[at + 1] as number];
      if (count !== 0 || ms !== 0) stored.push(this.first + at / 2, count, ms);
    }
    return stored;
  }

  /** By nearest rank: the mean of the bin that holds that one, and so exact where no other is close to it. */
  percentile(percent: number): number | null {
    const counts = this.bins.filter((_, at) => at % 2 === 0);
    let rank = Math.ceil((counts.reduce((sum, count) => sum + count, 0) * percent) / 100);
    const at = counts.findIndex((count) => count > 0 && (rank -= count) <= 0);
    return at === -1 ? null : Math.round((this.bins[2 * at + 1] as number) / (counts[at] as number));
  }

  private addToBin(number: number, count: number, ms: number): void {
    const { bins } = this;
    if (bins.length === 0) this.first = number;
    for (; this.first > number; this.first--) bins.unshift(0, 0);
    const at = 2 * (number - this.first);
    while (bins.length <= at) bins.push(0, 0);
    (bins[at] as number) += count;
    (bins[at + 1] as number) += ms;
  }
}
