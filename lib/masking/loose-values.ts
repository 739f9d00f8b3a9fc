// Values that only stand beside a credential's name: in a pair, a call, a table or a command. Words stand there as
// often, so most of these must look generated.
import type { Detector } from "./cues";
import type { FindingEnding, Finding } from "./finding";
import { findingAt, headAt, QUOTE } from "./named-values";
import { kindOfName, LAST_WORDS, startOfName, type CredentialKind } from "./names";
import { isRandom, SCHEME } from "./values";

const AFTER_NAME = `(?<=${LAST_WORDS.join("|")})`;

/** `('x-api-key', '…')`, `API_TOKEN …`, `| API key | … |` and a value in backticks. */
const GAP = String.raw`${QUOTE}, ?[bu]?${QUOTE}| {1,8}(?:\| {1,40})?\x60?|:\*{0,2} \x60|\*\*: \x60`;

function generatedAt(text: string, from: number, kind: CredentialKind, ending: FindingEnding): Finding | null {
  const start = from + (SCHEME.exec(text.slice(from, from + 24))?.[0].length ?? 0);
  return isRandom(headAt(text, start, ending)) ? findingAt(text, start, kind, ending) : null;
}

const besideName: Detector = {
  cues: LAST_WORDS,
  pattern: new RegExp(String.raw`${AFTER_NAME}(?:${GAP})(?=[\w+/][^\s"'\\]{7}|[a-z]{3,9} (?<=["'][a-z]+ ))`, "iy"),
  judge(text, { index, 0: gap }) {
    const nameAt = startOfName(text, index);
    const isSpelledOut = /api $/i.test(text.slice(Math.max(0, nameAt - 4), nameAt));
    const kind = kindOfName((isSpelledOut ? "api_" : "") + text.slice(nameAt, index));
    // "The token …" goes on with a coin's address as often as with a credential.
    if (kind === null || kind === "inQuery" || kind === "maybe" || kind === "headers") return null;
    return generatedAt(text, index + gap.length, kind, gap.includes(",") ? "word" : "sentence");
  },
};

/** SQL's `PASSWORD '…'` and `IDENTIFIED BY '…'`, and a login as a pair, as in `auth=("name", "…")`. */
const quotedPasswords: Detector = {
  cues: ["password", "ied by", "auth"],
  pattern: new RegExp(
    String.raw`(?<=(?:with|encrypted|login) password|\b(?:user|grant) [^\n]{1,160}identified by) '|(?<=auth) ?=? ?\(${QUOTE}[\w.@+-]{1,64}${QUOTE}, ?${QUOTE}(?<=(?:\bauth ?= ?|(?:basic|digest)auth)\([^(]{1,96})`,
    "iy",
  ),
  judge: (text, { index, 0: gap }) =>
    findingAt(text, index + gap.length, "password", gap.endsWith("'") ? "singleQuoted" : "escapedQuoted"),
};

/** The query of an address that is itself a parameter of another. */
const encodedParameters: Detector = {
  cues: LAST_WORDS,
  pattern: new RegExp(`${AFTER_NAME}%3D`, "iy"),
  judge(text, { index, 0: gap }) {
    const kind = kindOfName(text.slice(startOfName(text, index), index));
    return kind && findingAt(text, index + gap.length, kind, "encodedParameter");
  },
};

export const LOOSE_VALUES: readonly Detector[] = [besideName, quotedPasswords, encodedParameters];
