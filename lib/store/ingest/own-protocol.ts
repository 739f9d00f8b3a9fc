import * as z from "zod";
import { MAX_JSON_DEPTH } from "../../errors/limits";
import { messageOf, Refusal } from "../../errors/refusal";
import { validate } from "../../errors/validate";
import { withDeepValuesAsText } from "../../json/deep-values";
import { parseJson } from "../../json/parse";
import { asString, isObject, type Json, type JsonObject } from "../../json/value";
import { toLogTime } from "../../outline/log-time";
import type { RunName } from "../../evidence/run-id";
import type { RunDraft } from "../draft/draft";
import { addEvent, ensureOpen } from "../draft/events";
import { writeRun } from "../writer/queue";

// An entry's data and payload stand inside the body, its entries and the entry.
const ENVELOPE_DEPTH = 3;

const time = z.iso.datetime({
  offset: true,
  error: "must be an ISO 8601 time with a zone, such as 2026-11-12T10:29:55.123456Z",
});

const entry = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("event"),
    event: z.string().min(1).max(200),
    time: time.nullish(),
    // Not z.record, which would copy the object and lose a key named __proto__.
    data: z.custom<JsonObject>(isObject, `must be an object, nested at most ${MAX_JSON_DEPTH} deep`).nullish(),
    payload: z.custom<Json>().optional(),
  }),
  z.object({ type: z.literal("text"), span_id: z.string().min(1).max(200), text: z.string() }),
]);

export const entryBatch = z.object({
  from: z.int().min(0).describe("How many entries of this run were sent before these."),
  writer: z.string().min(1).max(200).nullish(),
  entries: z.array(entry).default([]),
});

type Entry = z.infer<typeof entry>;
export type EntryBatch = z.infer<typeof entryBatch>;

export function parseEntryBatch(text: string): EntryBatch {
  let body: Json;
  try {
    body = parseJson(withDeepValuesAsText(text, ENVELOPE_DEPTH), MAX_JSON_DEPTH + ENVELOPE_DEPTH);
  } catch (error) {
    throw new Refusal(400, "invalid_json", `The request's body is not JSON: ${messageOf(error)}.`);
  }
  return validate(entryBatch, body, "the request's body");
}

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
  if (((await draft.steps.get(entry.span_id))?.endAt ?? null) !== null) return;
  await ensureOpen(draft);
  if (entry.text !== "") draft.log.addPiece(entry.span_id, entry.text);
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
export function appendEntries(name: RunName, { from, writer, entries }: EntryBatch): Promise<{ next: number }> {
  return writeRun({ ...name, source: "runglass" }, entries.length, async (draft) => {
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
  });
}
