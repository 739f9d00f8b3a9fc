// The allow-list for totals.
import type { Figures } from "../../index/totals/figures";
import { reaches, type Level } from "../../levels/level";
import type { ShownCalls, ShownFigures } from "./view";

export function shownCost(
  { sums }: Figures,
  level: Level,
): Pick<ShownFigures, "cost_usd" | "cost_is_partial" | "cost_may_be_high"> {
  if (!reaches(level, "usage")) return {};
  return {
    cost_usd: sums.withCost > 0 ? sums.cost / 1e9 : null,
    cost_is_partial: sums.withCost > 0 && sums.unpriced > 0,
    cost_may_be_high: sums.mayBeHigh > 0,
  };
}

export function shownFigures(figures: Figures, level: Level): ShownFigures {
  const { sums, ofRuns } = figures;
  return {
    runs: sums.runs,
    failed: sums.failed,
    p50_ms: ofRuns.percentile(50),
    p95_ms: ofRuns.percentile(95),
    ...(reaches(level, "usage") && {
      input_tokens: sums.withInput > 0 ? sums.input : null,
      output_tokens: sums.withOutput > 0 ? sums.output : null,
    }),
    ...shownCost(figures, level),
  };
}

export function shownCalls({ sums, ofCalls }: Figures): ShownCalls {
  return {
    calls: sums.calls,
    failed_calls: sums.failedCalls,
    call_p50_ms: ofCalls.percentile(50),
    call_p95_ms: ofCalls.percentile(95),
  };
}
