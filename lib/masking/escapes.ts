// A tool's result is often JSON, a URL or HTML inside text, and models write numbers with typographic dashes and spaces.
import type { Finding } from "./finding";

const SPELLINGS = [
  String.raw`\\{1,8}(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt_])`,
  String.raw`%(?:25)?(?:0[9aAdD]|2[\da-fA-F]|3[a-fA-F]|40|5[b-fB-F]|7[b-dB-D])`,
  String.raw`%[cdCD][\da-fA-F]%[\da-fA-F]{2}|%[eE][\da-fA-F](?:%[\da-fA-F]{2}){2}`,
  String.raw`\+(?<=[?&][\w.-]{1,32}=[^\s&="]{2,128})`,
  String.raw`&(?:#\d{2,4}|#x[\da-fA-F]{2,4}|nbsp);`,
  String.raw`[\u00a0\u2009\u202f\u2010-\u2013\u2212\uff0b\uff0d\uff10-\uff19\uff20]`,
];
const SPELT = new RegExp(SPELLINGS.join("|"), "g");
const NAMED: Record<string, string> = { n: "\n", r: "\r", t: "\t", _: "_", "+": " ", "&nbsp;": " " };

function decoded(spelt: string): string {
  const code = spelt.replace(/^\\+/, "");
  if (code.startsWith("%")) return Buffer.from(code.replace(/%(?:25(?=..$))?/g, ""), "hex").toString();
  const number = /^(?:&#)?([ux]?)([\da-fA-F]+);?$/.exec(code);
  return number ? String.fromCharCode(parseInt(number[2] ?? "", number[1] ? 16 : 10)) : (NAMED[code] ?? code);
}

function characterOf(spelt: string): string {
  return decoded(spelt)
    .replace(/[\u2010-\u2013\u2212]/, "-")
    .normalize("NFKC")
    .charAt(0);
}

interface PlainText {
  text: string;
  /** Moves a finding to its place in the text as it was spelt. Give them in order. */
  locate: (finding: Finding) => Finding;
}

/** The text with one plain character for each that is spelt otherwise, or null if it has none. */
export function unescapedOf(given: string): PlainText | null {
  const places: number[] = [];
  const shifts = [0];
  const known = new Map<string, string>();
  const text = given.replace(SPELT, (spelt, index: number) => {
    const shift = shifts.at(-1) ?? 0;
    places.push(index - shift);
    shifts.push(shift + spelt.length - 1);
    if (!known.has(spelt)) known.set(spelt, characterOf(spelt));
    return known.get(spelt) as string;
  });
  if (places.length === 0) return null;

  let passed = 0;
  function placeOf(at: number): number {
    while ((places[passed] ?? Infinity) < at) passed++;
    return at + (shifts[passed] ?? 0);
  }
  return { text, locate: (finding) => ({ ...finding, start: placeOf(finding.start), end: placeOf(finding.end) }) };
}
