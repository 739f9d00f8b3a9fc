// Agents resend their history at every call. This finds what a payload adds, without parsing the rest.
import { tryParseJson } from "../../json/parse";
import type { Json } from "../../json/value";

/** A stretch of a payload whose bytes an earlier payload of the run holds too. */
export interface Repeat {
  at: number;
  length: number;
}

/** A shorter repeat is as likely a phrase that is said again as history. */
const MIN_REPEAT = 256;

const [SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from(' ",:\\');
const BEFORE_STRING = new Set(Buffer.from("{[,: \t\r\n"));
const NUMBER = /-?\d[\d.eE+-]*/g;
const ONLY_NUMBERS = /^[\d\s.,eE+[\]-]*$/;

/** Most numbers have no words, until a later payload quotes them. */
function isKnown(bytes: Buffer, { at, length }: Repeat): boolean {
  const middle = at + (length >>> 1);
  return length >= MIN_REPEAT && !ONLY_NUMBERS.test(bytes.toString("latin1", middle - 32, middle + 32));
}

/** What lies between the repeats, widened to spaces and commas, which split no word, number or escape. */
function newStretches(bytes: Buffer, repeats: readonly Repeat[]): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  const isEdge = (at: number): boolean => bytes[at] === SPACE || bytes[at] === COMMA;
  let [gapStart, reached] = [0, 0];
  for (const { at, length } of [...repeats, { at: bytes.length, length: 0 }]) {
    let [from, to] = [Math.max(reached, gapStart - 1), Math.max(reached, at)];
    while (from > reached && !isEdge(from)) from--;
    while (to < bytes.length && !isEdge(to)) to++;
    const last = stretches.at(-1);
    if (last?.[1] === from) last[1] = to;
    else stretches.push([from, to]);
    [gapStart, reached] = [at + length, to];
  }
  return stretches;
}

/** The next quote that opens or closes a string, or `to` if there is none before it. */
function nextQuote(bytes: Buffer, from: number, to: number): number {
  const [quote, backslash] = [QUOTE, BACKSLASH];
  for (let at = from; at < to; at++) {
    const byte = bytes[at];
    if (byte === quote) return at;
    if (byte === backslash) at++;
  }
  return to;
}

/**
 * Whether `to` is inside a string, given that for `from`. It looks back only as far as a quote that can be nothing but a
 * string's end, and so passes over a history without reading it.
 */
function isInStringAt(bytes: Buffer, to: number, from: number, wasInString: boolean): boolean {
  let isOdd = false;
  for (let at = to - 1; at >= from; at--) {
    if (bytes[at] !== QUOTE) continue;
    let slashes = 0;
    while (bytes[at - 1 - slashes] === BACKSLASH) slashes++;
    if (slashes % 2 === 1) continue;
    if (!BEFORE_STRING.has(bytes[at - 1] as number)) return isOdd;
    isOdd = !isOdd;
  }
  return wasInString !== isOdd;
}

/**
 * The strings and numbers of a JSON payload outside its repeats, with a string that is partly new cut to that part.
 * Null if too little is repeated, or the payload is no object in UTF-8.
 */
export function newValues(bytes: Buffer, repeats: readonly Repeat[]): Json[] | null {
  const known = repeats.filter((repeat) => isKnown(bytes, repeat));
  if (known.length === 0 || !/^(\{\s*"|\[\s*["{[])/.test(bytes.toString("latin1", 0, 64))) return null;

  const values: Json[] = [];
  let [at, isInString] = [0, false];
  for (const [from, to] of newStretches(bytes, known)) {
    [at, isInString] = [from, isInStringAt(bytes, from, at, isInString)];
    while (at < to) {
      const end = nextQuote(bytes, at, to);
      if (!isInString) {
        for (const [number] of bytes.toString("latin1", at, end).matchAll(NUMBER))
          values.push(tryParseJson(number) ?? null);
      } else if (end === to || bytes[end + 1] !== COLON) {
        const text = tryParseJson(`"${bytes.toString("utf8", at, end)}"`);
        if (text === undefined) return null;
        values.push(text);
      }
      if (end < to) isInString = !isInString;
      at = Math.min(end + 1, to);
    }
  }
  return values;
}
