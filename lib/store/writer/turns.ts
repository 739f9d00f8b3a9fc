// Decides which of the waiting writes go in the next commit. A live run's write waits for the commit that is under way,
// so speed is traded for its delay.

const BULK_COMMIT_EVENTS = 512;
const COMMIT_EVENTS = 128;
const WATCHED_COMMIT_EVENTS = 32;

// A write of up to this many events is taken to be a live run's, which goes on for a while.
const SMALL_WRITE = 4;
const LIVE_FOR_MS = 5000;

// Each event of a write puts it this far back in the queue: small writes go first, and large ones still get their turn.
const DELAY_PER_EVENT_MS = 20;

/** A write counts as at least one event for each stretch of this size, which bounds a commit's bytes too. */
export const BYTES_PER_EVENT = 4096;

export interface Sized {
  /** About how many events the write adds. */
  size: number;
  /** It is part of a long request, and so no live run's, however few events it has. */
  isBulk?: boolean;
}

export function isSmall({ size, isBulk }: Sized): boolean {
  return size <= SMALL_WRITE && !isBulk;
}

export class Turns<Write extends Sized> {
  private waiting: { write: Write; turnAt: number }[] = [];
  private followsLarge = false;
  private liveUntil = 0;

  /** With `liveRunsAreElsewhere`, this queue never sees a live run's write, so a watched run is taken to be live. */
  constructor(
    private readonly liveRunsAreElsewhere: boolean,
    private readonly isWatched: () => boolean,
    private readonly now: () => number = () => performance.now(),
  ) {}

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  get hasSmall(): boolean {
    return this.waiting.some(({ write }) => isSmall(write));
  }

  /** How many events of large writes a commit takes. */
  get commitEvents(): number {
    const isLive = this.now() < this.liveUntil;
    if ((isLive || this.liveRunsAreElsewhere) && this.isWatched()) return WATCHED_COMMIT_EVENTS;
    return isLive ? COMMIT_EVENTS : BULK_COMMIT_EVENTS;
  }

  add(write: Write): void {
    this.waiting.push({ write, turnAt: this.now() + Math.min(write.size, COMMIT_EVENTS) * DELAY_PER_EVENT_MS });
  }

  /** Small writes pass large ones and commit by themselves, but not twice running, which could starve an upload. */
  take(): Write[] {
    const inTurn = this.waiting.sort((left, right) => left.turnAt - right.turnAt).map(({ write }) => write);
    const batch = this.fitting(this.followsLarge && this.hasSmall ? inTurn.filter(isSmall) : inTurn);
    const taken = new Set(batch);
    this.waiting = this.waiting.filter(({ write }) => !taken.has(write));
    this.followsLarge = !batch.every(isSmall);
    if (batch.every(isSmall)) this.liveUntil = this.now() + LIVE_FOR_MS;
    return batch;
  }

  /** The first writes that there is room for. There is always room for one large write, which cannot be divided. */
  private fitting(inTurn: readonly Write[]): Write[] {
    const room = this.commitEvents;
    const events = { small: 0, large: 0 };
    const end = inTurn.findIndex((write) => {
      if (isSmall(write)) return (events.small += write.size) > COMMIT_EVENTS;
      const isFirst = events.large === 0;
      events.large += write.size;
      return !isFirst && events.large > room;
    });
    return inTurn.slice(0, end === -1 ? undefined : end);
  }
}
