// A chunk has three packed columns:
//   lines     a stretch of events.jsonl, byte for byte
//   payloads  the small payloads that those lines name, each as its 32-byte name, a 32-bit length and its bytes
//   text      JSON, a `ChunkText`, or null if nothing streamed
import { pack, unpack, type Bytes } from "./pack";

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

export function packChunk({ lines, payloads, text }: ChunkContent): PackedChunk {
  const entries = [...payloads].flatMap(([name, bytes]) => {
    const header = Buffer.allocUnsafe(HEADER_BYTES);
    header.write(name, "hex");
    header.writeUInt32BE(bytes.length, NAME_BYTES);
    return [header, bytes];
  });
  const hasText = text.pieces.length > 0 || Object.keys(text.typed).length > 0;
  return {
    text: hasText ? pack(Buffer.from(JSON.stringify(text))) : null,
    lines: pack(Buffer.concat(lines)),
    payloads: pack(Buffer.concat(entries)),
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

export function payloadsOf(chunk: Pick<PackedChunk, "payloads">): Map<string, Buffer> {
  const bytes = unpack(chunk.payloads);
  const payloads = new Map<string, Buffer>();
  for (let at = 0; at < bytes.length;) {
    const end = at + HEADER_BYTES + bytes.readUInt32BE(at + NAME_BYTES);
    payloads.set(bytes.toString("hex", at, at + NAME_BYTES), bytes.subarray(at + HEADER_BYTES, end));
    at = end;
  }
  return payloads;
}

export function textOf(chunk: Pick<PackedChunk, "text">): ChunkText {
  return chunk.text === null ? emptyChunk().text : (JSON.parse(unpack(chunk.text).toString()) as ChunkText);
}
