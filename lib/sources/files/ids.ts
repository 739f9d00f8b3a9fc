import { sha256 } from "../../evidence/hash";
import { ID_PATTERN } from "../../evidence/id";
import type { Json } from "../../json/value";
import { labelTextOf, malformed } from "../fields";

/** A step's id shows at every level, and a log's own ids may hold words, so steps get a digest of them. */
export function digestOf(...parts: readonly (string | number)[]): string {
  return sha256(parts.join("\n")).slice(0, 16);
}

/** An id as the file gives it, or a digest of one that a run or step cannot have. */
export function usableId(value: Json | undefined, field: string): string {
  const id = labelTextOf(value);
  if (id === undefined) throw malformed(`${field} is missing.`);
  if (/^\d([.,]\d+)?E\+\d+$/.test(id))
    throw malformed(
      `${field} is ${id}: a spreadsheet has taken an id for a number. Import the file as it was exported.`,
    );
  return ID_PATTERN.test(id) ? id : digestOf(String(value));
}
