import { useRef } from "react";
import { api } from "@/app/_ui/api";
import { useLoaded } from "@/app/_ui/use-loaded";
import { costsByPosition, type CallCosts, type Costs } from "@/lib/outline/tree/sums";
import type { RunDetail } from "@/lib/reader/run-view";
import type { StepCosts } from "@/lib/reader/step-costs";
import { sourceUrl, type RunSource } from "./source";

/** Each call's cost is rounded to this. */
const ROUNDING_USD = 1e-9;

export function loadCosts(source: RunSource, from: number, signal: AbortSignal): Promise<StepCosts> {
  return api("GET", sourceUrl(source, "/costs", { from }), undefined, signal);
}

function addsUp({ costs, cost_usd: total }: StepCosts): boolean {
  return Math.abs(costs.reduce((sum, [, cost]) => sum + cost, 0) - (total ?? 0)) <= ROUNDING_USD * costs.length;
}

/** What each model call cost. Prices live on the server, so this follows the run's total. */
export function useCosts(source: RunSource, run: RunDetail): Costs | undefined {
  const known = useRef<CallCosts>({ costs: [], may_be_dearer: [] });
  const key = typeof run.cost_usd === "number" ? String(run.cost_usd) : null;
  const { value } = useLoaded(key, async (signal) => {
    const { costs, may_be_dearer } = known.current;
    const later = await loadCosts(source, (costs.at(-1)?.[0] ?? -1) + 1, signal);
    const joined = {
      ...later,
      costs: costs.concat(later.costs),
      may_be_dearer: may_be_dearer.concat(later.may_be_dearer),
    };
    // Earlier calls change too: with a new price, or when one turns out to repeat another.
    known.current = addsUp(joined) ? joined : await loadCosts(source, 0, signal);
    return costsByPosition(known.current);
  });
  return key === null ? undefined : value;
}
