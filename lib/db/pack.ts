import { brotliCompressSync, brotliDecompressSync, constants, type BrotliOptions } from "node:zlib";
import { codeOf } from "../errors/refusal";
import { bufferOf } from "../evidence/bytes";

// The first byte of packed bytes says how the rest is stored.
const PLAIN = 0;
const BROTLI = 1;

const WORTH_COMPRESSING = 256;

const SHORT_BYTES = 64 * 1024;

/** Quality 2 is 8% smaller than 1 and takes half as long again, which only short input can afford. */
function optionsFor(length: number): BrotliOptions {
  const isShort = length <= SHORT_BYTES;
  return {
    chunkSize: Math.min(SHORT_BYTES, 64 + length),
    params: { [constants.BROTLI_PARAM_QUALITY]: isShort ? 2 : 1, [constants.BROTLI_PARAM_LGWIN]: isShort ? 16 : 22 },
  };
}

export type Bytes = Uint8Array<ArrayBuffer>;

export function pack(bytes: Uint8Array): Bytes {
  if (bytes.length < WORTH_COMPRESSING) return Buffer.concat([Uint8Array.of(PLAIN), bytes]);
  return Buffer.concat([Uint8Array.of(BROTLI), brotliCompressSync(bytes, optionsFor(bytes.length))]);
}

export function unpack(packed: Uint8Array): Buffer {
  const rest = bufferOf(packed).subarray(1);
  // The result keeps all of the buffer that it was written to, and a history is read from hundreds of small chunks.
  const chunkSize = Math.min(64 * 1024, 64 + 5 * rest.length);
  return packed[0] === BROTLI ? brotliDecompressSync(rest, { chunkSize }) : rest;
}

export function packJson(value: unknown): Bytes {
  return pack(Buffer.from(JSON.stringify(value)));
}

export function unpackJson(packed: Uint8Array): unknown {
  return JSON.parse(unpack(packed).toString());
}

export function damaged(message: string): Error {
  return Object.assign(new Error(message), { code: "ERR_DAMAGED" });
}

/** Whether reading failed because stored bytes do not unpack. */
export function isDamage(error: unknown): boolean {
  return /^(Z_|ERR__ERROR_|ERR_OUT_OF_RANGE|ERR_BUFFER_OUT_OF_BOUNDS|ERR_DAMAGED)/.test(codeOf(error) ?? "");
}
