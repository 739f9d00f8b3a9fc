import * as z from "zod";
import { MAX_JSON_DEPTH } from "../../errors/limits";
import { messageOf, Refusal } from "../../errors/refusal";
import { validate } from "../../errors/validate";
import { withDeepValuesAsText } from "../../json/deep-values";
import { parseJson } from "../../json/parse";
import { isObject, type Json, type JsonObject } from "../../json/value";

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

export type Entry = z.infer<typeof entry>;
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
