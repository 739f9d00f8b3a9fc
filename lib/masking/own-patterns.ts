// An admin's patterns run on RE2, which never backtracks, so the work is linear in the text whatever the pattern.
import { RE2JS } from "re2js";
import { messageOf, Refusal } from "../errors/refusal";
import type { Finding, Rule } from "./finding";
import { MARKS } from "./marks";

const MAX_INSTRUCTIONS = 300;

// To find one match RE2 may read all that follows it. Windows bound that, and with it the length of a match.
const WINDOW = 1000;
const MATCHES_A_WINDOW = 100;

function badPattern(pattern: string, cause: string): Refusal {
  return new Refusal(400, "bad_pattern", `The pattern ${pattern} ${cause}`);
}

function compiled(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    const cause = messageOf(error).replace(/^error parsing regexp: /, "");
    throw badPattern(pattern, `cannot be read: ${cause}. Patterns have no lookahead, lookbehind or back references.`);
  }
}

function findInWindow(regex: RE2JS, text: string, start: number, found: Finding[]): void {
  // One character before the window decides a word's boundary.
  const offset = Math.max(0, start - 1);
  const slice = text.slice(offset, start + 2 * WINDOW);
  if (text.length > WINDOW && !regex.test(slice)) return;
  const matcher = regex.matcher(slice);
  for (let from = Math.max(start, found.at(-1)?.end ?? 0), count = 1; from < start + WINDOW; count++) {
    if (from > text.length || !matcher.find(from - offset)) return;
    const finding = { start: offset + matcher.start(), end: offset + matcher.end(), mark: MARKS.patterns };
    if (finding.start >= start + WINDOW) return;
    // Where matches stand this close, the rest of the window goes under one mark.
    if (count === MATCHES_A_WINDOW) finding.end = Math.max(finding.end, Math.min(text.length, start + WINDOW));
    if (finding.end > finding.start) found.push(finding);
    from = Math.max(finding.end, finding.start + 1);
  }
}

/** Refuses a pattern that cannot be read, is too large, or would match everywhere. */
export function patternRule(pattern: string): Rule {
  const regex = compiled(pattern);
  if (regex.programSize() > MAX_INSTRUCTIONS)
    throw badPattern(pattern, "is too large. Use smaller counts in braces, or split it into several.");
  if (regex.test("")) throw badPattern(pattern, "matches empty text. Write + in the place of * or ?.");
  return (text) => {
    const found: Finding[] = [];
    if (regex.test(text))
      for (let start = 0; start < text.length; start += WINDOW) findInWindow(regex, text, start, found);
    return found;
  };
}
