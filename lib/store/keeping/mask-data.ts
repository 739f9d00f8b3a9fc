import { asObject, asString, type JsonObject } from "../../json/value";
import type { Masker } from "../../masking/masker";

/** Ids, times and hashes hold a run together, and would now and then pass for a card or match a pattern. */
const STRUCTURE = new Set(
  `span_id parent_span_id trace_id parent_run started_at start_time end_time status runglass
   source kind thread span_hash parent_hash response_hash user_hash tag_hashes digests resumes`.split(/\s+/),
);

const ID_HASHES = Object.entries({ span_id: "span_hash", parent_span_id: "parent_hash" });
const PSEUDONYM_DIGITS = 8;

function maskValues(object: Readonly<JsonObject>, masker: Masker): JsonObject {
  const entries = Object.entries(object).map(([key, value]) => [
    key,
    STRUCTURE.has(key) ? value : masker.json(value, key),
  ]);
  return Object.fromEntries(entries) as JsonObject;
}

/** Letters only, so that no mask takes it for a number. */
function pseudonymOf(hash: string): string {
  return hash.slice(0, PSEUDONYM_DIGITS).replace(/\d/g, (digit) => "ghjkmnpqrs".charAt(Number(digit)));
}

export function maskData(given: Readonly<JsonObject>, masker: Masker): JsonObject {
  const data = maskValues(given, masker);
  if (given.runglass === undefined) return data;
  const before = asObject(given.runglass);
  const own = maskValues(before, masker);
  // Masked end users would otherwise all be one.
  const hash = asString(own.user_hash);
  if (hash !== null && typeof own.user === "string" && own.user !== before.user) own.user += ` ${pseudonymOf(hash)}`;
  for (const [field, key] of ID_HASHES) {
    const id = asString(data[field]);
    if (id !== null && own[key] !== undefined && masker.text(id) !== id) Reflect.deleteProperty(data, field);
  }
  return { ...data, runglass: own };
}
