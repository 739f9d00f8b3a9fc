// An export as a table, which a spreadsheet or a data frame may have saved again in its own spelling.
import { tryParseJson } from "../../../json/parse";
import { literalOf } from "../../../json/python-repr";
import { asString, type Json } from "../../../json/value";
import { clipUnits, malformed } from "../../fields";
import type { Fields } from "../item";

/** The columns that a reader uses, by what their cells hold. */
export interface Columns {
  texts: readonly string[];
  times: readonly string[];
  counts: readonly string[];
  amounts: readonly string[];
  /** Objects and lists. */
  structures: readonly string[];
}

const ID_COLUMN = /^id$|Id$|_id$/;
const NUMBER = /^-?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?$/i;
// In one country this is a thousand times what it is in another.
const GROUPED = { count: /^-?\d{1,3}[.,]\d{3}$/, amount: /^-?[1-9]\d{0,2},\d{3}$/ };

const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** A header's names as the export spells them, where they were typed again in another case or as words. */
export function respelt(header: readonly string[], { texts, times, counts, amounts, structures }: Columns): string[] {
  const names = header.map((name) => name.trim());
  const missing = [...texts, ...times, ...counts, ...amounts, ...structures].filter((name) => !names.includes(name));
  const byFolded = new Map(missing.map((name) => [folded(name), name]));
  return names.map((name) => byFolded.get(folded(name)) ?? name);
}

export function numberOfCell(cell: string, column: string, kind: "count" | "amount"): number {
  const number = NUMBER.test(cell) && !GROUPED[kind].test(cell) ? Number(cell.replace(",", ".")) : NaN;
  if (kind === "count" ? Number.isSafeInteger(number) : Number.isFinite(number)) return number;
  const example = kind === "count" ? "1234" : "1234.5";
  throw malformed(`${column} is "${clipUnits(cell, 40)}", and must be a plain number such as ${example}.`);
}

function structureOf(cell: string, column: string): Json {
  const value = cell === "null" ? null : (tryParseJson(cell) ?? literalOf(cell));
  if (value !== undefined) return value;
  throw malformed(
    `${column} is "${clipUnits(cell, 40)}", which is not JSON. If a spreadsheet has cut it short, import the file as it was exported.`,
  );
}

function unquoted(cell: string): string {
  return (cell.startsWith('"') ? asString(tryParseJson(cell)) : null) ?? cell;
}

/** Throws a refusal for a cell that would be misread. */
export function rowOf(names: readonly string[], cells: readonly string[], columns: Columns): Fields {
  // Langfuse writes times and costs as JSON strings, with their quotes. Some of its releases do so with all text.
  const isAllQuoted = cells[names.indexOf("id")]?.startsWith('"') === true;
  const valueOf = (name: string, cell = ""): Json => {
    const plain = unquoted(cell.trim());
    if (plain === "") return null;
    if (columns.times.includes(name)) return plain;
    if (columns.counts.includes(name)) return numberOfCell(plain, name, "count");
    if (columns.amounts.includes(name)) return numberOfCell(plain, name, "amount");
    if (columns.structures.includes(name)) return structureOf(plain, name);
    return isAllQuoted || ID_COLUMN.test(name) ? plain : cell;
  };
  return Object.fromEntries(names.map((name, index) => [name, valueOf(name, cells[index])]));
}
