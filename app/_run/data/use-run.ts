import { useEffect, useRef, useState } from "react";
import { api } from "@/app/_ui/api";
import { useIsVisible } from "@/app/_ui/use-media";
import type { Outline } from "@/lib/outline/tree/outline";
import type { RunDetail } from "@/lib/reader/run-view";
import { sourceUrl, type RunSource } from "./source";
import { loadCosts } from "./use-costs";

const TICK_MS = 500;
const QUIET_TICKS = 8;
const PRICE_CHECK_MS = 3000;
const PAST_EVERY_STEP = 2 ** 30;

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

  // All that can change in an ended run is its cost, when an admin changes a price.
  const cost = run.cost_usd;
  useEffect(() => {
    if (!visible || isOpen || cost === undefined) return;
    const asking = new AbortController();
    let timer = setTimeout(check, PRICE_CHECK_MS);
    async function check(): Promise<void> {
      try {
        if ((await loadCosts(source, PAST_EVERY_STEP, asking.signal)).cost_usd !== cost)
          setRun(await api<RunDetail>("GET", sourceUrl(source), undefined, asking.signal));
      } catch {
        // It is asked again.
      }
      if (!asking.signal.aborted) timer = setTimeout(check, PRICE_CHECK_MS);
    }
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [source, visible, isOpen, cost]);

  return run;
}
