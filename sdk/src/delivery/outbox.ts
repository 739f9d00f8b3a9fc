import { randomUUID } from "node:crypto";
import { warn } from "../common/warn";

// Below the 1 MB that proxies commonly allow. A larger entry goes alone.
const BATCH_BYTES = 900_000;
// Bodies give way first, so that a full buffer still keeps the tree, the times and the tokens.
const SHARE_FOR_BODIES = 0.75;
const SHARE_FOR_STEPS = 0.95;

interface Entry {
  text: string;
  bytes: number;
  /** The same entry without its payload. */
  bare?: () => string;
  isNotice?: boolean;
  /** A score is no part of the run's log, and goes in a request of its own. */
  isScore?: boolean;
}

type Losses = Partial<Record<"events" | "bodies" | "text_pieces", number>>;

export interface Exit {
  code: number;
  /** What was thrown and not caught, if that is why the process exits. */
  uncaught?: { error: unknown };
}

export interface Batch {
  /** Below the address of runs. */
  path: string;
  body: string;
  count: number;
}

/** What an outbox needs of the courier that sends it. */
interface Carrier {
  bytes: number;
  readonly open: Set<Outbox>;
  hasRoom(bytes: number, share: number): boolean;
  enqueue(outbox: Outbox): void;
}

function entryOf(text: string, bare?: () => string): Entry {
  return { text, bytes: Buffer.byteLength(text), bare };
}

function noticeOf(cause: string, losses: Losses): Entry {
  const notice = {
    type: "event",
    event: "entries_dropped",
    time: new Date().toISOString(),
    data: { cause, ...losses },
  };
  return { ...entryOf(JSON.stringify(notice)), isNotice: true };
}

/** The entries of one run that the site has not acknowledged, in order. */
export class Outbox {
  /** How many entries have left the queue, by delivery or for good. */
  settled = 0;
  isRefused = false;
  sentAt = performance.now();
  /** Ends the run, if the process exits while it is open. */
  onExit: ((exit: Exit) => void) | undefined;
  private readonly writer = randomUUID();
  private queue: Entry[] = [];
  private held = 0;
  private mostEntries = Infinity;
  private losses: Losses | undefined;
  private opening: Entry | undefined;
  private isOpeningDue = false;

  constructor(
    readonly runId: string,
    private readonly courier: Carrier,
  ) {}

  get length(): number {
    return this.queue.length;
  }

  begin(text: string, onExit: (exit: Exit) => void): void {
    this.opening = entryOf(text);
    this.isOpeningDue = true;
    this.onExit = onExit;
    this.courier.open.add(this);
    this.hasOpened();
  }

  addEvent(text: string, bare?: () => string): void {
    if (this.admit(entryOf(text, bare), bare ? SHARE_FOR_BODIES : SHARE_FOR_STEPS)) return;
    this.lose(bare && this.admit(entryOf(bare()), SHARE_FOR_STEPS) ? "bodies" : "events");
  }

  addText(spanId: string, text: string): boolean {
    const isAdded = this.admit(entryOf(JSON.stringify({ type: "text", span_id: spanId, text })), SHARE_FOR_BODIES);
    if (!isAdded) this.lose("text_pieces");
    return isAdded;
  }

  addScore(text: string): void {
    const score = { ...entryOf(text), isScore: true };
    if (this.courier.hasRoom(score.bytes, 1)) this.push(score);
    else warn("score", "The buffer is full, so a score is dropped.");
  }

  /** A run that could begin can always end, and say what it lost. */
  end(text: string, bare: () => string): void {
    this.courier.open.delete(this);
    if (!this.hasOpened()) return;
    const whole = entryOf(text, bare);
    const ending = this.courier.hasRoom(whole.bytes, SHARE_FOR_BODIES) ? whole : entryOf(bare());
    if (ending.text !== text) this.lose("bodies");
    this.reportLosses();
    this.push(ending);
  }

  /** The next request, or the one that follows `skip` entries. With no entries it is a heartbeat. */
  batch(skip = 0): Batch {
    const first = this.queue[skip];
    if (first?.isScore) return { path: `${this.runId}/scores`, body: first.text, count: 1 };
    const texts: string[] = [];
    let bytes = 0;
    for (let entry = this.queue[skip]; entry !== undefined && !entry.isScore; entry = this.queue[skip + texts.length]) {
      bytes += entry.bytes;
      if (texts.length > 0 && (bytes > BATCH_BYTES || texts.length >= this.mostEntries)) break;
      texts.push(entry.text);
    }
    const from = this.held + this.queue.slice(0, skip).filter(({ isScore }) => !isScore).length;
    const body = `{"from":${from},"writer":"${this.writer}","entries":[${texts.join(",")}]}`;
    return { path: this.runId, body, count: texts.length };
  }

  acknowledge(count: number): void {
    if (!this.queue[0]?.isScore) this.held += count;
    this.remove(count);
    this.mostEntries *= 2;
    if (this.courier.open.has(this) && this.queue.length === 0) this.reportLosses();
  }

  /** Goes on from what the site still holds, as after a restore from a backup. */
  rewind(next: number): void {
    const notice = noticeOf("The site no longer held them.", { events: this.held - next });
    const entries = next === 0 && this.opening !== undefined ? [this.opening, notice] : [notice];
    this.held = next;
    this.replaceFirst(0, entries);
  }

  /** Narrows a rejected batch down to the entry at fault, and gives up as little of that as will do. */
  narrow(count: number, cause: string): void {
    const [first] = this.queue;
    if (count > 1) this.mostEntries = Math.ceil(count / 2);
    else if (first?.isScore) {
      warn("score", `${cause} That score is not recorded.`);
      this.remove(1);
    } else if (first === undefined || first.isNotice) this.abandon(cause);
    else {
      warn("rejected", `${cause} An entry is left out, and its run says so.`);
      const { bare } = first;
      const notice = noticeOf(cause, bare ? { bodies: 1 } : { events: 1 });
      this.replaceFirst(1, bare ? [notice, entryOf(bare())] : [notice]);
    }
  }

  /** `cause` is given where the fault is this run's alone. */
  abandon(cause?: string): void {
    if (cause !== undefined) warn("run refused", `${cause} The rest of that run is not recorded.`);
    this.isRefused = true;
    this.remove(this.queue.length);
    this.courier.open.delete(this);
  }

  private hasOpened(): boolean {
    if (this.isOpeningDue && this.opening !== undefined && this.courier.hasRoom(this.opening.bytes, 1)) {
      this.isOpeningDue = false;
      this.push(this.opening);
    }
    return !this.isOpeningDue;
  }

  private admit(entry: Entry, share: number): boolean {
    if (!this.hasOpened() || !this.courier.hasRoom(entry.bytes, share)) return false;
    this.push(entry);
    return true;
  }

  private push(entry: Entry): void {
    if (this.isRefused) return;
    this.queue.push(entry);
    this.courier.bytes += entry.bytes;
    this.courier.enqueue(this);
  }

  private remove(count: number): void {
    for (const { bytes } of this.queue.splice(0, count)) this.courier.bytes -= bytes;
    this.settled += count;
  }

  private replaceFirst(count: number, entries: Entry[]): void {
    this.remove(count);
    this.queue.unshift(...entries);
    this.settled -= entries.length;
    for (const { bytes } of entries) this.courier.bytes += bytes;
  }

  private lose(what: keyof Losses): void {
    this.losses = { ...this.losses, [what]: (this.losses?.[what] ?? 0) + 1 };
    warn("full", "The buffer is full, so bodies and then steps are dropped. Each run says what it lost.");
  }

  private reportLosses(): void {
    if (this.losses === undefined) return;
    this.push(noticeOf("The tracer's buffer was full.", this.losses));
    this.losses = undefined;
  }
}
