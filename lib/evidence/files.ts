import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
} from "node:fs";
import { join } from "node:path";
import { codeOf } from "../errors/refusal";
import { lineBatches } from "./bytes";
import type { OddEntry } from "./odd-entry";

const hashBuffer = Buffer.allocUnsafe(256 * 1024);

export function isMissing(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

/** Opens without blocking, so that a pipe in a file's place is an error and not a wait with no end. */
export function openRegularFile(path: string): number {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  if (fstatSync(descriptor).isFile()) return descriptor;
  closeSync(descriptor);
  throw new Error("it is not a regular file");
}

function withFile<Result>(path: string, read: (descriptor: number) => Result): Result | "missing" | Error {
  let descriptor: number | undefined;
  try {
    descriptor = openRegularFile(path);
    return read(descriptor);
  } catch (error) {
    return isMissing(error) ? "missing" : (error as Error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function fileBytes(path: string): Buffer | "missing" | Error {
  return withFile(path, (descriptor) => readFileSync(descriptor));
}

export function fileHash(path: string): { sha256: string } | "missing" | Error {
  return withFile(path, (descriptor) => {
    const hash = createHash("sha256");
    for (let size; (size = readSync(descriptor, hashBuffer)) > 0;) hash.update(hashBuffer.subarray(0, size));
    return { sha256: hash.digest("hex") };
  });
}

export function fileLines(path: string): AsyncGenerator<Buffer[]> {
  return lineBatches(createReadStream(path, { fd: openRegularFile(path) }));
}

export interface Listing {
  /** Every entry that is no folder, by its path with forward slashes. Links are not followed. */
  entries: { path: string; isFile: boolean }[];
  odd: OddEntry[];
}

/** Lists a folder at every depth. One that is absent holds nothing. */
export function listFiles(folder: string): Listing {
  const listing: Listing = { entries: [], odd: [] };
  const pending = [""];
  for (let inside; (inside = pending.pop()) !== undefined;) {
    try {
      for (const entry of readdirSync(join(folder, inside), { withFileTypes: true })) {
        const path = inside === "" ? entry.name : `${inside}/${entry.name}`;
        if (entry.isDirectory()) {
          pending.push(path);
          continue;
        }
        listing.entries.push({ path, isFile: entry.isFile() });
        if (!entry.isFile() && !entry.isSymbolicLink()) listing.odd.push({ path, kind: "special" });
      }
    } catch (error) {
      if (!isMissing(error)) listing.odd.push({ path: inside || ".", kind: "unreadable" });
    }
  }
  return listing;
}
