import { MIB } from "../../../errors/limits";
import { Refusal } from "../../../errors/refusal";
import type { Fields } from "../../../sources/files/item";

export const MAX_RECORD_LENGTH = 128 * MIB;

export type FileEntry = { place: string } & ({ record: Fields } | { fault: string });

/** What stops the reading of one file, and of no other. */
export function unreadable(reason: string): Refusal {
  return new Refusal(400, "unreadable_file", reason);
}
