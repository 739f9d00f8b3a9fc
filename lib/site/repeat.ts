import { setTimeout as sleep } from "node:timers/promises";
import { logError } from "./log";
import { shutdown } from "./shutdown";

/** Does background work again and again until shutdown. Of a row of failures only the first is logged. */
export function repeat(name: string, pauseMs: number, work: () => Promise<void>): void {
  void (async () => {
    let isFailing = false;
    while (!shutdown().signal.aborted) {
      await sleep(pauseMs, undefined, { ref: false });
      try {
        await work();
        isFailing = false;
      } catch (error) {
        if (!isFailing) logError(`${name} failed, and will be tried again`, error);
        isFailing = true;
      }
    }
  })();
}
