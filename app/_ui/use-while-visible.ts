import { useEffect, useEffectEvent } from "react";

/** Does something at once, again after each rest while the page is in view, and whenever it comes back into view. */
export function useWhileVisible(work: (signal: AbortSignal) => Promise<unknown>, restMs: number, key = ""): void {
  const start = useEffectEvent(work);
  useEffect(() => {
    let attempt = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    function stop(): void {
      attempt.abort();
      clearTimeout(timer);
    }
    async function again(): Promise<void> {
      stop();
      if (document.hidden) return;
      const { signal } = (attempt = new AbortController());
      // The next attempt makes up for one that fails.
      await start(signal).catch(() => {});
      if (!signal.aborted) timer = setTimeout(again, restMs);
    }
    void again();
    document.addEventListener("visibilitychange", again);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", again);
    };
  }, [restMs, key]);
}
