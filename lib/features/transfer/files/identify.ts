import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isRefusal, messageOf } from "../../../errors/refusal";
import { clipUnits } from "../../../sources/fields";
import type { ExportFormat } from "../../../sources/files/exports/export-format";
import type { Fields } from "../../../sources/files/item";
import { pathsIn } from "../../../sources/files/logs/atif";
import { isBookkeeping } from "../../../sources/files/logs/claude-code";
import type { LogFormat, LogPreamble } from "../../../sources/files/logs/log-format";
import { FORMAT_NAMES, recognise } from "../../../sources/files/recognise";
import { eachRecord } from "./each-record";
import type { FileEntry } from "./entry";
import { readerBeside, type FoundFile } from "./find-files";
import { RecordFile } from "./records";

// A log may begin with lines that say nothing of its kind.
const ENTRIES_TRIED = 2000;

interface Sized extends FoundFile {
  size: number;
  modifiedAt: number;
  createdAt: number;
  open(): RecordFile;
}

/** `isPastCopy`: it is a fork whose own lines have begun, so no later line changes its head. */
export type LogFile = Sized & { kind: "log"; format: LogFormat; head: LogPreamble; isPastCopy?: boolean };
export type ExportFile = Sized & { kind: "export"; format: ExportFormat; rank: number };
export type TrajectoryFile = Sized & { kind: "trajectory"; pointsTo: string[] };
export type KnownFile = LogFile | ExportFile | TrajectoryFile;
/** `isBlank`: it holds nothing yet, as a session does that was opened and left. */
export type UnknownFile = FoundFile & { kind: "unknown"; reason: string; isBlank?: boolean };

function reasonOf(first: FileEntry | undefined): string {
  if (first === undefined) return "It is empty, or has only a header.";
  if ("fault" in first && first.place.startsWith("row")) return `At ${first.place}: ${first.fault}`;
  if ("fault" in first) return `It is not ${FORMAT_NAMES}. At ${first.place}: ${first.fault}`;
  const keys = clipUnits(Object.keys(first.record).slice(0, 6).join(", "), 100);
  if (first.place.startsWith("row")) return `No row holds a step, a trace or a score. The columns begin: ${keys}.`;
  return `It is not ${FORMAT_NAMES}. Its first record has the keys: ${keys || "none"}.`;
}

function knownBy(record: Fields, file: Sized): KnownFile | undefined {
  const found = recognise(record, basename(file.path).replace(/\..*/, ""), readerBeside(file));
  if (found?.kind !== "trajectory") return found && { ...file, ...found };
  return { ...file, kind: found.kind, pointsTo: pathsIn(found.doc).map((path) => resolve(dirname(file.path), path)) };
}

async function withOrigin(file: LogFile): Promise<LogFile> {
  const { head, format } = file;
  if (format.originOf === undefined || (head.parent ?? head.forkOf) !== undefined) return file;
  const origins = eachRecord(
    file.open(),
    true,
    (record) => [format.originOf?.(record)],
    () => {},
  );
  const named = new Set<string>();
  let forkOf: string | undefined;
  let isPastCopy = false;
  for await (const origin of origins) {
    isPastCopy = origin === null;
    if (origin === null) break;
    if (origin !== undefined) named.add((forkOf = origin));
  }
  if (forkOf === undefined) return file;
  return { ...file, isPastCopy, head: { ...head, forkOf, copiedFrom: [...named], rank: head.rank || 1 } };
}

/** What kind of file it is, by its content. */
export async function identify(found: FoundFile, maxInflatedBytes?: number): Promise<KnownFile | UnknownFile> {
  const unknown = (reason: string, isBlank?: boolean): UnknownFile => ({ ...found, kind: "unknown", reason, isBlank });
  if (/\.(?:zip|tar|tgz|tar\.(?:gz|zst)|xlsx|parquet)$/i.test(found.path))
    return unknown("It is packed or binary. Unpack it, or export it as JSON or CSV.");
  try {
    const { size, mtimeMs: modifiedAt, birthtimeMs: createdAt } = statSync(found.path);
    const file = { ...found, size, modifiedAt, createdAt, open: () => new RecordFile(found.path, maxInflatedBytes) };
    const records = file.open();
    let telling: FileEntry | undefined;
    let tried = 0;
    for await (const entry of records.read()) {
      const known = "record" in entry ? knownBy(entry.record, file) : undefined;
      if (known !== undefined) return known.kind === "log" ? await withOrigin(known) : known;
      if (!("record" in entry && isBookkeeping(entry.record))) telling ??= entry;
      if (++tried === ENTRIES_TRIED) break;
    }
    telling ??= records.endFault(true);
    if (telling === undefined) return unknown(tried === 0 ? reasonOf(undefined) : "It holds no conversation.", true);
    return unknown(reasonOf(telling));
  } catch (error) {
    return unknown(isRefusal(error) ? error.message : `It cannot be read (${messageOf(error)}).`);
  }
}
