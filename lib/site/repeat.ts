import { setTimeout as sleep } from "node:timers/promises";
import { log, logError } from "./log";
import { shutdown } from "./shutdown";

/** Does background work again and again until shutdown. Of a row of failures only the first is logged. */
export function repeat(name: string, pauseMs: number, work: () => Promise<void>, firstPauseMs = pauseMs): void {
  const { signal } = shutdown();
  void (async () => {
    let isFailing = false;
    for (let pause = firstPauseMs; ; pause = pauseMs) {
      await sleep(pause, undefined, { ref: false });
      if (signal.aborted) return;
      try {
        await work();
        if (isFailing) log("info", `${name} works again`);
        isFailing = false;
      } catch (error) {
        if (!isFailing) logError(`${name} failed, and will be tried again`, error);
        isFailing = true;
      }
    }
  })();
}
