import { useEffect, useState } from "react";

/** The time, ticking while `active`. Null otherwise, and until the first tick. */
export function useNow(active: boolean, everyMs = 100): number | null {
  const [now, setNow] = useState<number | null>(null);
  useEffect(() => {
    if (!active) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [active, everyMs]);
  return active ? now : null;
}
