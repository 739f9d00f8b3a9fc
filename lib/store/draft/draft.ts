import type { Rows, Tx } from "../../db/client";
import type { EvidenceEvent } from "../../evidence/event";
import { bufferOf } from "../../evidence/bytes";
import { answerOf } from "../../feed/answer";
import { payloadOf } from "../../evidence/payload";
import type { Json } from "../../json/value";
import type { Summary } from "../../outline/summary";
import type { Secrets } from "../../site/secrets";
import type { RunState } from "../../index/columns";
import { RunIndexer } from "../../index/indexer";
import { StepCache } from "../../index/steps";
import { newValues } from "../../index/words/new-values";
import { lowerOf, type Level } from "../../levels/level";
import { KEEPING_ALL } from "../keeping/keeping";
import { emptyHead, type LogHead } from "../log/head";
import { LogWriter } from "../log/log-writer";
import { PayloadReader } from "../log/payload-reader";
import { eventOfLine, readEventAt } from "../log/read-events";
import { partId, type RunName } from "../../evidence/run-id";
import { summaryOf } from "../../index/stored-summary";
import { TRAITS, type Source, type Traits } from "../../sources/source";
import { keepIfAwaited, takeAwaited } from "./awaited-payloads";

export interface RunTarget extends RunName {
  source: Source;
}

export interface EventWithPayload {
  event: EvidenceEvent;
  payload: Json | undefined;
}

/** A run as one transaction sees and changes it. Nothing is stored until the commit, and then all of it. */
export class RunDraft implements RunState {
  readonly source: Source;
  readonly head: LogHead;
  readonly summary: Summary;
  readonly log: LogWriter;
  readonly steps: StepCache;
  readonly indexer: RunIndexer;
  readonly listedAt: string | null;
  heardAt: number;
  hidden: boolean;
  sample: boolean;
  /** Whether the commit writes the run's row, and whether the list may then look different. */
  isChanged = false;
  isListChanged = false;
  /** The run was deleted on purpose, so nothing may be written to it. */
  isDeleted = false;
  /** It repeats a run that is being erased, so its events are no news. */
  isCopy = false;
  /** This transaction writes the ending that its steps had already given it. */
  isSettled = false;
  keeping = KEEPING_ALL;
  /** The documents that this transaction adds to the search index. They are complete once it is closed. */
  searchTexts: string[] = [];
  readonly committed: (() => void)[] = [];
  /** The events that this transaction adds, by their positions. */
  readonly added = new Map<number, EventWithPayload>();

  constructor(
    public tx: Tx,
    readonly target: RunTarget,
    /** Null for a run that this transaction would begin. */
    readonly stored: Rows.Run | null,
    readonly now: number,
    readonly secrets: Secrets,
  ) {
    this.source = (stored?.source as Source | undefined) ?? target.source;
    this.head = stored === null ? emptyHead(null) : (JSON.parse(stored.head) as LogHead);
    this.summary = summaryOf({ summary: stored?.summary ?? null });
    this.log = new LogWriter(this.head);
    this.afterCommit(() => this.log.rememberHistory());
    this.steps = new StepCache(tx, stored?.key ?? null);
    this.indexer = new RunIndexer(this.summary, this.steps);
    this.listedAt = stored?.listedAt ?? null;
    this.heardAt = stored?.heardAt ?? now;
    this.hidden = stored?.hidden ?? false;
    this.sample = stored?.sample ?? false;
  }

  /** False until the run has a part. A draft that never gets one stores nothing. */
  get exists(): boolean {
    return this.head.parts > 0;
  }

  /** How much is stored of what arrives now. */
  get level(): Level {
    return lowerOf(this.keeping.level, this.head.cut?.level ?? "bodies") as Level;
  }

  get traits(): Traits {
    return TRAITS[this.source];
  }

  get partId(): string {
    return partId(this.target.id, this.head.parts);
  }

  /** For a draft made ahead of its transaction. On SQLite, a read from outside that would wait for it to end. */
  moveInto(tx: Tx): void {
    this.tx = this.steps.tx = tx;
  }

  /** Does the work that needs no lock, once the last command is applied. */
  close(): void {
    this.log.closeChunk();
    this.searchTexts.push(...this.indexer.searchTexts(this.target.project));
  }

  /** Has the commit write the run's row again, after a change to the head, the summary or a flag. */
  touch(): void {
    this.isChanged = this.isListChanged = true;
  }

  /** Calls `callback` once this draft is stored for good. A draft may be thrown away instead. */
  afterCommit(callback: () => void): void {
    this.committed.push(callback);
  }

  /** Notes a sign of life, which puts off settling and stalling. */
  heard(): void {
    this.heardAt = this.now;
    this.isChanged = true;
  }

  /** Appends a line of a folder as it is, line feed included, with the bytes of the payload that it names. */
  async addLine(bytes: Uint8Array, readPayload: (name: string) => Uint8Array | null): Promise<void> {
    const event = eventOfLine(bytes);
    const payload = event?.payload ? readPayload(event.payload) : null;
    await this.append(bytes, event, payload, payload === null ? undefined : payloadOf(payload));
  }

  async append(
    bytes: Uint8Array,
    event: EvidenceEvent | null,
    payloadBytes: Uint8Array | null,
    payload: Json | undefined,
  ): Promise<void> {
    if (this.head.open === null) this.log.openPart();
    if (payloadBytes !== null && this.stored !== null && this.log.history.lacksBasesFor(payloadBytes.length))
      await this.log.history.load(new PayloadReader(this.tx, this.stored.key), payloadBytes.length);
    const position = this.head.eventsBefore;
    const answer = answerOf(payload);
    const copies = this.log.addLine({ bytes, event, payload: payloadBytes, answer });
    this.heard();
    this.touch();
    if (event === null) return;
    this.added.set(position, { event, payload });
    if (payloadBytes !== null && copies.length > 0) keepIfAwaited(this.target, event, payloadBytes);
    const isJson = payloadBytes !== null && typeof payload === "object";
    const added = isJson && copies.length > 0 ? newValues(bufferOf(payloadBytes), copies) : null;
    await this.indexer.add(event, payload, position, added ?? payload);
  }

  /** The event at a step's `startAt` or `endAt`, stored or added in this transaction. */
  async eventAt(position: number): Promise<EventWithPayload | undefined> {
    const added = this.added.get(position);
    if (added !== undefined || this.stored === null) return added;
    const stored = await readEventAt(this.tx, this.stored.key, position);
    const bytes = stored && (takeAwaited(this.target, stored.event) ?? (await stored.readPayload()));
    return stored && { event: stored.event, payload: bytes ? payloadOf(bytes) : undefined };
  }
}
