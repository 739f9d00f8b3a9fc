import { packJson, unpackJson, type Bytes } from "../db/pack";
import { emptySummary, type Summary } from "../outline/summary";

/** As text, a summary would be most of its run's row. */
export function packSummary(summary: Summary): Bytes {
  return packJson(summary);
}

/** A run has none between an upgrade and the rebuilding of its index. */
export function summaryOf({ summary }: { summary: Uint8Array | null }): Summary {
  return summary === null ? emptySummary() : (unpackJson(summary) as Summary);
}
