import { createWriteStream } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { MIB } from "../../../errors/limits";
import { codeOf, isRefusal, messageOf, Refusal } from "../../../errors/refusal";
import { fileLines } from "../../../evidence/files";
import { ID_PATTERN } from "../../../evidence/id";
import { tryParseJson } from "../../../json/parse";
import { asObject, asString } from "../../../json/value";
import { isArchiveName } from "../../../sources/files/layout";
import { archiveEntries, type ArchiveEntry } from "./entries";
import { isMacExtra, removeMacExtras } from "./mac-extras";
import { partNameOf } from "../protocol/part-name";
import { noRunIn, runsBelow } from "../folder/find-runs";

const MAX_FOLDER_DEPTH = 12;
/** What a tar spends on an entry. Counting it bounds an archive of empty files too. */
const ENTRY_BYTES = 512;
const UNNAMED = "unnamed";

export interface Archive {
  path: string;
  /** The file's name as its owner knows it. */
  name: string;
  maxUnpackedBytes: number;
}

/** Among outputs, only the run's events can tell such a file from one that the run wrote. */
function isSurelyExtra(segments: readonly string[]): boolean {
  const output = segments.indexOf("output");
  return isMacExtra(output < 0 ? segments : segments.slice(0, output));
}

const split = (name: string): string[] => name.split("/").filter((segment) => segment !== "" && segment !== ".");

function segmentsOf(entry: ArchiveEntry, archive: Archive): string[] {
  if (entry.name.split(/[/\\]/).includes("..")) {
    const message = `${archive.name} holds "${entry.name}", a path that leaves the archive. Pack the run folder again from its parent folder.`;
    throw new Refusal(400, "bad_archive", message);
  }
  return split(entry.name);
}

async function unpack(archive: Archive, folder: string): Promise<void> {
  const checkSize = (bytes: number): void => {
    if (bytes <= archive.maxUnpackedBytes) return;
    const message = `${archive.name} unpacks to more than ${archive.maxUnpackedBytes / MIB} MiB. Send it with "runglass push".`;
    throw new Refusal(413, "too_large", message);
  };
  let unpacked = 0;
  const written = new Map<string, { path: string; size: number }>();
  for await (const entry of archiveEntries(archive.path, archive.name, checkSize)) {
    // A hard link is a copy, and only of what this archive has given.
    const original = entry.sameAs === undefined ? undefined : written.get(split(entry.sameAs).join("/"));
    const { size } = original ?? entry;
    checkSize((unpacked += ENTRY_BYTES + size));
    const segments = segmentsOf(entry, archive);
    // Links are never made, so nothing can be written or read through one.
    if ((entry.kind !== "file" && original === undefined) || isSurelyExtra(segments)) continue;
    const path = join(folder, ...segments);
    await mkdir(dirname(path), { recursive: true });
    if (original === undefined) await pipeline(await entry.open(), createWriteStream(path));
    else if (original.path !== path) await copyFile(original.path, path);
    written.set(segments.join("/"), { path, size });
  }
}

/** An archive made inside a run folder has lost the folder's name, so the run's first line gives it. */
async function named(unnamedRun: string): Promise<string> {
  for await (const [line] of fileLines(join(unnamedRun, "evidence", "events.jsonl"))) {
    const id = asString(asObject(tryParseJson(String(line))).run_id);
    if (id === null || !ID_PATTERN.test(partNameOf(id).id)) break;
    const path = join(dirname(unnamedRun), id);
    await rename(unnamedRun, path);
    return path;
  }
  return unnamedRun;
}

/** Unpacks all of an archive before `work` sees any of it, and removes the copy afterwards. */
export async function withUnpacked<Result>(
  archive: Archive,
  work: (runDirs: string[], folder: string) => Promise<Result>,
): Promise<Result> {
  if (!isArchiveName(archive.name)) {
    throw new Refusal(
      400,
      "bad_archive",
      `${archive.name} is not named as an archive. Use a .zip, .tar or .tar.gz file.`,
    );
  }
  const scratch = await mkdtemp(join(tmpdir(), "runglass-archive-"));
  const top = join(scratch, UNNAMED);
  try {
    await unpack(archive, top).catch((error: unknown) => {
      if (isRefusal(error)) throw error;
      if (codeOf(error) === "ENOSPC") {
        const message = `${archive.name} does not fit in the temporary folder. Make room there, or set TMPDIR to another.`;
        throw new Refusal(503, "disk_full", message);
      }
      const reason = messageOf(error).replaceAll(top, "").replace(/\.$/, "");
      const message = `${archive.name} cannot be unpacked (${reason}). It may be cut short or of another kind: pack or copy it again.`;
      throw new Refusal(400, "bad_archive", message);
    });
    const runs = runsBelow(scratch, MAX_FOLDER_DEPTH);
    for (const run of runs) await removeMacExtras(run);
    return await work(runs[0] === top ? [await named(top)] : runs, top);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The same, for an archive that must hold run folders. */
export function withUnpackedRuns<Result>(
  archive: Archive,
  withRuns: (runDirs: string[]) => Promise<Result>,
): Promise<Result> {
  return withUnpacked(archive, (runs) => (runs.length === 0 ? Promise.reject(noRunIn(archive.name)) : withRuns(runs)));
}
