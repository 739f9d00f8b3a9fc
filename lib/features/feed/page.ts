// A page of a stream: the items after a cursor, encoded. It depends on the log, the view and the cursor alone.
import { database, type Rows, type Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import type { Outcome } from "../../evidence/event";
import { payloadOf } from "../../evidence/payload";
import { answerOf, carriesAnswer } from "../../feed/answer";
import type { DoneItem, TextItem } from "../../feed/items";
import { stringifyJson } from "../../json/stringify";
import { asObject, asString, type Json } from "../../json/value";
import { cutTo } from "../../levels/cut";
import type { ShownEvent } from "../../levels/shown-event";
import { isEmptyRetrieval } from "../../outline/triage/signs";
import { withRoomFor } from "../../reader/room";
import { shareThread } from "../../site/share-thread";
import { emptyChunk, chunkTextOf, type Typed } from "../../store/log/chunk";
import { payloadBytesOf } from "../../store/log/payload-column";
import { PayloadReader } from "../../store/log/payload-reader";
import { lastChunkWhere, placeAfter, readChunkPage, type ChunkPlace } from "../../store/log/read-chunks";
import { eventsOf, type StoredEvent } from "../../store/log/read-events";
import { restOfAnswer } from "../../store/log/typing";
import type { RunIdentity } from "../../store/verify/verify-part";
import { partId } from "../../evidence/run-id";
import { frame } from "./encode";
import { ItemMasker, type Streams } from "./masked-items";
import { doneNumber, itemsBefore, itemsBeforeSql, type FeedView, type PartCounts } from "./numbering";

const PAGE_PARTS = 64;
/** A few stored bytes can stand for many resent histories. */
const PAGE_CHARACTERS = 512 * 1024;

/** One viewer's pass over a log. */
export interface Pass {
  /** Held weakly, so that a viewer who is slow or waiting keeps no history in memory. */
  payloads?: WeakRef<PayloadReader>;
  /** A replay does not run on into a part that opens while it is read. */
  lastPart: number;
}

export interface Cursor extends ChunkPlace {
  part: number;
  /** The last `n` that the reader has. */
  after: number;
  /** In a masked view, what the pieces before this place leave for those after it. */
  streams?: Streams;
}

export interface FeedPage {
  bytes: Uint8Array;
  next: Cursor;
  /** The closed parts that have items in the page, which must be verified before it is sent. */
  closed: { first: number; last: number } | null;
  /** `more` can be read at once; `open` and `ended` are at the log's end, in a part or after one; a `gone` run is not there. */
  state: "more" | "open" | "ended" | "gone";
}

type Item = ShownEvent | Omit<TextItem, "n"> | Omit<DoneItem, "n">;
type PartState = PartCounts & Pick<Rows.Part, "evidence" | "outcome">;

export async function cursorAfter(run: RunIdentity, view: FeedView, after: number): Promise<Cursor> {
  // Whether a piece continues a key is known only from those before it.
  const needsEarlier = view.masked && view.route === "feed" && view.level === "bodies";
  const place =
    after === 0 || needsEarlier
      ? undefined
      : await lastChunkWhere(await database(), run.key, sql`${itemsBeforeSql(view)} <= ${after}`);
  return { part: 1, position: 0, bytesBefore: 0, ...place, after };
}

/** The payload as the view gives it, and the answer in it. */
async function bodyOf(view: FeedView, stored: StoredEvent): Promise<{ payload?: Json; answer: string | null }> {
  const hasAnswer = carriesAnswer(stored.event.type);
  // A tool that gives the same result twice has given it twice, and a credential is known by what stands around it.
  const added =
    view.onlyNew && !view.masked && stored.event.type !== "tool_called" ? await stored.readNewValues() : null;
  if (view.omitPayloads || added !== null)
    return { payload: added ?? undefined, answer: hasAnswer ? await stored.readAnswer() : null };
  const payload = payloadOf(await stored.readPayload());
  return { payload, answer: hasAnswer ? answerOf(payload) : null };
}

/** A reader who takes no payloads can still tell that a retriever found nothing. */
async function withRetrievalNoted(shown: ShownEvent, stored: StoredEvent): Promise<ShownEvent> {
  const own = asObject(shown.data.runglass);
  if (own.kind !== "retriever" || !isEmptyRetrieval(shown, payloadOf(await stored.readPayload()))) return shown;
  return { ...shown, data: { ...shown.data, runglass: { ...own, found_nothing: true } } };
}

async function itemsOfEvent(view: FeedView, stored: StoredEvent, typed: Typed | undefined): Promise<Item[]> {
  const { event } = stored;
  if (view.level !== "bodies" || event.payload === null) return [cutTo(event, view.level)];

  const { payload, answer } = await bodyOf(view, stored);
  const cut = cutTo(event, view.level, payload);
  const shown = view.omitPayloads ? await withRetrievalNoted(cut, stored) : cut;
  const rest = restOfAnswer(answer, typed);
  if (rest === null) return [shown];
  return [
    shown,
    { type: "text", ...rest, span_id: view.route === "feed" ? (asString(event.data.span_id) ?? undefined) : undefined },
  ];
}

async function itemsOfChunk(payloads: PayloadReader, view: FeedView, chunk: Rows.Chunk): Promise<Item[]> {
  const { pieces, typed } = view.route === "feed" && view.level === "bodies" ? chunkTextOf(chunk) : emptyChunk().text;
  const events = eventsOf(payloads, chunk);
  const items: Item[] = [];
  for (let index = 0, next = 0; index <= events.length; index++) {
    for (let piece = pieces[next]; piece?.[0] === index; piece = pieces[++next])
      items.push({ type: "text", text: piece[2], span_id: piece[1] });
    const stored = events[index];
    if (stored !== undefined) items.push(...(await itemsOfEvent(view, stored, typed[index])));
  }
  return items;
}

/** Some parts from `first` on, or null if the run is gone. */
async function partsFrom(db: Tx, run: RunIdentity, first: number, lastPart: number): Promise<PartState[] | null> {
  const last = Math.min(lastPart, first + PAGE_PARTS - 1);
  const rows = await query<PartState | { number: null }>(
    db,
    sql`SELECT "number", "Part"."evidence", "outcome", "eventsBefore", "feedBefore", "replayBefore", "events", "feedItems", "replayItems"
        FROM "Run" LEFT JOIN "Part" ON "runKey" = "key" AND "number" BETWEEN ${first} AND ${last}
        WHERE "key" = ${run.key} AND "id" = ${run.id} ORDER BY "number"`,
  );
  return rows.length === 0 ? null : rows.filter((row) => row.number !== null);
}

export async function readPage(run: RunIdentity, view: FeedView, cursor: Cursor, pass: Pass): Promise<FeedPage> {
  const db = await database();
  // Read before the chunks: a part that was closed by then has all of them.
  const parts = await partsFrom(db, run, cursor.part, pass.lastPart);
  const lastPart = parts?.at(-1)?.number;
  if (parts === null || lastPart === undefined)
    return { bytes: new Uint8Array(), next: cursor, closed: null, state: parts === null ? "gone" : "ended" };

  const { chunks, isLast } = await readChunkPage(db, run.key, cursor, lastPart);
  const next = { ...cursor };
  let text = "";
  let closed: FeedPage["closed"] = null;
  const emit = (item: Item, n: number, part: PartState): void => {
    if (n <= next.after) return;
    if (n > next.after + 1) throw new Error(`The stored log of run ${run.key} skips from item ${next.after} to ${n}.`);
    text += frame(view.format, `${stringifyJson(item).slice(0, -1)},"n":${n}}`, n);
    next.after = n;
    if (part.evidence !== "open") (closed ??= { first: part.number, last: 0 }).last = part.number;
  };
  const masker = view.masked ? new ItemMasker(cursor.streams) : undefined;
  next.streams = masker?.streams;
  const page = (state: FeedPage["state"]): FeedPage => ({ bytes: Buffer.from(text), next, closed, state });
  const payloads = pass.payloads?.deref() ?? new PayloadReader(db, run.key);
  pass.payloads = new WeakRef(payloads);

  async function emitChunk(chunk: Rows.Chunk, part: PartState): Promise<void> {
    let n = itemsBefore(view, chunk, part.number);
    for (const item of await itemsOfChunk(payloads, view, chunk)) {
      const isSkipped = ++n <= next.after;
      emit(masker?.mask(item, isSkipped) ?? item, n, part);
    }
  }

  let at = 0;
  for (const part of parts) {
    for (let chunk; (chunk = chunks[at]) !== undefined && chunk.part <= part.number; at++) {
      if (text.length > PAGE_CHARACTERS) return page("more");
      if (at > 0) await shareThread();
      // A chunk that is out of its part's place was not among those verified.
      if (chunk.part === part.number)
        await withRoomFor(view.level === "bodies" ? chunk.size + payloadBytesOf(chunk.payloads) : 0, () =>
          emitChunk(chunk, part),
        );
      Object.assign(next, placeAfter(chunk));
    }
    if (at === chunks.length && !isLast) return page("more");
    if (part.evidence === "open") return page("open");
    const status = (part.outcome ?? "failed") as Outcome;
    emit({ type: "done", status, run_id: partId(run.id, part.number) }, doneNumber(view, part), part);
    next.part = part.number + 1;
  }
  return page("more");
}
