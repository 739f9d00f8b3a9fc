import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { asString } from "../../json/value";
import { toLogTime } from "../../outline/log-time";
import type { Entry, EntryBatch } from "../../sources/own/entries";
import type { RunDraft } from "../draft/draft";
import { addEvent, addPiece, ensureOpen } from "../draft/events";
import { isShownStepId, keptStepId } from "../draft/step-hashes";
import { firstUnheldEntry } from "./resent";

const COMPARED_ENTRIES = 8;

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

function conflictIn({ target }: RunDraft): Refusal {
  return new Refusal(409, "run_conflict", `Another writer began the run ${target.id}. Give this run another id.`);
}

function checkWriter(draft: RunDraft, writer: string | null): void {
  if (!draft.exists) draft.head.writer = writer;
  else if (draft.head.writer !== writer) throw conflictIn(draft);
}

/** Takes in no body, or the reply to a retry would let an ingest key confirm a guess at one. */
function digestOf(entry: Entry): string {
  if (entry.type === "text") return "text";
  const id = asString(entry.data?.span_id) ?? "";
  return sha256(`${entry.event} ${entry.time ?? ""} ${isShownStepId(id) ? id : ""}`).slice(0, 8);
}

/** The log cannot say exactly which entry was a piece of text or had no time. For the first ones, the head can. */
function checkFirstEntries(draft: RunDraft, { from, entries }: EntryBatch): void {
  if (!draft.exists) draft.head.firstEntries = [];
  const known = draft.head.firstEntries;
  if (known === undefined) return;
  for (const [at, entry] of entries.slice(0, Math.max(0, COMPARED_ENTRIES - from)).entries()) {
    const digest = digestOf(entry);
    if ((known[from + at] ??= digest) !== digest) throw conflictIn(draft);
  }
}

/** A second run under the same id would pass for a retry, and its entries be acknowledged but not stored. */
async function checkResent(draft: RunDraft, batch: EntryBatch): Promise<void> {
  const number = await firstUnheldEntry(draft, batch);
  if (number === undefined) return;
  const message = `Entry ${number} differs from the one that the run ${draft.target.id} holds, so nothing of this batch was stored. Give this run another id.`;
  throw new Refusal(409, "run_conflict", message);
}

/** Appends the entries that are not held yet, all or none, and gives how many are held. */
export async function appendEntries(draft: RunDraft, batch: EntryBatch): Promise<{ next: number }> {
  const { from, writer = null, entries } = batch;
  const { head } = draft;
  checkWriter(draft, writer);
  if (from > head.held) {
    throw new Refusal(
      409,
      "gap",
      `The run holds ${head.held} entries, but this batch begins after ${from}. Send again from ${head.held}.`,
      { next: head.held },
    );
  }
  if (writer === null) checkFirstEntries(draft, batch);
  if (from < head.held) await checkResent(draft, batch);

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
