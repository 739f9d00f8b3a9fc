import { randomUUID } from "node:crypto";
import type { ScoreOptions, TraceOptions } from "../common/api";
import type { Courier } from "../delivery/courier";
import { Outbox, type Exit } from "../delivery/outbox";
import { fieldsOf, type Fields } from "../common/fields";
import { isoOf, now } from "./clock";
import { contextOf, whoOf, type Who } from "./context";
import { encode, type Encoded } from "./encode";
import { cancelled, errorOf, failureOf, isFailure, type Ending } from "./ending";
import { payloadOf } from "./payload";

const GRAVITY = { completed: 0, waiting: 1, cancelled: 2, failed: 3 };

function entryOf(event: string, at: number, data: Fields, payload?: Encoded): string {
  const marked = payload?.isCut ? { ...data, runglass: { ...fieldsOf(data.runglass), truncated: true } } : data;
  const head = `{"type":"event","event":"${event}","time":"${isoOf(at)}","data":${encode(marked).text}`;
  return payload === undefined ? `${head}}` : `${head},"payload":${payload.text}}`;
}

/**
 * One run. It is open while any invocation is in it, and takes the worst of their outcomes. An invocation after that
 * begins the run's next part.
 */
export class Recording {
  readonly id = randomUUID();
  readonly openSpans = new Set<{ end(ending: Ending): void }>();
  /** The threads of the runs that it started and that have paused. Its answer may be such a run's draft. */
  readonly waitingChildren = new Set<string | undefined>();
  readonly hasBodies: boolean;
  parentRun: string | undefined;
  private readonly outbox: Outbox | undefined;
  private readonly named = { thread: new Set<string | undefined>(), user: new Set<string | undefined>() };
  private invocations = 0;
  private isHeld = false;
  private hasBegun = false;
  private ending: Ending = { outcome: "completed" };

  /** With no courier, nothing is recorded. */
  constructor(
    readonly courier: Courier | undefined,
    private readonly title: string | undefined,
    readonly options: TraceOptions,
  ) {
    this.outbox = courier && new Outbox(this.id, courier);
    this.hasBodies = courier !== undefined && options.bodies !== false;
    this.parentRun = options.parentRun;
  }

  enter(found: TraceOptions): void {
    if (this.invocations++ > 0 || this.outbox === undefined || this.courier === undefined) return;
    this.hasBegun = true;
    this.introduce(found);
    const { key } = this.courier.destination;
    const context = contextOf(
      this.title,
      this.options,
      { ...found, parentRun: found.parentRun ?? this.parentRun },
      key,
    );
    this.outbox.begin(entryOf("run_created", now(), context), (exit) => this.exit(exit));
  }

  /** The end user and the thread that a step is the first to name, by which the run can be found and erased too. */
  introduce(found: Who): Fields | undefined {
    const fresh: Who = {};
    for (const role of ["thread", "user"] as const) {
      const name = found[role];
      if (name === undefined || this.options[role] !== undefined || this.named[role].has(name)) continue;
      this.named[role].add(name);
      fresh[role] = name;
    }
    return this.courier && whoOf(fresh, this.options, this.courier.destination.key);
  }

  leave(ending: Ending): void {
    if (this.invocations === 0) return;
    if (GRAVITY[ending.outcome] >= GRAVITY[this.ending.outcome]) this.ending = ending;
    if (--this.invocations === 0) this.finish();
  }

  /** Keeps the run open between the program's own steps, until `release`. */
  hold(parentRun?: string): void {
    if (this.isHeld) return;
    this.isHeld = true;
    this.enter({ parentRun });
  }

  release(ending: Ending): void {
    if (!this.hasBegun) this.hold();
    if (!this.isHeld) return;
    this.isHeld = false;
    // The program has the last word, since it may have got over an invocation that failed.
    this.ending = ending;
    this.leave(ending);
  }

  write(event: string, at: number, data: Fields, payload?: Encoded): void {
    const bare = payload && ((): string => entryOf(event, at, data));
    this.outbox?.addEvent(entryOf(event, at, data, payload), bare);
  }

  /** False if the piece had to be dropped. */
  type(spanId: string, piece: string): boolean {
    return this.outbox?.addText(spanId, piece) ?? false;
  }

  score(name: string, value: unknown, { step, comment }: ScoreOptions): void {
    // The id lets the site know a retry.
    const score = { id: randomUUID(), name, value, step, comment: this.hasBodies ? comment : undefined };
    this.outbox?.addScore(encode(score).text);
  }

  private exit({ code, uncaught }: Exit): void {
    const isIdle = this.isHeld && this.openSpans.size === 0;
    const message = `The process exited with code ${code} before the run ended.`;
    if (code !== 0) this.ending = failureOf(uncaught ? uncaught.error : new Error(message));
    else if (!isIdle) this.ending = cancelled(message);
    this.invocations = 0;
    this.finish();
  }

  private finish(): void {
    const { ending, hasBodies } = this;
    this.ending = { outcome: "completed" };
    if (isFailure(ending)) {
      for (const span of [...this.openSpans].reverse()) span.end(cancelled("The run ended before this step did."));
    }

    const event = isFailure(ending) ? "run_failed" : "run_completed";
    const data = {
      error: isFailure(ending) ? errorOf(ending, hasBodies) : undefined,
      runglass: ending.outcome === "waiting" ? { waiting: true } : undefined,
    };
    const answer = hasBodies && ending.outcome === "completed" ? ending.answer : undefined;
    const payload = payloadOf({
      [typeof answer === "string" ? "response" : "output"]: answer,
      child_waiting: (hasBodies && this.waitingChildren.size > 0) || undefined,
    });
    const at = now();
    this.outbox?.end(entryOf(event, at, data, payload), () => entryOf(event, at, data));
  }
}
