import { Refusal } from "../../errors/refusal";
import { asString } from "../../json/value";
import { toLogTime } from "../../outline/log-time";
import type { Entry, EntryBatch } from "../../sources/own/entries";
import type { RunDraft } from "../draft/draft";
import { addEvent, addPiece, ensureOpen } from "../draft/events";
import { keptStepId } from "../draft/step-hashes";

async function addEntry(draft: RunDraft, entry: Entry): Promise<void> {
  if (entry.type === "event") {
    return addEvent(draft, {
      type: entry.event,
      time: toLogTime(entry.time ?? null) ?? undefined,
      data: entry.data ?? {},
      payload: entry.payload ?? undefined,
    });
  }
  // A piece that comes after its step's end is dropped, since the whole answer is there already.
  const spanId = keptStepId(draft, entry.span_id);
  if (((await draft.steps.get(spanId))?.endAt ?? null) !== null) return;
  await ensureOpen(draft);
  addPiece(draft, spanId, entry.text);
}

function checkWriter(draft: RunDraft, writer: string | null): void {
  if (!draft.exists) draft.head.writer = writer;
  else if (draft.head.writer !== writer) {
    throw new Refusal(
      409,
      "run_conflict",
      `Another writer began the run ${draft.target.id}. Give this run another id.`,
    );
  }
}

/** Appends the entries that are not held yet, all or none, and gives how many are held. */
export async function appendEntries(draft: RunDraft, { from, writer, entries }: EntryBatch): Promise<{ next: number }> {
  const { head } = draft;
  checkWriter(draft, writer ?? null);
  if (from > head.held) {
    throw new Refusal(
      409,
      "gap",
      `The run holds ${head.held} entries, but this batch begins after ${from}. Send again from ${head.held}.`,
      { next: head.held },
    );
  }

  const fresh = entries.slice(head.held - from);
  if (fresh.length > 0 || (entries.length === 0 && head.open !== null)) draft.heard();
  await draft.steps.prefetch(
    fresh.flatMap((entry) =>
      entry.type === "text" ? [entry.span_id] : [asString(entry.data?.span_id), asString(entry.data?.parent_span_id)],
    ),
  );
  for (const entry of fresh) await addEntry(draft, entry);
  head.held += fresh.length;
  return { next: head.held };
}
