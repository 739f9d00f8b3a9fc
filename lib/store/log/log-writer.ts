import type { Rows } from "../../db/client";
import { MAX_EVENTS_PER_RUN } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { bufferOf } from "../../evidence/bytes";
import { isEnding, outcomeOf, type EvidenceEvent } from "../../evidence/event";
import { sha256 } from "../../evidence/hash";
import { carriesAnswer } from "../../feed/answer";
import { asString } from "../../json/value";
import { CHUNK_BYTES, emptyChunk, INLINE_PAYLOAD_BYTES, packChunk, type ChunkContent } from "./chunk";
import { literalsOf, type Copy } from "./delta";
import { blocksOf, LITERALS, type NewBlock } from "./files";
import { countsOf, type Counts, type LogHead, type OpenPart } from "./head";
import { History } from "./history";
import { payloadId, wholeBytes, type StoredPayload } from "./payload-column";
import { restOfAnswer, typedPartOf, typeOn, type Typing } from "./typing";

const MAX_STREAMING_STEPS = 10_000;
const COPY_BYTES = 20;

/** An answer is stored a second time only if it is a small share of a long payload. */
const ANSWER_APART = { bytes: 16 * 1024, times: 4 };

export type PartClosing = Pick<
  Rows.Part,
  "evidence" | "manifest" | "sealedAt" | "keyId" | "signature" | "problems" | "outputProblems"
>;

export interface LogLine {
  /** As in the file, with the line feed if it had one. */
  bytes: Uint8Array;
  /** Null for a line that is not an event. */
  event: EvidenceEvent | null;
  payload: Uint8Array | null;
  answer: string | null;
}

const NOT_CLOSED: PartClosing = {
  evidence: "open",
  manifest: null,
  sealedAt: null,
  keyId: null,
  signature: null,
  problems: null,
  outputProblems: null,
};

/** Lays lines, payloads and text pieces out as rows, and numbers them. It touches no database. */
export class LogWriter {
  readonly chunks: Omit<Rows.Chunk, "runKey">[] = [];
  readonly blocks = new Map<string, NewBlock & { part: number }>();
  readonly parts = new Map<number, Omit<Rows.Part, "runKey" | "digest">>();
  /** The payloads that were added to the open part through this writer. */
  readonly payloadNames = new Set<string>();
  /** `size` is what is stored, and `fullSize` what a reader gets. */
  private chunk: (Counts & { content: ChunkContent; size: number; fullSize: number }) | null = null;
  private readonly histories = new Map<number, History>();

  constructor(readonly head: LogHead) {}

  /** That of the open part. */
  get history(): History {
    const { head } = this;
    const history = this.histories.get(head.parts) ?? new History(head, this.open, head.chunks - this.chunks.length);
    this.histories.set(head.parts, history);
    return history;
  }

  /** For once the rows are committed. */
  rememberHistory(): void {
    for (const history of this.histories.values()) history.remember();
  }

  get open(): OpenPart {
    if (this.head.open === null) throw new Error("No part of the run is open.");
    return this.head.open;
  }

  openPart(): void {
    this.head.parts++;
    const start = { position: this.head.chunks, bytesBefore: this.head.bytes };
    this.head.open = { lines: 0, last: null, outcome: null, start, hasFiles: false, ...countsOf(this.head) };
    this.notePart(NOT_CLOSED);
  }

  /** Gives the stretches of the payload that were stored before. */
  addLine({ bytes, event, payload, answer }: LogLine): readonly Copy[] {
    if (this.head.eventsBefore >= MAX_EVENTS_PER_RUN && !(event && isEnding(event.type))) {
      throw new Refusal(413, "too_many_events", "A run can hold 1,000,000 events. End this one, and go on in another.");
    }
    const chunk = this.currentChunk();
    chunk.content.lines.push(bytes);
    chunk.size += bytes.length;
    chunk.fullSize += bytes.length + (payload?.length ?? 0);
    this.open.lines++;
    this.open.last = sha256(bytes.at(-1) === 0x0a ? bytes.subarray(0, -1) : bytes);
    if (event === null) return [];

    const stored = payload && event.payload ? this.addPayload(chunk, event.payload, bufferOf(payload)) : null;
    const isLong = stored !== null && stored.length > ANSWER_APART.bytes + ANSWER_APART.times * (answer?.length ?? 0);
    if (isLong && carriesAnswer(event.type) && wholeBytes(stored) === null) stored.answer = answer;
    if (isEnding(event.type)) this.open.outcome = outcomeOf(event);
    this.numberEvent(event, carriesAnswer(event.type) ? answer : null);
    return stored?.copies ?? [];
  }

  /** What a step has streamed, begun if it has streamed nothing. */
  typingOf(spanId: string): Typing {
    let typing = this.head.typing.find(([id]) => id === spanId);
    if (typing === undefined) {
      if (this.head.typing.length >= MAX_STREAMING_STEPS) {
        throw new Refusal(
          413,
          "too_many_streams",
          "10,000 steps of this run are streaming text. End each step with an event that has its span_id.",
        );
      }
      this.head.typing.push((typing = [spanId, 0, 0]));
    }
    return typing;
  }

  addPiece(spanId: string, text: string): void {
    typeOn(this.typingOf(spanId), text);

    const chunk = this.currentChunk();
    chunk.content.text.pieces.push([this.head.eventsBefore - chunk.eventsBefore, spanId, text]);
    chunk.size += spanId.length + text.length;
    chunk.fullSize += spanId.length + text.length;
    this.head.feedBefore++;
  }

  /** Adds a file of the latest part, or a stretch of one. `path` is as under the run's folder, less `evidence/`. */
  addFile(path: string, bytes: Uint8Array, offset = 0): void {
    const part = this.head.parts;
    if (this.head.open !== null && !path.startsWith(LITERALS)) this.head.open.hasFiles = true;
    for (const block of blocksOf(path, bytes, offset))
      this.blocks.set(`${part}:${block.offset}:${path}`, { ...block, part });
  }

  closePart(closing: PartClosing): void {
    this.closeChunk();
    this.notePart(closing);
    this.payloadNames.clear();
    // Its bases are let go with the commit.
    if (this.open.bases !== undefined) this.histories.set(this.head.parts, this.history);
    this.head.open = null;
    this.head.typing = [];
    this.head.isBroken ||= closing.evidence === "broken";
    // The part's `done` item.
    this.head.feedBefore++;
    this.head.replayBefore++;
  }

  closeChunk(): void {
    if (this.chunk === null) return;
    const { content, size } = this.chunk;
    this.chunks.push({
      position: this.head.chunks,
      part: this.head.parts,
      bytesBefore: this.head.bytes,
      size,
      ...countsOf(this.chunk),
      ...packChunk(content, this.head.chunks),
    });
    this.head.chunks++;
    this.head.bytes += size;
    this.chunk = null;
  }

  private currentChunk(): NonNullable<typeof this.chunk> {
    if (this.chunk !== null && this.chunk.fullSize >= CHUNK_BYTES) this.closeChunk();
    return (this.chunk ??= { content: emptyChunk(), size: 0, fullSize: 0, ...countsOf(this.head) });
  }

  private addPayload(chunk: NonNullable<typeof this.chunk>, name: string, bytes: Buffer): StoredPayload {
    const { payloads } = chunk.content;
    const known = payloads.get(name);
    if (known !== undefined) return known;
    const copies = this.history.add(payloadId(this.head.chunks, payloads.size), bytes);
    const literals = literalsOf(bytes, copies);
    const file = literals.length > INLINE_PAYLOAD_BYTES ? sha256(literals) : null;
    if (file !== null) this.addFile(LITERALS + file, literals);

    const stored = { name, length: bytes.length, copies, literals: file ?? literals };
    payloads.set(name, stored);
    this.payloadNames.add(name);
    chunk.size += (file ?? literals).length + COPY_BYTES * copies.length;
    return stored;
  }

  private numberEvent(event: EvidenceEvent, answer: string | null): void {
    const { head } = this;
    const endsStep = carriesAnswer(event.type) || event.type === "tool_called" || event.type === "span_recorded";
    const at = endsStep ? head.typing.findIndex(([id]) => id === asString(event.data.span_id)) : -1;
    const [typing] = at === -1 ? [] : head.typing.splice(at, 1);
    const typed = typing === undefined || answer === null ? undefined : typedPartOf(answer, typing);
    if (typed !== undefined && this.chunk !== null)
      this.chunk.content.text.typed[head.eventsBefore - this.chunk.eventsBefore] = typed;

    head.eventsBefore++;
    head.feedBefore += restOfAnswer(answer, typed) === null ? 1 : 2;
    head.replayBefore += answer ? 2 : 1;
  }

  private notePart(closing: PartClosing): void {
    const { head, open } = this;
    this.parts.set(head.parts, {
      number: head.parts,
      ...countsOf(open),
      events: head.eventsBefore - open.eventsBefore,
      feedItems: head.feedBefore - open.feedBefore,
      replayItems: head.replayBefore - open.replayBefore,
      outcome: open.outcome,
      ...closing,
    });
  }
}
