import { canonicalJson } from "../json/canonical";
import { ExactNumber } from "../json/value";
import type { EvidenceEvent } from "./event";
import { lineOf } from "./line";

const FIELD_COUNT = 11;
const NEEDS_DECODING = /[^\x20-\x5b\x5d-\x7e]/;
const NUMBER = /-?\d[\d.eE+-]*/y;
const PLAIN_INTEGER = /^(?!-0)-?\d+$/;

/** Judges a line that is known to parse and has no escapes, so that its keys compare as they are written. */
function scansAsCanonical(line: string): boolean {
  const outerKeys: (string | null)[] = [];
  let lastKey: string | null = null;
  let fields = 0;
  for (let at = 0; at < line.length; at++) {
    const character = line[at] as string;
    if (character === '"') {
      const start = at + 1;
      at = line.indexOf('"', start);
      if (line[at + 1] !== ":") continue;
      const key = line.slice(start, at++);
      if (lastKey !== null && key <= lastKey) return false;
      lastKey = key;
      if (outerKeys.length === 1) fields++;
    } else if (character === "{") {
      outerKeys.push(lastKey);
      lastKey = null;
    } else if (character === "}") {
      lastKey = outerKeys.pop() ?? null;
    } else if (character === " ") {
      return false;
    } else if (character <= "9" && character !== ",") {
      NUMBER.lastIndex = at;
      const number = NUMBER.exec(line)?.[0];
      // What is left is the sign of -Infinity.
      if (number === undefined) continue;
      if (!PLAIN_INTEGER.test(number) && canonicalJson(new ExactNumber(number)) !== number) return false;
      at += number.length - 1;
    }
  }
  return fields === FIELD_COUNT;
}

/** Whether `line`, which parsed as `event`, is that event's canonical line. Most are judged without writing it out. */
export function isCanonicalLine(line: string, event: EvidenceEvent): boolean {
  return NEEDS_DECODING.test(line) ? lineOf(event) === line : scansAsCanonical(line);
}
