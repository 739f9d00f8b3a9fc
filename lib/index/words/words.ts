import { isExactNumber, isNumber, type Json, type JsonNumber } from "../../json/value";
import { EMOJI, fold, NOT_ASCII, UNSPACED } from "./fold";
import { inAnyReading } from "./readings";
import { WordScanner } from "./word-scanner";

const MAX_WORD = 40;
/** A dump of ids would otherwise hold up the writer for seconds. A long book has a third as many. */
export const MAX_PAYLOAD_WORDS = 100_000;
const JOINED_LENGTH = 64 * 1024;
// Bounded, because a match of millions of characters overflows the stack.
const ANY_WORD = new RegExp(`([${UNSPACED}]{1,9999})|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,9999}|${EMOJI}`, "gu");

/** Scripts that are written without spaces are indexed by pairs of characters. */
function addWords(folded: string, words: Set<string>): void {
  for (const [word, unspaced] of folded.matchAll(ANY_WORD)) {
    const letters = Array.from(word);
    if (unspaced === undefined) words.add(letters.slice(0, MAX_WORD).join(""));
    else letters.forEach((letter, at) => words.add(letter + (letters[at + 1] ?? "")));
  }
}

export function wordsOf(text: string): string[] {
  const words = new Set<string>();
  addWords(fold(text), words);
  return [...words];
}

function wordsOfStretch(stretch: string): string[] {
  return NOT_ASCII.test(stretch) ? wordsOf(stretch) : [stretch.slice(0, MAX_WORD).toLowerCase()];
}

/** Most texts are short, and a scan costs less for many at once. */
function* joined(texts: Iterable<string>): Generator<string> {
  let group = "";
  for (const text of texts) {
    if (group.length + text.length > JOINED_LENGTH) {
      yield group;
      group = "";
    }
    group += ` ${text}`;
  }
  yield group;
}

/** A whole number long enough to be an order's or a ticket's, as its digits. Shorter ones are counts. */
export function searchableNumber(value: JsonNumber): string | null {
  if (isExactNumber(value)) return /^\d{4,40}$/.test(value.text) ? value.text : null;
  return Number.isSafeInteger(value) && value >= 1000 ? String(value) : null;
}

let scanner: WordScanner | undefined;

function collectTexts(value: Json | undefined, withNumbers: boolean, texts: string[]): string[] {
  if (typeof value === "string") texts.push(value);
  else if (isNumber(value)) texts.push((withNumbers && searchableNumber(value)) || "");
  else if (typeof value === "object" && value !== null)
    for (const member of Object.values(value)) collectTexts(member, withNumbers, texts);
  return texts;
}

function scan(texts: Iterable<string>, words: Set<string>, most = Infinity): Set<string> {
  scanner ??= new WordScanner(wordsOfStretch);
  for (const text of joined(texts)) {
    if (words.size >= most) break;
    scanner.addWords(inAnyReading(text), words, most);
  }
  return words;
}

/** The distinct words of many values. Keys are structure, and are left out. */
export class WordCollector {
  private readonly texts = new Set<string>();
  private readonly ofLongValues = new Set<string>();

  add(value: Json | undefined, withNumbers = true): void {
    const texts = collectTexts(value, withNumbers, []);
    if (texts.reduce((sum, { length }) => sum + length, 0) <= MAX_PAYLOAD_WORDS) {
      for (const text of texts) this.texts.add(text);
      return;
    }
    // Long texts last, so that an answer is not crowded out by the dump before it.
    texts.sort((left, right) => Number(left.length > JOINED_LENGTH) - Number(right.length > JOINED_LENGTH));
    for (const word of scan(texts, new Set(), MAX_PAYLOAD_WORDS)) this.ofLongValues.add(word);
  }

  words(): Set<string> {
    return scan(this.texts, new Set(this.ofLongValues));
  }
}
