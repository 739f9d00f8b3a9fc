// The records of a file, as JSON in any layout or as CSV, read a piece at a time.
import { createReadStream, fstatSync, readSync, closeSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { parse } from "csv-parse";
import { MAX_JSON_DEPTH, MIB } from "../../../errors/limits";
import { codeOf, isRefusal, messageOf, Refusal } from "../../../errors/refusal";
import { openRegularFile } from "../../../evidence/files";
import { parseJson } from "../../../json/parse";
import { JsonSplitter, type Piece } from "../../../json/split";
import { asObject } from "../../../json/value";
import type { Fields } from "../../../sources/files/item";

const MAX_RECORD_LENGTH = 128 * MIB;
const OTLP_LISTS = ["resourceSpans", "batches"];
const LISTS = [...OTLP_LISTS, "data", "runs", "traces"];
const CSV_HEADER = /^"?[\w .-]*"?([,;\t])/;
const LINE_ENDS = ["\r\n", "\n", "\r"];
const REMEMBERED_BYTES = 64;

export type Entry = { place: string } & ({ record: Fields } | { fault: string });

/** What stops the reading of one file, and of no other. */
export function unreadable(reason: string): Refusal {
  return new Refusal(400, "unreadable_file", reason);
}

function entryOf(piece: Piece): Entry {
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

async function* csvEntries(texts: AsyncIterable<string>, delimiter: string): AsyncGenerator<Entry> {
  const options = { skip_empty_lines: true, skip_records_with_empty_values: true, relax_column_count: true };
  const rows = parse({ delimiter, record_delimiter: LINE_ENDS, max_record_size: MAX_RECORD_LENGTH, ...options });
  // A failure of either stream surfaces in the loop below.
  pipeline(Readable.from(texts), rows, () => {});
  let names: string[] | undefined;
  let number = 0;
  for await (const cells of rows as AsyncIterable<string[]>) {
    const place = `row ${++number}`;
    if (names === undefined) names = cells.map((name) => name.trim());
    else if (cells.slice(names.length).some(Boolean)) yield { place, fault: "It has more cells than the header." };
    else yield { place, record: Object.fromEntries(names.map((name, index) => [name, cells[index] || null])) };
  }
}

function refusalOf(error: unknown): unknown {
  const code = codeOf(error);
  if (isRefusal(error) || code === undefined) return error;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return unreadable("It is not UTF-8 text. Save it as UTF-8.");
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
  endFault(grows: boolean): Entry | undefined {
    const { line, isLastLine } = this.splitter.unfinished ?? {};
    if (line === undefined || (grows && isLastLine && line > 1)) return undefined;
    return { place: `line ${line}`, fault: "The file ends in the middle of it, and may be cut short." };
  }

  /** Whether the file no longer begins with what was read, since it shrank or was replaced. */
  isRewritten(): boolean {
    const descriptor = openRegularFile(this.path);
    try {
      if (this.isGzipped) return this.offset > 0 && fstatSync(descriptor).size !== this.offset;
      const found = Buffer.alloc(this.lastBytes.length);
      const length = readSync(descriptor, found, 0, found.length, this.offset - found.length);
      return length < found.length || !found.equals(this.lastBytes);
    } finally {
      closeSync(descriptor);
    }
  }

  async *read(): AsyncGenerator<Entry> {
    const texts = this.texts();
    try {
      for await (const text of texts) {
        const delimiter = this.isJson ? undefined : CSV_HEADER.exec(text.trimStart())?.[1];
        if (delimiter !== undefined) return yield* csvEntries(startingWith(text, texts), delimiter);
        this.isJson ||= text.trim() !== "";
        for (const piece of this.splitter.push(text)) yield entryOf(piece);
      }
    } catch (error) {
      throw refusalOf(error);
    }
  }

  private get isGzipped(): boolean {
    return /\.gz$/i.test(this.path);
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
    const chunks: AsyncIterable<Buffer> = this.isGzipped
      ? pipeline(this.bytes(), createGunzip(), () => {})
      : this.bytes();
    let size = 0;
    for await (const chunk of chunks) {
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
