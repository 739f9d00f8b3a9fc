// One pass over the text for all detectors. A regular expression for each took several times as long.
import type { Finding, Rule } from "./finding";

export interface Detector {
  /** Wherever the detector can find something, one of these stands, in any case. Each has three characters or more. */
  cues: readonly string[];
  /** Sticky, and tried just after what may be a cue. It reads no further than some fixed length. */
  pattern: RegExp;
  judge(text: string, match: RegExpExecArray, isOpen: boolean): Finding | Finding[] | null;
}

interface Cue {
  /** Its last six characters, or all that it has, and the bits that those take. */
  ending: number;
  bits: number;
  detector: Detector;
}

// The last characters read are kept in one integer, at five bits each. Three of them index a table of cues.
const BITS = 5;
const KEPT = 6;
const TRIGRAM = (1 << (3 * BITS)) - 1;
const CODES = new Uint8Array(256);
for (const [index, character] of [..."abcdefghijklmnopqrstuvwxyz-_:/."].entries()) {
  CODES[character.charCodeAt(0)] = CODES[character.toUpperCase().charCodeAt(0)] = index + 1;
}

// Reading a copy in bytes is faster than reading the string.
const window = Buffer.allocUnsafeSlow(16 * 1024);
const hits = new Int32Array(2 * window.length);

function cueOf(text: string, detector: Detector): Cue {
  const codes = [...text.slice(-KEPT)].map((character) => CODES[character.charCodeAt(0)] as number);
  const ending = codes.reduce((last, code) => (last << BITS) | code, 0);
  return { ending, bits: 2 ** (BITS * codes.length) - 1, detector };
}

/** Fills `hits` with a position and its last characters for each trigram of a cue, and gives how much it filled. */
function scanWindow(length: number, isCue: Uint8Array, codes: Uint8Array, bytes: Uint8Array): number {
  let filled = 0;
  for (let at = 0, last = 0; at < length; at++) {
    last = (last << BITS) | (codes[bytes[at] as number] as number);
    if (isCue[last & TRIGRAM] === 0) continue;
    hits[filled++] = at + 1;
    hits[filled++] = last;
  }
  return filled;
}

export function ruleOf(detectors: readonly Detector[]): Rule {
  const isCue = new Uint8Array(TRIGRAM + 1);
  const cues = new Map<number, Cue[]>();
  for (const cue of detectors.flatMap((detector) => detector.cues.map((text) => cueOf(text, detector)))) {
    isCue[cue.ending & TRIGRAM] = 1;
    cues.set(cue.ending & TRIGRAM, [...(cues.get(cue.ending & TRIGRAM) ?? []), cue]);
  }

  return (text, isOpen) => {
    const found: Finding[] = [];
    let reached: Map<Detector, number> | undefined;
    // Windows overlap by the characters that are kept, so that no cue falls between two.
    for (let from = 0; from < text.length; from += window.length - KEPT) {
      const length = window.write(text.slice(from, from + window.length), "latin1");
      const filled = scanWindow(length, isCue, CODES, window);
      for (let hit = 0; hit < filled; hit += 2) {
        const at = from + (hits[hit] as number);
        const last = hits[hit + 1] as number;
        for (const { ending, bits, detector } of cues.get(last & TRIGRAM) as Cue[]) {
          // Never looking inside what it has found keeps a detector linear.
          if ((last & bits) !== ending || at <= (reached?.get(detector) ?? 0)) continue;
          detector.pattern.lastIndex = at;
          const match = detector.pattern.exec(text);
          const judged = match && detector.judge(text, match, isOpen);
          if (judged === null) continue;
          for (const finding of Array.isArray(judged) ? judged : [judged]) {
            found.push(finding);
            (reached ??= new Map()).set(detector, finding.end);
          }
        }
      }
    }
    return found;
  };
}
