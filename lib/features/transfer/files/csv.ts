// The rows of a CSV export. Its header is looked for, since people put titles and notes above it.
import { pipeline, Readable } from "node:stream";
import { parse } from "csv-parse";
import { isRefusal } from "../../../errors/refusal";
import { clipUnits } from "../../../sources/fields";
import { rowOf } from "../../../sources/files/exports/table";
import { headerOf, type Header } from "../../../sources/files/recognise";
import { MAX_RECORD_LENGTH, unreadable, type FileEntry } from "./entry";

const DELIMITERS = [",", ";", "\t", "|"];
const LINE_ENDS = ["\r\n", "\n", "\r"];
const LINES_TRIED = 50;
const TABLE_ROW = /^\s*"?[\w .-]*"?[,;\t]/;

export interface Table extends Header {
  delimiter: string;
  /** A space follows each delimiter, and is no part of the cell. */
  isSpaced: boolean;
  /** The header's row, counted from 1, and where in the text it begins. */
  row: number;
  at: number;
}

/** The table in a file that begins with this text, if it is no JSON. */
export function tableIn(text: string): Table | undefined {
  if (/^\s*(?:\{|\[\s*\{)/.test(text)) return undefined;
  const lines = text.split(/(?<=\n|\r(?!\n))/, LINES_TRIED);
  let at = 0;
  for (const [index, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      // No name that tells the format has a delimiter or a quote in it.
      const cells = line.replaceAll('"', "").split(delimiter);
      const header = headerOf(cells);
      const isSpaced = cells.slice(1).every((cell) => cell.startsWith(" "));
      if (header !== undefined) return { ...header, delimiter, isSpaced, row: index + 1, at };
    }
    at += line.length;
  }
  if (!TABLE_ROW.test(text)) return undefined;
  throw unreadable(
    `It is a table, but no row names the columns of a Langfuse export (such as traceId, type and startTime) or of a LangSmith export (run_type and trace_id). It begins: ${clipUnits(text.trimStart().split(/[\r\n]/, 1)[0] ?? "", 100)}`,
  );
}

function entryOf(place: string, cells: readonly string[], { names, columns }: Header): FileEntry {
  if (cells.slice(names.length).some(Boolean)) return { place, fault: "It has more cells than the header." };
  try {
    return { place, record: rowOf(names, cells, columns) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { place, fault: error.message };
  }
}

/** `texts` begin at the table's header. */
export async function* csvEntries(texts: AsyncIterable<string>, table: Table): AsyncGenerator<FileEntry> {
  const layout = { delimiter: table.delimiter, record_delimiter: LINE_ENDS, ltrim: table.isSpaced };
  const rows = parse({ ...layout, max_record_size: MAX_RECORD_LENGTH, relax_column_count: true });
  // A failure of either stream surfaces in the loop below.
  pipeline(Readable.from(texts), rows, () => {});
  let header: Header | undefined;
  let number = table.row;
  for await (const cells of rows as AsyncIterable<string[]>) {
    const place = `row ${number++}`;
    if (header === undefined) header = headerOf(cells) ?? table;
    else if (cells.some((cell) => cell.trim() !== "")) yield entryOf(place, cells, header);
  }
}
