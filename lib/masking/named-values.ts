// Values that text gives a credential's name: JSON, a Python dict, YAML, a query, a connection string, a command.
import type { Detector } from "./cues";
import { endOf, type Ending, type Finding } from "./finding";
import { kindOfAddedHeader, kindOfName, LAST_WORDS, type NameKind } from "./names";
import { couldBeCredential, JUDGED_LENGTH, kindAfterScheme, SCHEME } from "./values";

const ASSIGNMENT = /(?:\\{0,7}["'], ?\\{0,7}["']value)?(?:\\{0,7}["']\]?|\*\*)? {0,8}([:=>])/;
const OPTION = /(?: {1,8}|\\{0,7}["'], ?(?=[\\"']))(?![-=])(?<=--[a-z-]{3,40}\W{1,12})/;
const OPENER =
  /(?:(?<=:)(?:=| ?(?:str|string) ?=)|(?<==)>|\*\*(?= ))?[ \t]{0,8}(?:SecretStr\(|[bru](?=\\*["']))?(\\{0,7}["'])?/y;
const NAME_CHARACTER = /[\w.-]/;
const MAX_NAME_LENGTH = 64;

const IDENTIFIER = /^[!&*@]?[A-Za-z_$#][\w$]*(?:(?:[?!]?\.|->|::)#?[A-Za-z_$][\w$]*)*[!?:.]?$/;
const REFERENCE =
  /^[!&*@_]|[.>:]\D|(?:token|key|secret|passw(?:or)?d|pwd|auth|cookie|array|buffer|string|hash|base64|b64)s?\d?[!?:.]?$/i;
const NO_ONES_NAME = /\d[A-Za-z]+\d+[A-Za-z]+\d|^[a-z]{16,}$/;
const HEADER_PAIR = /["']([\w-]{1,64})\\{0,7}["'] ?:/g;

function headAt(text: string, start: number, ending: Ending): string {
  const window = text.slice(start, start + JUDGED_LENGTH);
  return window.slice(0, endOf(window, 0, ending));
}

function findingAt(text: string, start: number, kind: NameKind, ending: Ending): Finding | null {
  if (!couldBeCredential(kind, headAt(text, start, ending))) return null;
  return { start, end: endOf(text, start, ending), ending };
}

function quoted(text: string, start: number, kind: NameKind, quote: string): Finding | null {
  if (kind === "maybe" && /^[^{}]{0,64}logprob/.test(text.slice(start, start + 80))) return null;
  return findingAt(
    text,
    start,
    kind,
    quote.length > 1 ? "escapedQuoted" : quote === '"' ? "doubleQuoted" : "singleQuoted",
  );
}

/** Outside quotes, `token = value` is far more often a program than a setting. */
function isCode(text: string, start: number, kind: NameKind): boolean {
  const value = headAt(text, start, "expression");
  const next = text.charAt(start + value.length);
  if (/[([<]/.test(next) || /^[/=:?|+-]|[=|&?]{2}./.test(value)) return true;
  if (!IDENTIFIER.test(value) || NO_ONES_NAME.test(value)) return false;
  if (REFERENCE.test(value)) return true;
  if (/\d/.test(value)) return false;
  if (text[start - 1] === "=") return /[,)}]/.test(next) || /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$/.test(value);
  const endsYamlLine = text[start - 2] === ":" && /^[\r\n\\]?$/.test(next);
  return !(endsYamlLine && (kind === "password" ? /^[a-z]{6,}$|^[A-Z]{2,}[a-z]/ : /^[A-Z]{4,}[a-z]/).test(value));
}

function bare(text: string, start: number, kind: NameKind, name: string, before: string): Finding | null {
  const isTight = text[start - 1] === "=" && text[start - 2] !== " ";
  // In a query or a command, a token is nothing else.
  const sure = kind === "maybe" && /token$/i.test(name) ? "secret" : kind;
  if (isTight && (before === "?" || before === "&")) return findingAt(text, start, sure, "parameter");
  if (kind === "inQuery") return null;
  if (kind === "cookie" && text[start - 2] === ":" && /^[\w.%-]+=\w/.test(headAt(text, start, "word")))
    return findingAt(text, start, kind, "line");

  const scheme = SCHEME.exec(text.slice(start, start + 24))?.[0];
  if (scheme !== undefined) return findingAt(text, start + scheme.length, kindAfterScheme(kind), "base64");
  if (name.startsWith("--")) return findingAt(text, start, sure, "word");
  if (isTight && before === ";") return findingAt(text, start, kind, "field");
  const isSetting =
    isTight && !/[a-z]/.test(name) && !/[(,]/.test(text.charAt(start + headAt(text, start, "expression").length));
  if (isSetting) return findingAt(text, start, kind, "field");
  return isCode(text, start, kind) ? null : findingAt(text, start, kind, "expression");
}

function valueAfter(text: string, from: number, kind: NameKind, name: string, before: string): Finding | null {
  OPENER.lastIndex = from;
  const quote = OPENER.exec(text)?.[1];
  const start = OPENER.lastIndex;
  if (quote === undefined) return bare(text, start, kind, name, before);
  return kind === "inQuery" ? null : quoted(text, start, kind, quote);
}

function startOfName(text: string, end: number): number {
  let start = end;
  while (start > 0 && end - start < MAX_NAME_LENGTH && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  // The n of an escaped line end is no part of it.
  return text[start - 1] === "\\" ? start + 1 : start;
}

function assigned(text: string, from: number, kind: NameKind, name: string, nameAt: number): Finding | null {
  const separator = text[from - 1];
  const before = text.charAt(nameAt - 1);
  if (name.endsWith("PWD") && text[from] === "/") return null;
  if (separator === ">") {
    const isElement = before === "<" && text.startsWith("</", from + headAt(text, from, "element").length);
    return isElement && kind !== "inQuery" ? findingAt(text, from, kind, "element") : null;
  }
  // One arm of `a ? "password" : "text"`, or a part of a URL such as `https://x-access-token:…@host`.
  if (separator === ":" && /\? ["']$|\/\/$/.test(text.slice(Math.max(0, nameAt - 3), nameAt))) return null;
  return valueAfter(text, from, kind, name, before);
}

function argument(text: string, from: number, kind: NameKind, option: string): Finding | null {
  const finding = /^--(?!no-)/.test(option) ? valueAfter(text, from, kind, option, " ") : null;
  // Help and prose go on with a word: "--password PASSWORD", "the --token option".
  const word = finding && headAt(text, finding.start, "word");
  return word && /^(?:[A-Z_]+\]?|[a-z]{1,6}|(?:argument|parameter|option)s?|instead)[.,]?$/.test(word) ? null : finding;
}

export const namedValues: Detector = {
  cues: LAST_WORDS,
  pattern: new RegExp(`(?<=${LAST_WORDS.join("|")})(?:${ASSIGNMENT.source}|${OPTION.source})`, "iy"),
  judge(text, { index, 0: gap, 1: separator }) {
    const nameAt = startOfName(text, index);
    const name = text.slice(nameAt, index);
    const kind = kindOfName(name);
    if (kind === null) return null;
    const from = index + gap.length;
    return separator === undefined ? argument(text, from, kind, name) : assigned(text, from, kind, name, nameAt);
  },
};

/** "The password is …" and "API key: …". Words follow these as often, so the value must have a digit and a letter. */
export const spokenValues: Detector = {
  cues: ["password", "key", "token", "secret"],
  pattern:
    /(?<=(password)|(?:api|access|secret) key|token|secret)(?: is:?| provided:|(?<= key)\*{0,2} ?[:=]\*{0,2}) ["'`]?(?=[\w!#%&*+/=@^~-]{6})/iy,
  judge(text, { index, 0: gap, 1: isPassword }) {
    const start = index + gap.length;
    const value = headAt(text, start, "sentence");
    const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value) && !/^\d+-[a-z]|[a-z]-(?:encoded|based)$/.test(value);
    return isMixed && (isPassword !== undefined || value.length >= 16)
      ? findingAt(text, start, "secret", "sentence")
      : null;
  },
};

/** The values of a dict such as `extra_headers={'X-Gateway': '…'}`. */
export const addedHeaders: Detector = {
  cues: ["Headers"],
  pattern: /(?<=[hH]eaders)\\{0,7}["']? ?[:=] ?\{[^{}]{0,1024}/y,
  judge(text, { index: from, 0: dict }) {
    if (kindOfName(text.slice(startOfName(text, from), from)) !== "headers") return null;
    return [...dict.matchAll(HEADER_PAIR)].flatMap(({ index, 0: pair, 1: name = "" }) => {
      const kind = kindOfAddedHeader(name);
      return (kind && valueAfter(text, from + index + pair.length, kind, name, '"')) ?? [];
    });
  },
};
