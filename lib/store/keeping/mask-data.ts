import { asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { hasIdShape } from "../../masking/id-shape";
import type { Masker } from "../../masking/masker";

/** Ids, times and hashes hold a run together, and would now and then pass for a card or match a pattern. */
const IDS_AND_TIMES = new Set(
  `trace_id parent_run started_at start_time end_time
   thread span_hash parent_hash response_hash user_hash tag_hashes digests resumes`.split(/\s+/),
);
/** The keys that a log is read by have this shape, and no pattern may rename them. */
const FIELD = /^[a-z][a-z\d_]*$/;
const WORDS = new Set(["status", "source", "kind"]);
const TIME = /^\d{4}-\d\d-\d\dT[\d:.Z+-]+$/;

const ID_HASHES = Object.entries({ span_id: "span_hash", parent_span_id: "parent_hash" });
const STEP_IDS = new Set(ID_HASHES.map(([field]) => field));
const PSEUDONYM_DIGITS = 8;

/** A program may use the same keys for anything, as in `"source": "ana@example.com"`. */
function isStructure(key: string, value: Json): boolean {
  if (typeof value === "string" && WORDS.has(key)) return /^[a-z_-]+$/i.test(value);
  if (typeof value === "string" && IDS_AND_TIMES.has(key)) return hasIdShape(value) || TIME.test(value);
  if (Array.isArray(value)) return value.every((item) => isStructure(key, item));
  return IDS_AND_TIMES.has(key) && !isObject(value);
}

/** Numbered, since two keys that became the same would lose a value. */
function maskKey(key: string, index: number, masker: Masker): string {
  const name = FIELD.test(key) ? key : masker.text(key);
  return name === key ? key : `${name} ${index + 1}`;
}

function maskMembers(object: Readonly<JsonObject>, masker: Masker): JsonObject {
  const entries = Object.entries(object).map(([key, value], index) => [
    maskKey(key, index, masker),
    key === "runglass" || STEP_IDS.has(key) || isStructure(key, value) ? value : masker.json(value, key),
  ]);
  return Object.fromEntries(entries) as JsonObject;
}

/** Letters only, so that no mask takes it for a number. */
function pseudonymOf(hash: string): string {
  return hash.slice(0, PSEUDONYM_DIGITS).replace(/\d/g, (digit) => "ghjkmnpqrs".charAt(Number(digit)));
}

export function maskData(given: Readonly<JsonObject>, masker: Masker): JsonObject {
  const data = maskMembers(given, masker);
  // Only the one under `runglass` is a hash. This is the program's own, and may be a phone number.
  if (given.thread !== undefined) data.thread = masker.json(given.thread, "thread");
  if (given.runglass === undefined) return data;
  const before = asObject(given.runglass);
  const own = maskMembers(before, masker);
  // Masked end users would otherwise all be one.
  const hash = asString(own.user_hash);
  if (hash !== null && typeof own.user === "string" && own.user !== before.user) own.user += ` ${pseudonymOf(hash)}`;
  for (const [field, key] of ID_HASHES) {
    const id = asString(data[field]);
    if (id !== null && own[key] !== undefined && masker.text(id) !== id) Reflect.deleteProperty(data, field);
  }
  return { ...data, runglass: own };
}
