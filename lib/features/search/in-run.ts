// Finding within one run, in the browser. It reads text as the list's search does, so what found the run finds the step.
import { isExactNumber, type Json } from "../../json/value";
import { labelOf, type Step } from "../../outline/tree/step";
import { EMOJI, fold, UNSPACED } from "../../index/words/fold";
import { readable, readingsOf } from "../../index/words/readings";

/** Quotes, dashes and brackets differ from one keyboard or mail program to the next. */
const PUNCTUATION = "[\\p{P}\\p{Cf}<>`\\s]";
const GAPS = new RegExp(`${PUNCTUATION}+`, "gu");
const MAX_GAP = 9;
const STANDS_ALONE = new RegExp(`[${UNSPACED}]+|${EMOJI}`, "gu");

export interface Sought {
  typed: string;
  words: RegExp[];
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The parts of `gpt-4o` or `1.5` must stand together, though as far apart as they were typed. */
function sourceOf(piece: string): string {
  const widest = Math.max(MAX_GAP, ...(piece.match(GAPS) ?? []).map(({ length }) => length));
  return piece.split(GAPS).filter(Boolean).map(literal).join(`${PUNCTUATION}{1,${widest}}`);
}

/** Punctuation is looked for only if nothing else was typed. */
export function soughtBy(query: string): Sought {
  const typed = fold(readable(query)).trim();
  const pieces = typed.replace(STANDS_ALONE, " $& ").split(/\s+/).filter(Boolean);
  const words = pieces.map(sourceOf).filter(Boolean);
  const sources = new Set(words.length > 0 ? words : pieces.map(literal));
  return { typed, words: Array.from(sources, (source) => new RegExp(source, "u")) };
}

function collect(value: Json | undefined, texts: string[]): string[] {
  if (typeof value === "string") texts.push(...readingsOf(value));
  else if (typeof value === "number") texts.push(String(value));
  else if (isExactNumber(value)) texts.push(value.text);
  else if (typeof value === "object" && value !== null) for (const child of Object.values(value)) collect(child, texts);
  return texts;
}

/** The places in `words` of those that are somewhere among the values, ignoring case, accents and encoded files. */
export function wordsHeld(value: Json | undefined, { words }: Sought): number[] {
  const text = fold(collect(value, []).join("\0"));
  return words.flatMap((word, at) => (word.test(text) ? at : []));
}

/** The outline holds all of a step but its payloads. `inEvents` has the words that were found there. */
export function stepHoldsWords(step: Step, sought: Sought, inEvents: readonly number[]): boolean {
  if (fold(step.id) === sought.typed) return true;
  const inOutline = wordsHeld([labelOf(step), step.subject, step.error, step.text], sought);
  return new Set([...inEvents, ...inOutline]).size === sought.words.length;
}
