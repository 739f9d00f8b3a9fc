import { isInteger, isObject, type Json, type JsonObject } from "../json/value";
import { unescapedOf } from "./escapes";
import type { Finding, Rule } from "./finding";
import { ANY_MARK, holdsMark, MARKS } from "./marks";
import type { MaskKind, Masks } from "./masks";
import { patternRule } from "./own-patterns";
import { cards, emails, isCardNumber, isPhoneMember, phones } from "./personal";
import { findAll, withMarks } from "./text";

const RULES: Record<MaskKind, Rule> = { cards, emails, phones };

const ENCODED_START = /^(?:data:[\w/+.;=-]{1,100},)?[A-Za-z\d+/]{1024}/;
const NOT_ENCODED = /[^A-Za-z\d+/=]/;
const PART_OF_OUTER = /^(?:number|value|e164|home|work)$/i;

// A stream holds back its last word, and enough before it for a number in groups and a word such as "phone".
const HELD_BEFORE_WORD = 48;
const LONGEST_WORD = 256;
const MOST_HELD = 2048;

/** To its very end, since a row of CSV may only begin with one. */
function isEncodedFile(text: string): boolean {
  const start = ENCODED_START.exec(text)?.[0];
  return start !== undefined && !NOT_ENCODED.test(text.slice(start.length));
}

/** Applies a project's masks. Text that was masked before stays as it is. */
export class Masker {
  /** False with an admin's patterns, of which no one can say what text may yet become a match. */
  readonly canStream: boolean;
  private readonly rules: Rule[];

  constructor(private readonly masks: Masks) {
    this.rules = [...masks.kinds.map((kind) => RULES[kind]), ...masks.patterns.map(patternRule)];
    this.canStream = masks.patterns.length === 0;
  }

  text(text: string): string {
    if (isEncodedFile(text)) return text;
    const masked = (stretch: string): string => withMarks(stretch, this.find(stretch));
    if (!holdsMark(text)) return masked(text);
    return text
      .split(ANY_MARK)
      .map((stretch, index) => (index % 2 === 0 ? masked(stretch) : stretch))
      .join("");
  }

  /** Keys are masked too, and a card or phone number that was sent as a number becomes its mark. */
  json(value: Json, key = ""): Json {
    if (Array.isArray(value)) return value.map((item) => this.json(item, key));
    if (isObject(value)) return this.members(value, key);
    const text =
      typeof value === "string"
        ? value
        : isInteger(value)
          ? String(typeof value === "number" ? value : value.text)
          : null;
    if (text === null) return value;
    if (this.masks.kinds.includes("phones") && isPhoneMember(key, text)) return MARKS.phones;
    if (typeof value === "string") return this.text(value);
    return this.masks.kinds.includes("cards") && isCardNumber(text) ? MARKS.cards : value;
  }

  /** Splits streamed text into what can be shown now, masked, and an end that must wait for what follows. */
  piece(text: string): { shown: string; held: string } {
    const wordStart = (end: number): number => {
      const from = Math.max(0, end - LONGEST_WORD);
      const space = text.slice(from, Math.max(0, end)).search(/\s\S*$/);
      return from + space + 1;
    };
    let cut = wordStart(wordStart(text.length) - HELD_BEFORE_WORD);
    const findings = this.find(text);
    // A finding may owe itself to a word before it, so the two stay together.
    for (const { start, end } of findings.toReversed())
      if (end > cut && start < cut + HELD_BEFORE_WORD) cut = Math.min(cut, wordStart(start - HELD_BEFORE_WORD));
    if (text.length - cut > MOST_HELD)
      cut = findings.findLast(({ end }) => end < text.length - LONGEST_WORD)?.end ?? cut;
    return { shown: this.text(text.slice(0, cut)), held: text.slice(cut) };
  }

  private find(text: string): Finding[] {
    const plain = unescapedOf(text);
    if (plain === null) return findAll(text, this.rules, false);
    const inPlain: Rule = () => findAll(plain.text, this.rules, false).map(plain.locate);
    // What looks like an escape may be none. An address is not sought again, since it would take in half of one.
    return findAll(text, [inPlain, ...this.rules.filter((rule) => rule !== emails)], false);
  }

  private members(object: JsonObject, outerKey: string): JsonObject {
    const entries = Object.entries(object).map(([key, member], index) => {
      const name = this.text(key);
      // Numbered, since two keys that became the same would lose a value.
      return [name === key ? key : `${name} ${index + 1}`, this.json(member, PART_OF_OUTER.test(key) ? outerKey : key)];
    });
    return Object.fromEntries(entries) as JsonObject;
  }
}
