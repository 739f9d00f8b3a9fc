import { createHmac } from "node:crypto";
import type { RunName } from "../../evidence/run-id";
import type { JsonObject } from "../../json/value";
import { hasKeyPrefix } from "../../levels/identifier";
import { isPlainName } from "../../levels/plain-name";
import { hasIdShape } from "../../masking/id-shape";
import type { Keeping } from "../keeping/keeping";
import type { RunDraft } from "./draft";

/** What decides how much of a run is stored. */
export type KeptRun = Pick<RunDraft, "level" | "keeping" | "secrets"> & { target: RunName };

const KEYS = Object.entries({ span_id: "span_hash", parent_span_id: "parent_hash" });

export function isShownStepId(id: string): boolean {
  return isPlainName(id) && !hasKeyPrefix(id);
}

/** An id that every level would show, such as an email address, but which the project masks. */
export function isMaskedStepId({ masker }: Keeping, id: string): boolean {
  return masker !== null && !hasIdShape(id) && isShownStepId(id) && masker.text(id) !== id;
}

function keyedHashOf({ threadSecret }: RunDraft["secrets"], run: RunName, id: string): string {
  return createHmac("sha256", threadSecret).update(`step ${run.project} ${run.id} ${id}`).digest("hex").slice(0, 32);
}

/** Undefined for an id that every level shows. */
export function stepHashOf(secrets: RunDraft["secrets"], run: RunName, id: string): string | undefined {
  return isShownStepId(id) ? undefined : keyedHashOf(secrets, run, id);
}

/** The id that a step is stored under, which is its hash where the id would be cut or masked. */
export function keptStepId({ level, keeping, secrets, target }: KeptRun, id: string): string {
  if (isMaskedStepId(keeping, id)) return keyedHashOf(secrets, target, id);
  const { masker } = keeping;
  const isKept = level === "bodies" && (masker === null || masker.text(id) === id);
  return isKept ? id : (stepHashOf(secrets, target, id) ?? id);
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

export function withoutMaskedStepIds(run: KeptRun, data: JsonObject): JsonObject {
  let kept = data;
  for (const [field] of KEYS) {
    const id = data[field];
    if (typeof id === "string" && isMaskedStepId(run.keeping, id)) kept = { ...kept, [field]: keptStepId(run, id) };
  }
  return kept;
}
