import type { FileSource } from "../../source";
import type { Fields, Item } from "../item";
import type { Columns } from "./table";

/** Reads all the files of one format in an import, since a run may be spread over several. */
export interface ExportReader {
  /** Throws a refusal for a record that it cannot read, and can then go on with the next. */
  read(record: Fields): Iterable<Item>;
  /** What could be told only once every record was read. */
  finish?(): Iterable<Item>;
  /** In words, what it has passed over on purpose since it was last asked. */
  takeLeftOut?(): string[];
}

export interface ExportFormat {
  source: FileSource;
  /** Undefined for a record of another format. Files are read in the order of their first record's rank. */
  rankOf(record: Fields): number | undefined;
  /** Where it also comes as CSV. */
  columns?: Columns;
  /** Its writer appends to it, so a last line may be half written. */
  grows?: boolean;
  open(): ExportReader;
}
