import { Refusal } from "../../errors/refusal";
import { Figures } from "../../index/totals/figures";
import { NO_NAME } from "../../index/totals/kinds";

const MAX_NAMES = 200_000;

export type Named = [name: string, figures: Figures];

/** The rows of one group. */
export class NamedFigures {
  private readonly rows = new Map<string, Figures>();

  of(name: string): Figures {
    const known = this.rows.get(name);
    if (known !== undefined) return known;
    if (this.rows.size >= MAX_NAMES) {
      const most = MAX_NAMES.toLocaleString("en-US");
      throw new Refusal(400, "too_many_values", `There are over ${most} values. Choose a shorter period, or a filter.`);
    }
    const figures = new Figures();
    this.rows.set(name, figures);
    return figures;
  }

  get unnamed(): Figures | undefined {
    return this.rows.get(NO_NAME);
  }

  /** Those with a name, the largest first. Ties go by the number of runs, which every level sees, and then by name. */
  ranked(by: keyof Figures["sums"] = "runs"): Named[] {
    // With its keys at hand, since there may be so many that the sort holds up other requests.
    return Array.from(this.rows, (row) => ({ row, name: row[0], size: row[1].sums[by], runs: row[1].sums.runs }))
      .filter(({ name }) => name !== NO_NAME)
      .sort((left, right) => right.size - left.size || right.runs - left.runs || (left.name < right.name ? -1 : 1))
      .map(({ row }) => row);
  }
}
