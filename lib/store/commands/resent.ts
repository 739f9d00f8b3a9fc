// Tells a retry from another program's entries under the same run id, by what the run's log holds. No body is compared,
// or the reply would let an ingest key confirm a guess at one.
import type { Rows } from "../../db/client";
import type { EvidenceEvent } from "../../evidence/event";
import { asString } from "../../json/value";
import { hasIdShape } from "../../masking/id-shape";
import { holdsMark } from "../../masking/marks";
import { maskText } from "../../masking/text";
import { toLogTime } from "../../outline/log-time";
import type { Entry, EntryBatch } from "../../sources/own/entries";
import type { RunDraft } from "../draft/draft";
import { isShownStepId } from "../draft/step-hashes";
import { linesOf } from "../log/chunk";
import { chunkOfEvent, readRunChunks } from "../log/read-chunks";
import { eventOfLine } from "../log/read-events";

type EventEntry = Extract<Entry, { type: "event" }>;

/** The server may add an opening and an ending to each part, which are no entries. */
const ADDED_TO_A_PART = 2;

/** How much of the log a search may pass with no match, since other runs wait for it. A tiny chunk costs a row. */
const SEARCH = { bytes: 512 * 1024, leastOfChunk: 1024 };

const STEP_HASH = /^[\da-f]{32}$/;

/** It asks for none of the project's settings, which may have changed since the first sending. */
function isSameStep(given: string | null, stored: string | null): boolean {
  // A cut may have taken the stored id, and one that is hidden or masked counts as a body.
  if (given === null || stored === null || given === stored) return true;
  return !isShownStepId(given) || maskText(given) !== given || (!hasIdShape(given) && STEP_HASH.test(stored));
}

function isSameEvent(entry: EventEntry, stored: EvidenceEvent): boolean {
  return (
    (entry.event === stored.type || holdsMark(stored.type)) &&
    (toLogTime(entry.time ?? null) ?? stored.time) === stored.time &&
    isSameStep(asString(entry.data?.span_id), asString(stored.data.span_id))
  );
}

interface Stretch {
  bytes: number;
  events: Iterable<[position: number, event: EvidenceEvent]>;
}

function* eventsIn(chunk: Rows.Chunk, from: number): Stretch["events"] {
  for (const [index, line] of linesOf(chunk).entries()) {
    const position = chunk.eventsBefore + index;
    const event = position >= from && eventOfLine(line);
    if (event) yield [position, event];
  }
}

/** The stored events from the position `from` on, a chunk at a time, and then those of this transaction. */
async function* stretchesFrom({ tx, stored, head, added }: RunDraft, from: number): AsyncGenerator<Stretch> {
  const committed = head.eventsBefore - added.size;
  const start = stored && from < committed && (await chunkOfEvent(tx, stored.key, head.chunks, from));
  if (start) {
    for await (const chunk of readRunChunks(tx, stored.key, start, head.parts)) {
      if (chunk.eventsBefore >= committed) break;
      yield { bytes: Math.max(chunk.size, SEARCH.leastOfChunk), events: eventsIn(chunk, from) };
    }
  }
  yield { bytes: 0, events: Array.from(added, ([position, { event }]) => [position, event]) };
}

/**
 * The number of the first entry that would be skipped as held, though the log has no such event in its place. Pieces of
 * text are entries but no events, so an entry's number gives only a range of positions. Where that is too long to
 * search, the entry counts as held: a false conflict would lose the rest of the run.
 */
export async function firstUnheldEntry(draft: RunDraft, { from, entries }: EntryBatch): Promise<number | undefined> {
  const { held, eventsBefore, parts } = draft.head;
  const resent = entries
    .slice(0, held - from)
    .flatMap((entry, at) => (entry.type === "event" ? { entry, number: from + at } : []));
  if (resent[0] === undefined) return undefined;

  const slack = parts * ADDED_TO_A_PART;
  const earliest = (number: number): number => Math.max(0, eventsBefore - (held - number) - slack);
  let [found, passedBytes] = [0, 0];
  for await (const { bytes, events } of stretchesFrom(draft, earliest(resent[0].number))) {
    if (found === resent.length || passedBytes > SEARCH.bytes) return undefined;
    const before = found;
    for (const [position, event] of events) {
      const next = resent[found];
      if (next === undefined || position > next.number + slack) return next?.number;
      if (position >= earliest(next.number) && isSameEvent(next.entry, event)) found++;
    }
    if (found === before) passedBytes += bytes;
  }
  return resent[found]?.number;
}
