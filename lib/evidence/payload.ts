import { isUtf8 } from "node:buffer";
import { parseJson } from "../json/parse";
import type { Json } from "../json/value";
import { bufferOf } from "./bytes";

// The evidence format fixes how a payload's bytes become JSON: as Python's json.loads reads them.

type Decoder = (bytes: Buffer) => string;

const ENCODED_SURROGATE = /(\xed[\xa0-\xbf][\x80-\xbf])/;

function strictUtf8(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new SyntaxError("The bytes are not UTF-8");
  return bytes.toString();
}

function utf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const pieces = bytes.toString("latin1").split(ENCODED_SURROGATE);
  const surrogate = (piece: string): string =>
    String.fromCharCode(0xd000 | ((piece.charCodeAt(1) & 0x3f) << 6) | (piece.charCodeAt(2) & 0x3f));
  return pieces.map((piece, at) => (at % 2 ? surrogate(piece) : strictUtf8(Buffer.from(piece, "latin1")))).join("");
}

function utf16le(bytes: Buffer): string {
  if (bytes.length % 2 !== 0) throw new SyntaxError("The bytes are not UTF-16");
  return bytes.toString("utf16le");
}

function utf32le(bytes: Buffer): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) text += String.fromCodePoint(bytes.readUInt32LE(at));
  return text;
}

const utf16be: Decoder = (bytes) => utf16le(Buffer.from(bytes).swap16());
const utf32be: Decoder = (bytes) => utf32le(Buffer.from(bytes).swap32());

const MARKS: readonly (readonly [mark: readonly number[], decode: Decoder])[] = [
  [[0x00, 0x00, 0xfe, 0xff], utf32be],
  [[0xff, 0xfe, 0x00, 0x00], utf32le],
  [[0xfe, 0xff], utf16be],
  [[0xff, 0xfe], utf16le],
  [[0xef, 0xbb, 0xbf], utf8],
];

function jsonText(bytes: Buffer): string {
  for (const [mark, decode] of MARKS) {
    if (mark.every((byte, at) => bytes[at] === byte)) return decode(bytes.subarray(mark.length));
  }
  if (bytes.length >= 4 || bytes.length === 2) {
    const isLong = bytes.length >= 4;
    if (bytes[0] === 0) return isLong && bytes[1] === 0 ? utf32be(bytes) : utf16be(bytes);
    if (bytes[1] === 0) return isLong && bytes[2] === 0 && bytes[3] === 0 ? utf32le(bytes) : utf16le(bytes);
  }
  return utf8(bytes);
}

/** The JSON value of a payload or a manifest, or undefined if its bytes are not JSON. */
export function jsonOfBytes(bytes: Uint8Array): Json | undefined {
  try {
    return parseJson(jsonText(bufferOf(bytes)));
  } catch {
    return undefined;
  }
}

/** A payload as JSON where it is JSON, and otherwise as text. A missing payload is null. */
export function payloadOf(bytes: Uint8Array | null): Json {
  if (bytes === null) return null;
  const value = jsonOfBytes(bytes);
  return value === undefined ? bufferOf(bytes).toString() : value;
}
