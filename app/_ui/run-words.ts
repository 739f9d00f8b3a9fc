import { isOfCost } from "@/lib/outline/doubts";
import { momentOf } from "@/lib/outline/tree/step";
import type { RunView } from "@/lib/reader/run-view";
import type { Source } from "@/lib/sources/source";
import { formatCost } from "./format";

export const SOURCE_NAMES: Record<Source, string> = {
  provrun: "provrun",
  runglass: "Runglass SDK",
  proviras: "Proviras",
  otlp: "OpenTelemetry",
  langsmith: "LangSmith",
  "claude-code": "Claude Code log",
  codex: "Codex log",
  atif: "ATIF trajectory",
  "otlp-file": "OpenTelemetry file",
  langfuse: "Langfuse export",
  "langsmith-file": "LangSmith export",
};

/** The best name that the level gives. */
export function titleOf(run: RunView): string {
  return run.title || run.agent || run.id;
}

/** In milliseconds. A run that has not ended has one only while `now` ticks, and one of a single moment has none. */
export function durationOf(run: RunView, now: number | null): number | null {
  const start = momentOf(run.started_at);
  const end = run.status === "running" ? now : momentOf(run.ended_at);
  return start === null || end === null || start === end ? null : Math.max(0, end - start);
}

/** A cost may be too low for a model without a price, and too high for a discount that is not known. */
export function costWords(cost: number | null | undefined, partial: boolean | undefined, mayBeHigh?: boolean): string {
  const sign = mayBeHigh ? (partial ? "≈" : "≤") : partial ? "≥" : "";
  const words = formatCost(cost);
  // "Less than" is untrue of a sum that leaves some calls out.
  if (words.startsWith("<")) return partial ? ">$0" : words;
  return (typeof cost === "number" && (cost > 0 || partial) ? sign : "") + words;
}

export function runCostWords({ cost_usd, cost_is_partial, unreported }: RunView): string {
  return costWords(cost_usd, cost_is_partial, unreported?.some(isOfCost));
}
