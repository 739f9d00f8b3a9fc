// Adds up what some runs added to the totals. It takes and gives plain data, so that another thread can do it.
import { database, type Rows } from "../../db/client";
import { inBatches, query, statementOf, type PlainSql } from "../../db/sql";
import { takeSpareTime } from "../../site/share-thread";
import { countedContribution, countIn } from "./contribution";
import { stepAt } from "./cover";
import { Figures } from "./figures";
import { NO_NAME, type Group } from "./kinds";

const RUNS_AT_ONCE = 100;

export interface RunSum {
  groupOfKind: Map<string, Group>;
  /** The start, and the end of each step. */
  bounds: readonly number[];
  /** Only the rows of this name. */
  name?: string;
  /** Names each run by the statement's `label`. */
  isByLabel: boolean;
}

/** `sum` is a place among the sums that were asked for. */
export type AddedRow<Held> = [sum: number, group: Group, step: number, name: string, figures: Held];

/** `runs` selects `listedAt`, `counted` and `label`. The figures come as they are stored. */
export async function addUpRuns(
  runs: PlainSql,
  sums: readonly RunSum[],
  withSpend: boolean,
): Promise<AddedRow<string>[]> {
  type Counted = Pick<Rows.Run, "listedAt" | "counted"> & { label: string | null };
  const added = new Map<string, AddedRow<Figures>>();
  function add({ listedAt, counted, label }: Counted): void {
    const contribution = countedContribution({ counted });
    if (contribution === null) return;
    for (const [at, sum] of sums.entries()) {
      const step = sum.bounds.length > 2 ? stepAt(sum.bounds, Date.parse(listedAt)) : 0;
      for (const row of contribution[4]) {
        const group = sum.groupOfKind.get(row[0]);
        if (group === undefined || (sum.name !== undefined && sum.name !== row[1])) continue;
        const name = sum.isByLabel ? (label ?? NO_NAME) : row[1];
        const key = `${at} ${group} ${step} ${name}`;
        let known = added.get(key);
        if (known === undefined) added.set(key, (known = [at, group, step, name, new Figures()]));
        countIn(known[4], contribution, row, { withSpend });
      }
    }
  }
  for (const batch of inBatches(await query<Counted>(await database(), statementOf(runs)), RUNS_AT_ONCE)) {
    await takeSpareTime();
    batch.forEach(add);
  }
  return Array.from(added.values(), ([at, group, step, name, figures]) => [at, group, step, name, figures.toStored()]);
}
