import { setImmediate as nextTurn } from "node:timers/promises";
import { warn } from "../common/warn";
import type { Outbox } from "./outbox";
import { post, type Destination, type Reply } from "./post";

const GATHER_MS = 50;
const CONNECTIONS = 8;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 4000;
// While someone waits in `flush`, a site that comes back should be found soon.
const HURRIED_RETRY_MS = 250;
const HEARTBEAT = { shortestMs: 1000, longestMs: 60_000, msPerOpenRun: 100 };

/** Sends the outboxes of one destination. No timer or socket of its own keeps the process alive, but for `flush`. */
export class Courier {
  /** The size of all that waits. */
  bytes = 0;
  /** Runs that have begun and not ended. */
  readonly open = new Set<Outbox>();
  /** In the order of their turns. */
  private readonly due = new Set<Outbox>();
  private readonly sending = new Set<Outbox>();
  private readonly flushes = new Set<(reply: Reply) => void>();
  private failures = 0;
  private wasRefused = false;
  private timer: NodeJS.Timeout | undefined;
  private yieldedAt = 0;

  constructor(
    readonly destination: Destination,
    private readonly bufferBytes: number,
  ) {
    setInterval(() => this.beat(), HEARTBEAT.shortestMs / 2).unref();
  }

  get isFailing(): boolean {
    return this.failures > 0;
  }

  unsent(): Outbox[] {
    return [...new Set([...this.sending, ...this.due])].filter((outbox) => outbox.length > 0);
  }

  hasRoom(bytes: number, share: number): boolean {
    return this.bytes + bytes <= this.bufferBytes * share;
  }

  enqueue(outbox: Outbox): void {
    this.due.add(outbox);
    this.schedule();
  }

  /** A graph that never waits for I/O never lets a timer fire. Awaiting this now and then gives delivery its turn. */
  breathe(): Promise<void> | undefined {
    const now = performance.now();
    if (now - this.yieldedAt < GATHER_MS) return undefined;
    this.yieldedAt = now;
    return nextTurn();
  }

  complain(message: string): void {
    warn(`delivery ${this.destination.site}`, message);
  }

  flush(timeoutMs: number): Promise<boolean> {
    const goals = this.unsent().map((outbox) => ({ outbox, goal: outbox.settled + outbox.length }));
    if (goals.length === 0) return Promise.resolve(!this.wasRefused);

    return new Promise((resolve) => {
      const finish = (isDelivered: boolean): void => {
        clearTimeout(deadline);
        this.flushes.delete(check);
        resolve(isDelivered);
      };
      const check = ({ kind }: Reply): void => {
        if (kind === "misdirected") finish(false);
        else if (goals.every(({ outbox, goal }) => outbox.settled >= goal))
          finish(goals.every(({ outbox }) => !outbox.isRefused));
      };
      const deadline = setTimeout(() => {
        this.complain(
          `${this.destination.site} has not taken everything after ${timeoutMs} ms. Check the address in RUNGLASS_URL, and that the site is up.`,
        );
        finish(false);
      }, timeoutMs);
      this.flushes.add(check);
      this.dispatch();
    });
  }

  private schedule(): void {
    if (this.timer !== undefined || this.due.size === 0) return;
    this.timer = setTimeout(() => this.dispatch(), this.delay()).unref();
  }

  private delay(): number {
    if (!this.isFailing) return GATHER_MS;
    const longest = this.flushes.size > 0 ? HURRIED_RETRY_MS : LONGEST_RETRY_MS;
    return Math.min(longest, FIRST_RETRY_MS * 2 ** this.failures) * (0.5 + Math.random() / 2);
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const outbox of this.due) {
      // A site that is away is asked by one request at a time.
      if (this.sending.size >= (this.isFailing ? 1 : CONNECTIONS)) return;
      if (!this.sending.has(outbox)) void this.send(outbox);
    }
  }

  private async send(outbox: Outbox): Promise<void> {
    this.due.delete(outbox);
    this.sending.add(outbox);
    const { path, body, count } = outbox.batch();
    const isBehind = outbox.length > count;
    const reply = await post(this.destination, path, body);
    this.sending.delete(outbox);
    outbox.sentAt = performance.now();

    this.note(reply, outbox, count);
    if (outbox.length > 0) this.due.add(outbox);
    else this.due.delete(outbox);
    for (const check of this.flushes) check(reply);
    const isUrgent = isBehind || this.flushes.size > 0 || this.due.size > CONNECTIONS;
    if (isUrgent && !this.isFailing) this.dispatch();
    else this.schedule();
  }

  private note(reply: Reply, outbox: Outbox, count: number): void {
    this.failures = reply.kind === "unreachable" || reply.kind === "misdirected" ? this.failures + 1 : 0;
    this.wasRefused = reply.kind === "refused";
    switch (reply.kind) {
      case "held":
        return outbox.acknowledge(count);
      case "gap":
        return outbox.rewind(reply.next);
      case "rejected":
        return outbox.narrow(count, reply.cause);
      case "refused":
        if (reply.what === "key") this.complain(`${reply.cause} Runs are not being recorded.`);
        return outbox.abandon(reply.what === "run" ? reply.cause : undefined);
      default:
        // One failure may be no more than an idle connection closing.
        if (this.failures > 1 || reply.kind === "misdirected")
          this.complain(`${reply.cause} Delivery is being retried.`);
    }
  }

  /** The more runs are open, the less often each is heard from, so that heartbeats stay a small load. */
  private beat(): void {
    const { shortestMs, longestMs, msPerOpenRun } = HEARTBEAT;
    const quietMs = Math.min(longestMs, Math.max(shortestMs, this.open.size * msPerOpenRun));
    for (const outbox of this.open) {
      if (!outbox.isRefused && performance.now() - outbox.sentAt >= quietMs) this.enqueue(outbox);
    }
  }
}
