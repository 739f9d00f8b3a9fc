/** Totals and problems are counted by the quarter of an hour, since every zone's days begin on one. */
export const QUARTER_MS = 15 * 60 * 1000;
