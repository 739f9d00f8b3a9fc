// A chunk has three columns:
//   lines     packed: a stretch of events.jsonl, byte for byte
//   payloads  the payloads that those lines name, as `payload-column.ts` lays them out
//   text      packed JSON, a `ChunkText`, or null if nothing streamed
import { pack, packJson, unpack, unpackJson, type Bytes } from "../../db/pack";
import { packPayloads, type StoredPayload } from "./payload-column";

const LF = 0x0a;

/** A chunk is closed once it holds this much, counting every payload at its full length. */
export const CHUNK_BYTES = 256 * 1024;

/** If more of a payload is new, that is stored as a file. */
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
  payloads: Map<string, StoredPayload>;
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

export function packChunk({ lines, payloads, text }: ChunkContent, position: number): PackedChunk {
  const hasText = text.pieces.length > 0 || Object.keys(text.typed).length > 0;
  return {
    text: hasText ? packJson(text) : null,
    lines: pack(Buffer.concat(lines)),
    payloads: packPayloads([...payloads.values()], position),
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

export function chunkTextOf(chunk: Pick<PackedChunk, "text">): ChunkText {
  return chunk.text === null ? emptyChunk().text : (unpackJson(chunk.text) as ChunkText);
}
