import { useEffect, useEffectEvent } from "react";
import { useIsVisible } from "./use-media";

/** Calls `again` once `ms` have passed with the page in view. Null waits, as while an earlier call is under way. */
export function useRepeat(ms: number | null, again: () => void): void {
  const visible = useIsVisible();
  const call = useEffectEvent(again);
  useEffect(() => {
    if (ms === null || !visible) return;
    const timer = setInterval(call, ms);
    return () => clearInterval(timer);
  }, [ms, visible]);
}
