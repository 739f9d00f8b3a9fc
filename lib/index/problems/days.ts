import { QUARTER_MS } from "../quarter";

const QUARTERS_A_DAY = 96;

/** The runs in each quarter of a day that has any. */
export type Quarters = Record<string, number>;

/** The day since 1970 (UTC), and the quarter of it. */
export function quarterOf(listedAt: string): [day: number, quarter: number] {
  const quarter = Math.floor((Date.parse(listedAt) || 0) / QUARTER_MS);
  const day = Math.floor(quarter / QUARTERS_A_DAY);
  return [day, quarter - day * QUARTERS_A_DAY];
}

/** When each quarter of a stored day begins, with its runs. */
export function quartersIn(row: { day: number; quarters: string }): [at: number, runs: number][] {
  return Object.entries(JSON.parse(row.quarters) as Quarters).map(([quarter, runs]) => [
    (row.day * QUARTERS_A_DAY + Number(quarter)) * QUARTER_MS,
    runs,
  ]);
}
