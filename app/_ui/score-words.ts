import type { ScoreSummary } from "@/lib/reader/annotation-views";
import { formatScore, formatShare } from "./format";

export function valueWords(value: number | boolean | string | null | undefined): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? formatScore(value) : (value ?? "hidden");
}

export function summaryWords({ type, mean, label }: ScoreSummary): string {
  if (type === "label") return valueWords(label);
  if (type === "number") return formatScore(mean);
  return mean === 0 || mean === 1 ? valueWords(mean === 1) : `${formatShare(mean)} yes`;
}

/** What someone typed as a score. */
export function valueTyped(text: string): number | boolean | string {
  const word = text.trim();
  if (/^(?:yes|true|no|false)$/i.test(word)) return /^[yt]/i.test(word);
  return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(word) ? Number(word) : word;
}
