// The rule that joins a step's streamed pieces to its answer, settled at append so that a read never looks back.
import { crc32 } from "node:zlib";
import type { StreamState } from "../../masking/pieces";
import type { Typed } from "./chunk";

/** What a step has streamed so far, without keeping the text, but for the few last words that masking needs. */
export type Typing = [spanId: string, length: number, checksum: number, masking?: StreamState, held?: string];

// Over UTF-16 units, so that a piece may end inside a surrogate pair.
function checksum(text: string, from = 0): number {
  return crc32(Buffer.from(text, "utf16le"), from);
}

export function typeOn(typing: Typing, piece: string): void {
  typing[1] += piece.length;
  typing[2] = checksum(piece, typing[2]);
}

export function typedPartOf(answer: string, [, length, sum]: Typing): Typed {
  return answer.length >= length && checksum(answer.slice(0, length)) === sum ? length : "replace";
}

/** The text item that the feed adds after a step's end, if any. */
export function restOfAnswer(answer: string | null, typed: Typed = 0): { text: string; replace?: true } | null {
  if (answer === null) return null;
  if (typed === "replace") return { text: answer, replace: true };
  return answer.length > typed ? { text: answer.slice(typed) } : null;
}
