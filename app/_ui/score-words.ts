import { missingLabelWords, type KeptBodies } from "@/lib/outline/missing-label";
import type { ScoreSummary } from "@/lib/reader/annotation-views";
import { formatScore, formatShare } from "./format";

/** A label is undefined where the level hides it, and null where the run has none to show. */
export function valueWords(value: number | boolean | string | null | undefined, run: KeptBodies): string {
  if (value === null) return missingLabelWords(run);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? formatScore(value) : (value ?? "hidden");
}

export function summaryWords({ type, mean, label }: ScoreSummary, run: KeptBodies): string {
  if (type === "label") return valueWords(label, run);
  if (type === "number") return formatScore(mean);
  return mean === 0 || mean === 1 ? valueWords(mean === 1, run) : `${formatShare(mean)} yes`;
}

/** What someone typed as a score. */
export function valueTyped(text: string): number | boolean | string {
  const word = text.trim();
  if (/^(?:yes|true|no|false)$/i.test(word)) return /^[yt]/i.test(word);
  return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(word) ? Number(word) : word;
}
