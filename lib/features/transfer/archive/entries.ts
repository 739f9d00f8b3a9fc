import { createReadStream } from "node:fs";
import { Duplex, pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import yauzl from "yauzl";

const FILE_TYPE_BITS = 0o170000;
const SYMBOLIC_LINK = 0o120000;

export interface ArchiveEntry {
  name: string;
  /** Links and devices are `other`. */
  kind: "file" | "folder" | "other";
  size: number;
  /** For a hard link, the earlier entry that has its bytes. */
  sameAs?: string;
  open(): Promise<AsyncIterable<Uint8Array>>;
}

/** Throws once an archive has unpacked to too many bytes. */
export type SizeCheck = (bytes: number) => void;

/** A gzip stream can go on inflating after the tar's last entry. */
function meter(checkSize: SizeCheck): Duplex {
  return Duplex.from(async function* (chunks: AsyncIterable<Buffer>) {
    let bytes = 0;
    for await (const chunk of chunks) {
      checkSize((bytes += chunk.length));
      yield chunk;
    }
  });
}

async function* tarEntries(path: string, isGzipped: boolean, checkSize: SizeCheck): AsyncGenerator<ArchiveEntry> {
  const tar = extract();
  // A failure anywhere in the pipeline destroys `tar`, and so surfaces in the loop below.
  pipeline([createReadStream(path), ...(isGzipped ? [createGunzip(), meter(checkSize)] : []), tar], () => {});
  for await (const entry of tar) {
    const { name, type, size = 0, linkname } = entry.header;
    const kind = type === "file" ? "file" : type === "directory" ? "folder" : "other";
    const sameAs = (type === "link" && linkname) || undefined;
    yield { name, kind, size, sameAs, open: async () => entry as AsyncIterable<Uint8Array> };
    entry.resume();
  }
}

async function* zipEntries(path: string): AsyncGenerator<ArchiveEntry> {
  const zip = await yauzl.openPromise(path, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    // macOS writes UTF-8 names without saying so, and Windows PowerShell writes backslashes.
    const name = entry.fileNameRaw.toString().replaceAll("\\", "/");
    const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === SYMBOLIC_LINK;
    const kind = isLink ? "other" : name.endsWith("/") ? "folder" : "file";
    yield { name, kind, size: entry.uncompressedSize, open: () => zip.openReadStreamPromise(entry) };
  }
}

/** The entries of the archive at `path`, whose kind its `name` tells. */
export function archiveEntries(path: string, name: string, checkSize: SizeCheck): AsyncGenerator<ArchiveEntry> {
  return /\.zip$/i.test(name) ? zipEntries(path) : tarEntries(path, /gz$/i.test(name), checkSize);
}
