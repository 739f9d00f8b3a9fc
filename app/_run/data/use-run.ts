import { useEffect, useRef, useState } from "react";
import { api } from "@/app/_ui/api";
import { useIsVisible } from "@/app/_ui/use-media";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { Outline } from "@/lib/outline/tree/outline";
import type { Costs } from "@/lib/outline/tree/sums";
import type { RunDetail } from "@/lib/reader/run-view";
import { sourceUrl, type RunSource } from "./source";

const TICK_MS = 500;
const QUIET_TICKS = 8;

/**
 * The run's status, totals and answer, kept current. They are asked for again when the feed has moved, and now and
 * then while the run is open, since a stall is no item.
 */
export function useRun(source: RunSource, initial: RunDetail, outline: Outline): RunDetail {
  const [run, setRun] = useState(initial);
  const askedAt = useRef("");
  const visible = useIsVisible();
  const isOpen = run.evidence === "open";
  const knownParts = run.parts;

  useEffect(() => {
    if (!visible) return;
    const asking = new AbortController();
    let quiet = 0;
    let busy = false;
    const timer = setInterval(async () => {
      const position = `${outline.events} ${outline.outcome}`;
      const mayDiffer = isOpen || (outline.runRecords.at(-1)?.part ?? 0) > knownParts;
      if (busy || !mayDiffer || (position === askedAt.current && ++quiet < QUIET_TICKS)) return;
      // The totals may trail the feed, so one more look follows soon after the last item.
      quiet = position === askedAt.current ? 0 : QUIET_TICKS - 3;
      askedAt.current = position;
      busy = true;
      // The feed reports a lost connection or lost access, so a failure here only means trying again.
      await api<RunDetail>("GET", sourceUrl(source), undefined, asking.signal).then(setRun, () => {});
      busy = false;
    }, TICK_MS);
    return () => {
      clearInterval(timer);
      asking.abort();
    };
  }, [source, outline, visible, isOpen, knownParts]);

  return run;
}

/** What each model call cost. Prices live on the server, so this follows the run's total. */
export function useCosts(source: RunSource, run: RunDetail): Costs | undefined {
  const known = useRef<[position: number, cost: number][]>([]);
  const key = typeof run.cost_usd === "number" ? String(run.cost_usd) : null;
  return useLoaded(key, async (signal) => {
    const from = (known.current.at(-1)?.[0] ?? -1) + 1;
    const { costs } = await api<{ costs: [number, number][] }>(
      "GET",
      sourceUrl(source, "/costs", { from }),
      undefined,
      signal,
    );
    known.current = known.current.concat(costs);
    return new Map(known.current);
  }).value;
}
