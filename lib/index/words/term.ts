import type { Sql } from "../../db/sql";

export type KeyRange = [low: number, high: number];

/** A set of runs, which a query can either list or ask about run by run. */
export interface Term {
  /** Selects the runs' keys as `runKey`, perhaps with repeats. It may leave out those outside the range. */
  keys(range?: KeyRange): Sql;
  /** Selects those among a few runs, each once. Given where even the first of `keys` costs as much as all. */
  among?(runKeys: readonly number[]): Sql;
  /** A condition on a row of "Run". */
  holds: Sql;
  /** For more runs than this, listing a large set is quicker than asking about each. */
  checksUpTo: number;
  /** The run's own row tells, so asking is always quicker than listing. */
  isOnRow?: boolean;
  /** Any query about it can take long. */
  isSlow?: boolean;
  /** A time such that none of the runs lies strictly between `from` and it. Null if none lies beyond `from`. */
  nextTime?(from: string, isAscending: boolean): Promise<string | null>;
}
