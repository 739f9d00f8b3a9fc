import { createHmac } from "node:crypto";
import type { RunName } from "../../evidence/run-id";
import type { JsonObject } from "../../json/value";
import { hasKeyPrefix } from "../../levels/identifier";
import { isPlainName } from "../../levels/plain-name";
import type { RunDraft } from "./draft";

const KEYS = Object.entries({ span_id: "span_hash", parent_span_id: "parent_hash" });

export function isShownStepId(id: string): boolean {
  return isPlainName(id) && !hasKeyPrefix(id);
}

/** Undefined for an id that every level shows. */
export function stepHashOf({ secret }: RunDraft["secrets"], run: RunName, id: string): string | undefined {
  if (isShownStepId(id)) return undefined;
  return createHmac("sha256", secret).update(`step ${run.project} ${run.id} ${id}`).digest("hex").slice(0, 32);
}

/** A step's id that may be content is hidden below bodies, where a keyed hash then holds the tree together. */
export function stepHashesOf({ secrets, target }: RunDraft, data: JsonObject): JsonObject | undefined {
  let hashes: JsonObject | undefined;
  for (const [field, key] of KEYS) {
    const id = data[field];
    const hash = typeof id === "string" ? stepHashOf(secrets, target, id) : undefined;
    if (hash !== undefined) (hashes ??= {})[key] = hash;
  }
  return hashes;
}
