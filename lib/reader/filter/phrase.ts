import type { RunMatch } from "../run-view";
import { EMOJI, fold, UNSPACED } from "../../index/words/fold";
import { readable } from "../../index/words/readings";
import { wordsOf } from "../../index/words/words";
import { pastedIdsIn } from "./pasted-ids";

/** The index is asked for no more. A pasted message is held to its other words by the log. */
const MAX_WORDS = 64;
const BEFORE = 30;
const EXCERPT = 180;

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const SPACED_LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`;
const AFTER_ESCAPE = new RegExp(`\\\\([nrt])((?:${SPACED_LETTER})+)`, "gu");
const IS_EMOJI = new RegExp(EMOJI, "u");

type Span = [from: number, to: number];

/** Where in `text` a place in its folded form lies. */
function unfolded(text: string, offset: number): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fold(text.slice(0, middle)).length <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Words are letters, digits or an emoji, so they need no escaping. Of a typed `\temp`, the word is `emp`. */
function patternOf(word: string, spellings: readonly string[], hasBackslash: boolean): RegExp {
  if (IS_EMOJI.test(word)) return new RegExp(word, "gu");
  const atStart = spellings.map((each) => `${each}(?<!${SPACED_LETTER}${each})`).join("|");
  return new RegExp(hasBackslash ? `\\\\[nrt]${word}|${atStart}` : atStart, "gu");
}

/** What someone typed into the search. */
export class Phrase {
  readonly typed: string;
  readonly ids: string[];
  readonly isPlainlyId: boolean;
  /** What to ask the index for. */
  readonly indexWords: string[];
  /** What the index is not asked for, and unspaced letters, of which it has only pairs. */
  readonly unproven: string[];
  private readonly whole: string;
  private readonly patterns: RegExp[];
  private readonly uncut = new Map<string, string>();

  constructor(q: string) {
    this.typed = q.trim();
    this.whole = fold(q).trim();
    ({ ids: this.ids, isPlainlyId: this.isPlainlyId } = pastedIdsIn(q));
    const read = fold(readable(q));
    const unspaced = [...new Set(read.match(UNSPACED_RUN))];
    const spaced = wordsOf(read.replace(UNSPACED_RUN, " "));
    for (const [, letter = "", rest = ""] of q.matchAll(AFTER_ESCAPE)) {
      const [[cut], [written]] = [wordsOf(rest), wordsOf(letter + rest)];
      if (cut !== undefined && written !== undefined) this.uncut.set(cut, written);
    }

    const pairs = unspaced.flatMap((run) =>
      wordsOf(run).filter((word) => word === run || Array.from(word).length === 2),
    );
    const words = [...new Set([...spaced, ...pairs])];
    // The longest are the rarest.
    if (words.length > MAX_WORDS) words.sort((left, right) => right.length - left.length);
    this.indexWords = words.slice(0, MAX_WORDS);
    this.unproven = [...unspaced.filter((run) => Array.from(run).length > 2), ...words.slice(MAX_WORDS)];
    this.patterns = [
      ...spaced.map((word) => patternOf(word, this.spellingsOf(word), q.includes("\\"))),
      ...unspaced.map((run) => new RegExp(run, "gu")),
    ];
  }

  /** Any of these will do for a word. A typed `\temp` may be a tab and `emp`, or name the folder `Temp`. */
  spellingsOf(word: string): string[] {
    const written = this.uncut.get(word);
    return written === undefined ? [word] : [word, written];
  }

  /** From 0 for a folded text with none of the words, by 1 for all of them, to 2 for the phrase as it was typed. */
  score(folded: string): number {
    const share = this.patterns.filter((pattern) => folded.search(pattern) !== -1).length / this.patterns.length;
    return share === 1 && folded.includes(this.whole) ? 2 : share;
  }

  /** The stretch of a text around its first match. */
  excerpt(text: string): Omit<RunMatch, "step"> {
    const folded = fold(text);
    const isWhole = this.patterns.length > 1 && folded.includes(this.whole);
    const first = isWhole
      ? folded.indexOf(this.whole)
      : Math.min(...this.patterns.map((pattern) => folded.search(pattern)).filter((at) => at >= 0));
    const at = unfolded(text, first);
    const from = at <= BEFORE ? 0 : at - BEFORE + text.slice(at - BEFORE, at).search(/\s|(?<=^\S*)(?=\S*$)/);
    const stretch = text
      .slice(from, from + EXCERPT)
      .replace(/\p{Surrogate}/gu, "")
      .replace(/\s+/g, " ")
      .trim();
    const shown = `${from > 0 ? "…" : ""}${stretch}${from + EXCERPT < text.length ? "…" : ""}`;
    return { text: shown, marks: this.marksIn(shown) };
  }

  private marksIn(text: string): Span[] {
    const folded = fold(text);
    const spans = this.patterns
      .flatMap((pattern) => [...folded.matchAll(pattern)])
      .map((match): Span => [unfolded(text, match.index), unfolded(text, match.index + match[0].length)])
      .sort(([left], [right]) => left - right);
    const marks: Span[] = [];
    for (const span of spans) {
      const last = marks.at(-1);
      // The words of gpt-4o-mini are marked as one.
      if (last !== undefined && /^\p{P}?$/u.test(text.slice(last[1], span[0]))) last[1] = Math.max(last[1], span[1]);
      else marks.push(span);
    }
    return marks;
  }
}
