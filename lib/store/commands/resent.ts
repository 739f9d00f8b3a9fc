// Tells a retry from another program's entries under the same run id, by what the run's log holds. No body is compared,
// or the reply would let an ingest key confirm a guess at one.
import { sql } from "../../db/sql";
import type { EvidenceEvent } from "../../evidence/event";
import { asString } from "../../json/value";
import { holdsMark } from "../../masking/marks";
import { maskText } from "../../masking/text";
import { toLogTime } from "../../outline/log-time";
import type { Entry, EntryBatch } from "../../sources/own/entries";
import type { RunDraft } from "../draft/draft";
import { isMaskedStepId, isShownStepId } from "../draft/step-hashes";
import { linesOf } from "../log/chunk";
import { lastChunkWhere, readRunChunks } from "../log/read-chunks";
import { eventOfLine } from "../log/read-events";

type EventEntry = Extract<Entry, { type: "event" }>;

/** The server may add an opening and an ending to each part, which are no entries. */
const ADDED_TO_A_PART = 2;

function isSameStep({ keeping }: RunDraft, given: string | null, stored: string | null): boolean {
  // A cut may have taken the stored id, and one that is hidden or masked counts as a body.
  if (given === null || stored === null) return true;
  return given === stored || !isShownStepId(given) || isMaskedStepId(keeping, given) || maskText(given) !== given;
}

function isSameEvent(draft: RunDraft, entry: EventEntry, stored: EvidenceEvent): boolean {
  return (
    (entry.event === stored.type || holdsMark(stored.type)) &&
    (toLogTime(entry.time ?? null) ?? stored.time) === stored.time &&
    isSameStep(draft, asString(entry.data?.span_id), asString(stored.data.span_id))
  );
}

/** The events with their positions, from the chunk that holds `from` on, and then those of this transaction. */
async function* eventsFrom(
  { tx, stored, head, added }: RunDraft,
  from: number,
): AsyncGenerator<[number, EvidenceEvent]> {
  const committed = head.eventsBefore - added.size;
  const start = stored && from < committed && (await lastChunkWhere(tx, stored.key, sql`"eventsBefore" <= ${from}`));
  if (start) {
    for await (const chunk of readRunChunks(tx, stored.key, start, head.parts)) {
      for (const [index, line] of linesOf(chunk).entries()) {
        const position = chunk.eventsBefore + index;
        const event = position >= from && position < committed && eventOfLine(line);
        if (event) yield [position, event];
      }
    }
  }
  for (const [position, { event }] of added) yield [position, event];
}

/**
 * The number of the first entry that would be skipped as held, though the log has no such event in its place. Pieces of
 * text are entries but no events, so an entry's number gives only a range of positions.
 */
export async function firstUnheldEntry(draft: RunDraft, { from, entries }: EntryBatch): Promise<number | undefined> {
  const { held, eventsBefore, parts } = draft.head;
  const resent = entries
    .slice(0, held - from)
    .flatMap((entry, at) => (entry.type === "event" ? { entry, number: from + at } : []));
  if (resent[0] === undefined) return undefined;

  const slack = parts * ADDED_TO_A_PART;
  const earliest = (number: number): number => Math.max(0, eventsBefore - (held - number) - slack);
  let found = 0;
  for await (const [position, event] of eventsFrom(draft, earliest(resent[0].number))) {
    const next = resent[found];
    if (next === undefined || position > next.number + slack) break;
    if (position >= earliest(next.number) && isSameEvent(draft, next.entry, event)) found++;
  }
  return resent[found]?.number;
}
