import type { ExportFormat } from "./exports/export-format";
import { langfuse } from "./exports/langfuse";
import { langsmithFile } from "./exports/langsmith";
import { otlpFile } from "./exports/otlp";
import { respelt, type Columns } from "./exports/table";
import type { Fields, ReadBeside } from "./item";
import { isTrajectory } from "./logs/atif";
import { claudeCode } from "./logs/claude-code";
import { codex } from "./logs/codex";
import type { LogFormat, LogPreamble } from "./logs/log-format";

const LOGS = [claudeCode, codex];
const EXPORTS = [otlpFile, langsmithFile, langfuse];

export const FORMAT_NAMES =
  "a Claude Code or Codex log, an ATIF trajectory, OTLP JSON, or a Langfuse or LangSmith export";

export type Recognised =
  | { kind: "log"; format: LogFormat; head: LogPreamble }
  | { kind: "export"; format: ExportFormat; rank: number }
  | { kind: "trajectory"; doc: Fields };

export interface Header {
  names: string[];
  columns: Columns;
}

/** Undefined unless this row names the columns of an export. */
export function headerOf(cells: readonly string[]): Header | undefined {
  for (const { columns, rankOf } of EXPORTS) {
    const names = columns === undefined ? [] : respelt(cells, columns);
    const row = Object.fromEntries(names.map((name) => [name, ""]));
    if (columns !== undefined && rankOf(row) !== undefined) return { names, columns };
  }
}

/** What kind of file holds this record, if it tells. `name` is the file's, without its ending. */
export function recognise(record: Fields, name: string, readBeside: ReadBeside): Recognised | undefined {
  if (isTrajectory(record)) return { kind: "trajectory", doc: record };
  for (const format of LOGS) {
    const head = format.headOf(record, name, readBeside);
    if (head !== undefined) return { kind: "log", format, head };
  }
  for (const format of EXPORTS) {
    const rank = format.rankOf(record);
    if (rank !== undefined) return { kind: "export", format, rank };
  }
}
