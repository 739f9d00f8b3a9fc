// A page of a stream: the items after a cursor, encoded. It depends on the log, the view and the cursor alone.
import { database, type Rows, type Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import type { Outcome } from "../../evidence/event";
import { payloadOf } from "../../evidence/payload";
import { answerOf, carriesAnswer } from "../../feed/answer";
import type { DoneItem, TextItem } from "../../feed/items";
import { stringifyJson } from "../../json/stringify";
import { asString } from "../../json/value";
import { cutTo } from "../../levels/cut";
import type { ShownEvent } from "../../levels/shown-event";
import { withRoomFor } from "../../reader/room";
import { emptyChunk, textOf, type Typed } from "../../store/log/chunk";
import {
  eventsOf,
  lastChunkWhere,
  readChunkPage,
  type ChunkPlace,
  type StoredEvent,
} from "../../store/log/read-chunks";
import { restOfAnswer } from "../../store/log/typing";
import type { RunIdentity } from "../../store/verify/verify-part";
import { partId } from "../../evidence/run-id";
import { frame } from "./encode";
import { ItemMasker, type Streams } from "./masked-items";
import { doneNumber, itemsBefore, itemsBeforeSql, type FeedView, type PartCounts } from "./numbering";

export interface Cursor extends ChunkPlace {
  part: number;
  /** The last `n` that the reader has. */
  after: number;
  /** In a masked view, what the pieces before this place leave for those after it. */
  streams?: Streams;
}

export interface Page {
  bytes: Uint8Array;
  next: Cursor;
  /** The page's part is closed, so it must be verified before the page is sent. */
  isClosed: boolean;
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

async function itemsOfEvent(
  view: FeedView,
  { event, readPayload }: StoredEvent,
  typed: Typed | undefined,
): Promise<Item[]> {
  const needsPayload =
    view.level === "bodies" && event.payload !== null && (!view.omitPayloads || carriesAnswer(event.type));
  if (!needsPayload) return [cutTo(event, view.level)];

  const payload = payloadOf(await readPayload());
  const shown = cutTo(event, view.level, view.omitPayloads ? undefined : payload);
  const rest = carriesAnswer(event.type) ? restOfAnswer(answerOf(payload), typed) : null;
  if (rest === null) return [shown];
  return [
    shown,
    { type: "text", ...rest, span_id: view.route === "feed" ? (asString(event.data.span_id) ?? undefined) : undefined },
  ];
}

async function itemsOfChunk(db: Tx, view: FeedView, chunk: Rows.Chunk): Promise<Item[]> {
  const { pieces, typed } = view.route === "feed" && view.level === "bodies" ? textOf(chunk) : emptyChunk().text;
  const events = eventsOf(db, chunk);
  const items: Item[] = [];
  for (let index = 0, next = 0; index <= events.length; index++) {
    for (let piece = pieces[next]; piece?.[0] === index; piece = pieces[++next])
      items.push({ type: "text", text: piece[2], span_id: piece[1] });
    const stored = events[index];
    if (stored !== undefined) items.push(...(await itemsOfEvent(view, stored, typed[index])));
  }
  return items;
}

async function partState(db: Tx, run: RunIdentity, number: number): Promise<PartState | "gone" | "ended"> {
  const [row] = await query<PartState | { number: null }>(
    db,
    sql`SELECT "number", "Part"."evidence", "outcome", "eventsBefore", "feedBefore", "replayBefore", "events", "feedItems", "replayItems"
        FROM "Run" LEFT JOIN "Part" ON "runKey" = "key" AND "number" = ${number} WHERE "key" = ${run.key} AND "id" = ${run.id}`,
  );
  if (row === undefined) return "gone";
  return row.number === null ? "ended" : row;
}

export async function readPage(run: RunIdentity, view: FeedView, cursor: Cursor): Promise<Page> {
  const db = await database();
  // Read before the chunks: a part that was closed by then has all of them.
  const part = await partState(db, run, cursor.part);
  if (typeof part === "string") return { bytes: new Uint8Array(), next: cursor, isClosed: false, state: part };

  const { chunks, next: place, isLast } = await readChunkPage(db, { runKey: run.key, part: part.number }, cursor);
  const next = { ...cursor, ...place };
  let text = "";
  const emit = (item: Item, n: number): void => {
    if (n <= next.after) return;
    if (n > next.after + 1) throw new Error(`The stored log of run ${run.key} skips from item ${next.after} to ${n}.`);
    text += frame(view.format, `${stringifyJson(item).slice(0, -1)},"n":${n}}`, n);
    next.after = n;
  };
  const masker = view.masked ? new ItemMasker(cursor.streams) : undefined;
  next.streams = masker?.streams;
  const size = chunks.reduce((sum, chunk) => sum + chunk.size, 0);
  await withRoomFor(view.level === "bodies" ? size : 0, async () => {
    for (const chunk of chunks) {
      let n = itemsBefore(view, chunk, part.number);
      for (const item of await itemsOfChunk(db, view, chunk)) {
        const isSkipped = ++n <= next.after;
        emit(masker?.mask(item, isSkipped) ?? item, n);
      }
    }
  });

  const isClosed = part.evidence !== "open";
  if (isLast && isClosed) {
    emit(
      { type: "done", status: (part.outcome ?? "failed") as Outcome, run_id: partId(run.id, part.number) },
      doneNumber(view, part),
    );
    next.part++;
  }
  return { bytes: Buffer.from(text), next, isClosed, state: isLast && !isClosed ? "open" : "more" };
}
