import { ruleOf } from "./cues";
import { REMOVED, type Finding, type Rule } from "./finding";
import { knownKeys } from "./key-formats";
import { LOGINS } from "./logins";
import { LOOSE_VALUES } from "./loose-values";
import { addedHeaders, namedValues, spokenValues } from "./named-values";
import { privateKeys } from "./private-keys";

/** Every function here takes its rules, so that others can be added to these. */
export const CREDENTIALS: readonly Rule[] = [
  ruleOf([knownKeys, privateKeys, namedValues, spokenValues, addedHeaders, ...LOOSE_VALUES, ...LOGINS]),
];

// Nothing shorter holds both a secret and what marks it as one.
const MIN_LENGTH = 8;
// A mark can end a word, and so reveal a key that ran into the one that it replaced.
const MAX_PASSES = 4;

/** In order, with those that overlap joined. */
export function findAll(text: string, rules: readonly Rule[], isOpen: boolean): Finding[] {
  const found: Finding[] = [];
  for (const rule of rules) for (const finding of rule(text, isOpen)) found.push(finding);
  if (found.length < 2) return found;

  const joined: Finding[] = [];
  for (const finding of found.sort((left, right) => left.start - right.start)) {
    const last = joined.at(-1);
    if (last === undefined || finding.start > last.end) joined.push(finding);
    else if (finding.end > last.end) Object.assign(last, { end: finding.end, ending: finding.ending });
  }
  return joined;
}

/** The text after `from`, with a mark in the place of each finding that reaches into it. */
export function withMarks(text: string, findings: readonly Finding[], from = 0): string {
  let masked = "";
  let copied = from;
  for (const { start, end, mark = REMOVED } of findings) {
    if (end <= from) continue;
    masked += text.slice(copied, start) + mark;
    copied = end;
  }
  return masked + text.slice(copied);
}

export function maskText(text: string, rules = CREDENTIALS): string {
  if (text.length < MIN_LENGTH) return text;
  let masked = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = findAll(masked, rules, false);
    if (findings.length === 0) break;
    masked = withMarks(masked, findings);
  }
  return masked;
}
