// The records of a file, as JSON in any layout or as CSV, read a piece at a time.
import { createReadStream, fstatSync, readSync, closeSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { MAX_JSON_DEPTH, MIB } from "../../../errors/limits";
import { codeOf, isRefusal, messageOf } from "../../../errors/refusal";
import { openRegularFile } from "../../../evidence/files";
import { parseJson } from "../../../json/parse";
import { JsonSplitter, type Piece } from "../../../json/split";
import { asObject } from "../../../json/value";
import { csvEntries, tableIn } from "./csv";
import { MAX_RECORD_LENGTH, unreadable, type FileEntry } from "./entry";
import { inflatedZstd } from "./zstd";

const OTLP_LISTS = ["resourceSpans", "batches"];
const WRAPPERS = ["data", "runs", "traces", "items"];
const LISTS = [...OTLP_LISTS, ...WRAPPERS];
const ZSTD_CHUNK_BYTES = 4096;
// A record has one of these, and what is wrapped around records has none.
const IDENTIFIERS = ["id", "type", "run_type", "traceID", "schema_version"];
const REMEMBERED_BYTES = 64;

function entryOf(piece: Piece): FileEntry {
  const place = `line ${piece.line}`;
  if ("fault" in piece && piece.fault === "too_large")
    return { place, fault: `One record has more than ${MAX_RECORD_LENGTH / MIB} MiB.` };
  try {
    if ("fault" in piece) throw new SyntaxError();
    const record = asObject(parseJson(piece.text));
    const isGroup = OTLP_LISTS.includes(piece.list ?? "") && !OTLP_LISTS.some((key) => key in record);
    return { place, record: isGroup ? { resourceSpans: [record] } : record };
  } catch (error) {
    const isDeep = error instanceof RangeError;
    return {
      place,
      fault: isDeep ? `It is nested more than ${MAX_JSON_DEPTH} deep.` : "It is not a valid JSON object.",
    };
  }
}

/** The splitter opens a list only under an object's first key, and a program that sorts keys may have moved it. */
function unwrapped(entry: FileEntry): FileEntry[] {
  if ("fault" in entry || IDENTIFIERS.some((key) => key in entry.record)) return [entry];
  const list = WRAPPERS.map((key) => entry.record[key]).find((value) => Array.isArray(value));
  return list?.map((member) => ({ place: entry.place, record: asObject(member) })) ?? [entry];
}

function refusalOf(error: unknown): unknown {
  const code = codeOf(error);
  if (isRefusal(error) || code === undefined) return error;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA")
    return unreadable("It is not UTF-8 text. Save it as UTF-8, or unpack it if it is packed.");
  if (code.startsWith("Z_")) return unreadable("It does not inflate as gzip, and may be cut short. Copy it again.");
  return unreadable(`It cannot be read (${messageOf(error)}).`);
}

/** Each `read` goes on where the last one ended, so a file can be followed as it grows. */
export class RecordFile {
  /** How many of the file's own bytes have been read. */
  offset = 0;
  private lastBytes: Buffer = Buffer.alloc(0);
  private readonly decoder = new TextDecoder("utf-8", { fatal: true });
  private readonly splitter = new JsonSplitter(LISTS, MAX_RECORD_LENGTH);
  private isJson = false;

  constructor(
    readonly path: string,
    private readonly maxInflatedBytes = Infinity,
  ) {}

  /** What is wrong with the file's end. With `grows`, its writer may be in the middle of a line. */
  endFault(grows: boolean): FileEntry | undefined {
    const { line, isLastLine } = this.splitter.unfinished ?? {};
    if (line === undefined || (grows && isLastLine && line > 1)) return undefined;
    return { place: `line ${line}`, fault: "The file ends in the middle of it, and may be cut short." };
  }

  /** Whether the file no longer begins with what was read, since it shrank or was replaced. */
  isRewritten(): boolean {
    const descriptor = openRegularFile(this.path);
    try {
      if (/\.(?:gz|zst)$/i.test(this.path)) return this.offset > 0 && fstatSync(descriptor).size !== this.offset;
      const found = Buffer.alloc(this.lastBytes.length);
      const length = readSync(descriptor, found, 0, found.length, this.offset - found.length);
      return length < found.length || !found.equals(this.lastBytes);
    } finally {
      closeSync(descriptor);
    }
  }

  async *read(): AsyncGenerator<FileEntry> {
    const texts = this.texts();
    try {
      for await (const text of texts) {
        const table = this.isJson ? undefined : tableIn(text);
        if (table !== undefined) return yield* csvEntries(startingWith(text.slice(table.at), texts), table);
        this.isJson ||= text.trim() !== "";
        for (const piece of this.splitter.push(text)) yield* unwrapped(entryOf(piece));
      }
    } catch (error) {
      throw refusalOf(error);
    }
  }

  private *bytesInTurn(): Generator<Buffer> {
    const descriptor = openRegularFile(this.path);
    try {
      for (;;) {
        const chunk = Buffer.alloc(ZSTD_CHUNK_BYTES);
        const length = readSync(descriptor, chunk, 0, chunk.length, this.offset);
        if (length === 0) return;
        this.offset += length;
        yield chunk.subarray(0, length);
      }
    } finally {
      closeSync(descriptor);
    }
  }

  private inflated(): AsyncIterable<Uint8Array> {
    if (/\.zst$/i.test(this.path)) return inflatedZstd(this.bytesInTurn());
    return /\.gz$/i.test(this.path) ? pipeline(this.bytes(), createGunzip(), () => {}) : this.bytes();
  }

  private async *bytes(): AsyncGenerator<Buffer> {
    const stream = createReadStream(this.path, { fd: openRegularFile(this.path), start: this.offset });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      this.offset += chunk.length;
      this.lastBytes = Buffer.from(chunk.subarray(-REMEMBERED_BYTES));
      yield chunk;
    }
  }

  private async *texts(): AsyncGenerator<string> {
    let size = 0;
    for await (const chunk of this.inflated()) {
      if ((size += chunk.length) > this.maxInflatedBytes)
        throw unreadable(`It inflates to more than ${this.maxInflatedBytes / MIB} MiB. Send it with "runglass push".`);
      yield this.decoder.decode(chunk, { stream: true });
    }
  }
}

async function* startingWith(first: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield first;
  yield* rest;
}
