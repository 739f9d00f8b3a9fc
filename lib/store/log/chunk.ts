// A chunk has three columns:
//   lines     packed: a stretch of events.jsonl, byte for byte
//   payloads  the small payloads that those lines name: a 32-bit count, a 32-byte name and a 32-bit length for each,
//             and then all their bytes, packed
//   text      packed JSON, a `ChunkText`, or null if nothing streamed
import { bufferOf } from "../../evidence/bytes";
import { pack, unpack, type Bytes } from "./pack";

const COUNT_BYTES = 4;
const NAME_BYTES = 32;
const HEADER_BYTES = NAME_BYTES + 4;
const LF = 0x0a;

/** A chunk is closed once it holds this much, large payloads included. */
export const CHUNK_BYTES = 256 * 1024;

/** A larger payload is stored once for its part, as a file. */
export const INLINE_PAYLOAD_BYTES = 128 * 1024;

/** How much of a step's answer had streamed before it ended, or `replace` if what streamed was something else. */
export type Typed = number | "replace";

export interface ChunkText {
  /** Each piece stands before the chunk's event of that index. */
  pieces: [index: number, spanId: string, text: string][];
  typed: Record<number, Typed>;
}

export interface ChunkContent {
  lines: Uint8Array[];
  payloads: Map<string, Uint8Array>;
  text: ChunkText;
}

export interface PackedChunk {
  text: Bytes | null;
  lines: Bytes;
  payloads: Bytes;
}

export function emptyChunk(): ChunkContent {
  return { lines: [], payloads: new Map(), text: { pieces: [], typed: {} } };
}

function packPayloads(payloads: ChunkContent["payloads"]): Bytes {
  const headers = Buffer.allocUnsafe(COUNT_BYTES + payloads.size * HEADER_BYTES);
  let at = headers.writeUInt32BE(payloads.size);
  for (const [name, bytes] of payloads) at = headers.writeUInt32BE(bytes.length, at + headers.write(name, at, "hex"));
  return Buffer.concat([headers, pack(Buffer.concat([...payloads.values()]))]);
}

export function packChunk({ lines, payloads, text }: ChunkContent): PackedChunk {
  const hasText = text.pieces.length > 0 || Object.keys(text.typed).length > 0;
  return {
    text: hasText ? pack(Buffer.from(JSON.stringify(text))) : null,
    lines: pack(Buffer.concat(lines)),
    payloads: packPayloads(payloads),
  };
}

/** The lines without their line feeds. */
export function linesOf(chunk: Pick<PackedChunk, "lines">): Buffer[] {
  const bytes = unpack(chunk.lines);
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(LF, start);
    const end = found === -1 ? bytes.length : found;
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}

export function payloadNamesOf(chunk: Pick<PackedChunk, "payloads">): string[] {
  const column = bufferOf(chunk.payloads);
  const names: string[] = [];
  for (let at = COUNT_BYTES, left = column.readUInt32BE(); left > 0; at += HEADER_BYTES, left--) {
    // Reading the length first makes a damaged count throw.
    column.readUInt32BE(at + NAME_BYTES);
    names.push(column.toString("hex", at, at + NAME_BYTES));
  }
  return names;
}

export function payloadsOf(chunk: Pick<PackedChunk, "payloads">): Map<string, Buffer> {
  const column = bufferOf(chunk.payloads);
  const names = payloadNamesOf(chunk);
  const bytes = unpack(column.subarray(COUNT_BYTES + names.length * HEADER_BYTES));
  const payloads = new Map<string, Buffer>();
  let start = 0;
  for (const [index, name] of names.entries()) {
    const length = column.readUInt32BE(COUNT_BYTES + index * HEADER_BYTES + NAME_BYTES);
    payloads.set(name, bytes.subarray(start, (start += length)));
  }
  return payloads;
}

export function textOf(chunk: Pick<PackedChunk, "text">): ChunkText {
  return chunk.text === null ? emptyChunk().text : (JSON.parse(unpack(chunk.text).toString()) as ChunkText);
}
