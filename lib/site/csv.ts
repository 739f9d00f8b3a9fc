import { stringify } from "csv-stringify/sync";

export const CSV_TYPE = "text/csv; charset=utf-8";

/** In a cell of several names, spaces part them. */
function wordOrQuoted(name: unknown): string {
  return /[\s"]/.test(String(name)) ? JSON.stringify(name) : String(name);
}

/** Rows as a spreadsheet opens them safely. The first piece of a file has the header. */
export function csvOf(rows: readonly object[], columns: readonly string[], isFirst: boolean): string {
  return stringify([...rows], {
    columns,
    header: isFirst,
    // Without the mark, Excel reads UTF-8 as a local code page.
    bom: isFirst,
    record_delimiter: "windows",
    // Where the list separator is a semicolon or a tab, an unquoted one would begin a new cell.
    quoted_match: /[;\t\r\n]/,
    escape_formulas: true,
    cast: { boolean: String, object: (names) => Object.values(names).map(wordOrQuoted).join(" ") },
  });
}
