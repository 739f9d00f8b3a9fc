import { subscribe } from "../../db/notifications";

// A stream looks again this often even with no notification, in case one was lost.
const LOOK_AGAIN_MS = 5000;

/** Wakes streams when their topics change: at once after a pause, and at most once an interval in a burst. */
export class Signal {
  /** Goes up each time the waiters are woken. */
  version = 0;
  private readonly waiters = new Set<() => void>();
  private readonly unsubscribe: () => void;
  private readonly fallback = setInterval(() => this.notify(), LOOK_AGAIN_MS);
  private cooling: NodeJS.Timeout | undefined;
  private isPending = false;

  constructor(
    topics: readonly string[],
    private readonly intervalMs: () => number,
  ) {
    this.unsubscribe = subscribe(topics, () => this.notify());
  }

  /** Resolves once the version is past `seen`, or the stream is stopped. */
  async after(seen: number, stop: AbortSignal): Promise<void> {
    if (this.version > seen || stop.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.waiters.delete(wake);
        stop.removeEventListener("abort", wake);
        resolve();
      };
      this.waiters.add(wake);
      stop.addEventListener("abort", wake);
    });
  }

  close(): void {
    this.unsubscribe();
    clearInterval(this.fallback);
    clearTimeout(this.cooling);
  }

  private notify(): void {
    this.isPending = this.cooling !== undefined;
    if (this.isPending) return;
    this.version++;
    for (const wake of this.waiters) wake();
    this.cooling = setTimeout(() => {
      this.cooling = undefined;
      if (this.isPending) this.notify();
    }, this.intervalMs());
  }
}
