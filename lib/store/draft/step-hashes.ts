import { createHmac } from "node:crypto";
import type { JsonObject } from "../../json/value";
import { hasKeyPrefix } from "../../levels/identifier";
import { isPlainName } from "../../levels/plain-name";
import type { RunDraft } from "./draft";

const KEYS = Object.entries({ span_id: "span_hash", parent_span_id: "parent_hash" });

/** A step's id that may be content is hidden below bodies, where a keyed hash then holds the tree together. */
export function stepHashesOf({ secrets, target }: RunDraft, data: JsonObject): JsonObject | undefined {
  let hashes: JsonObject | undefined;
  for (const [field, key] of KEYS) {
    const id = data[field];
    if (typeof id !== "string" || (isPlainName(id) && !hasKeyPrefix(id))) continue;
    const hash = createHmac("sha256", secrets.secret).update(`step ${target.project} ${target.id} ${id}`);
    (hashes ??= {})[key] = hash.digest("hex").slice(0, 32);
  }
  return hashes;
}
