export type Release = () => void;

/** Bytes that work may have in memory at once. Those who find no room wait in the order that they came. */
export class Allowance {
  private used = 0;
  private readonly waiting = new Set<{ bytes: number; begin(): void }>();

  constructor(private readonly limit: number) {}

  /** More than the limit is let in alone. Gives null if no room was found in time. */
  take(bytes: number): Promise<Release>;
  take(bytes: number, patienceMs: number): Promise<Release | null>;
  take(bytes: number, patienceMs?: number): Promise<Release | null> {
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined = undefined;
      const begin = (): void => {
        clearTimeout(timer);
        resolve(() => {
          this.used -= bytes;
          this.admit();
        });
      };
      const waiter = { bytes, begin };
      this.waiting.add(waiter);
      this.admit();
      if (patienceMs === undefined || !this.waiting.has(waiter)) return;
      timer = setTimeout(() => {
        this.waiting.delete(waiter);
        resolve(null);
        this.admit();
      }, patienceMs);
    });
  }

  async during<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
    const release = await this.take(bytes);
    try {
      return await work();
    } finally {
      release();
    }
  }

  private admit(): void {
    for (const waiter of this.waiting) {
      if (this.used > 0 && this.used + waiter.bytes > this.limit) return;
      this.used += waiter.bytes;
      this.waiting.delete(waiter);
      waiter.begin();
    }
  }
}
