import { subscribe } from "../../db/notifications";

// A stream looks again this often even with no notification, in case one was lost.
const LOOK_AGAIN_MS = 5000;

/** Wakes streams when their topics change: at once after a pause, and at most once an interval in a burst. */
export class Signal {
  /** Goes up each time the waiters are woken. */
  version = 0;
  private readonly waiters = new Map<AbortSignal, () => void>();
  private readonly listenedTo = new WeakSet<AbortSignal>();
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

  /** Resolves once the version is past `seen`, or the stream is stopped. Each stream has a `stop` of its own. */
  after(seen: number, stop: AbortSignal): Promise<void> | undefined {
    if (this.version > seen || stop.aborted) return undefined;
    // One listener for a stream's whole life, since adding and removing one costs more than the rest of a wait.
    if (!this.listenedTo.has(stop)) {
      this.listenedTo.add(stop);
      stop.addEventListener("abort", () => this.wake(stop));
    }
    return new Promise((resolve) => this.waiters.set(stop, resolve));
  }

  close(): void {
    this.unsubscribe();
    clearInterval(this.fallback);
    clearTimeout(this.cooling);
  }

  private wake(stop: AbortSignal): void {
    this.waiters.get(stop)?.();
    this.waiters.delete(stop);
  }

  private notify(): void {
    this.isPending = this.cooling !== undefined;
    if (this.isPending) return;
    this.version++;
    for (const stop of this.waiters.keys()) this.wake(stop);
    this.cooling = setTimeout(() => {
      this.cooling = undefined;
      if (this.isPending) this.notify();
    }, this.intervalMs());
  }
}
