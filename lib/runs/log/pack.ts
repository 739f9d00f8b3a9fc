import { deflateRawSync, inflateRawSync } from "node:zlib";

// The first byte of packed bytes says how the rest is stored.
const PLAIN = 0;
const DEFLATED = 1;

const WORTH_DEFLATING = 256;

export type Bytes = Uint8Array<ArrayBuffer>;

export function pack(bytes: Uint8Array): Bytes {
  if (bytes.length < WORTH_DEFLATING) return Buffer.concat([Uint8Array.of(PLAIN), bytes]);
  return Buffer.concat([Uint8Array.of(DEFLATED), deflateRawSync(bytes, { level: 1 })]);
}

export function unpack(packed: Uint8Array): Buffer {
  const rest = Buffer.from(packed.buffer, packed.byteOffset + 1, packed.length - 1);
  return packed[0] === DEFLATED ? inflateRawSync(rest, { chunkSize: 64 * 1024 }) : rest;
}
