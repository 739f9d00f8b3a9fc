// Values that text gives a credential's name: JSON, a Python dict, YAML, a query, a connection string, a command.
import type { Detector } from "./cues";
import { endOf, type FindingEnding, type Finding } from "./finding";
import { kindOfAddedHeader, kindOfName, LAST_WORDS, startOfName, type CredentialKind } from "./names";
import { couldBeCredential, isRandom, JUDGED_LENGTH, kindAfterScheme, SCHEME } from "./values";

export const QUOTE = String.raw`\\{0,7}["']`;
const SPACE = String.raw`(?:\s|\\{1,7}[nrt])`;
// `{"name": "API_KEY", "value": …}`, and the same in YAML or in XML's attributes.
const THEN_VALUE = `(?:${QUOTE})?,?${SPACE}{0,40}(?:${QUOTE})?value`;
const ASSIGNMENT = new RegExp(String.raw`(?:${THEN_VALUE})?(?:${QUOTE}\]?|\*\*)?[ \t]{0,40}([:=>])`);
const OPTION = /(?: {1,8}|\\{0,7}["'], ?(?=[\\"']))(?![-=])(?<=(?:[ "']-|--)[a-z_-]{3,40}\W{1,12})/;
// JSON may have a value on the next line, and YAML has it there after `>` or `|`.
const NEXT_LINE = String.raw`(?<=["']:)${SPACE}{1,40}(?=${QUOTE})|(?<=: ?) [>|]-?(?:\r?\n|\\n) {1,40}`;
const OPENER = new RegExp(
  String.raw`(?:(?<=:)(?:=| ?(?:str|string) ?=)|(?<==)>|\*\*(?= )|${NEXT_LINE})?[ \t]{0,40}(?:SecretStr\(|[bru](?=\\*["']))?(${QUOTE})?`,
  "y",
);
const LIST = new RegExp(String.raw`(?<=["']:) ?\[[^[\]{}]{0,1024}`, "y");
const LIST_ITEM = new RegExp(`[[,]${SPACE}{0,40}(${QUOTE})`, "g");
const BEFORE_PARAMETER = /(?:[?&]|&amp;|\\u0026)$/;

const IDENTIFIER = /^[!&*@]?[A-Za-z_$#][\w$]*(?:(?:[?!]?\.|->|::)#?[A-Za-z_$][\w$]*)*[!?:.]?$/;
const REFERENCE =
  /^[!&*@_]|[.>:]\D|(?:token|key|secret|passw(?:or)?d|pwd|auth|cookie|array|buffer|string|hash|base64|b64)s?\d?[!?:.]?$/i;
const NO_ONES_NAME = /\d[A-Za-z]+\d+[A-Za-z]+\d|^[a-z]{16,}$/;
const HEADER_PAIR = /["']([\w-]{1,64})\\{0,7}["'] ?:/g;

export function headAt(text: string, start: number, ending: FindingEnding): string {
  const window = text.slice(start, start + JUDGED_LENGTH);
  return window.slice(0, endOf(window, 0, ending));
}

export function findingAt(text: string, start: number, kind: CredentialKind, ending: FindingEnding): Finding | null {
  if (!couldBeCredential(kind, headAt(text, start, ending))) return null;
  return { start, end: endOf(text, start, ending), ending };
}

function quoted(text: string, start: number, kind: CredentialKind, quote: string): Finding | null {
  if (kind === "maybe" && /^[^{}]{0,64}logprob/.test(text.slice(start, start + 80))) return null;
  return findingAt(
    text,
    start,
    kind,
    quote.length > 1 ? "escapedQuoted" : quote === '"' ? "doubleQuoted" : "singleQuoted",
  );
}

/** Outside quotes, `token = value` is far more often a program than a setting. */
function isCode(text: string, start: number, kind: CredentialKind): boolean {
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

/** ODBC quotes a value with braces, which is also how a format string names a variable. */
function braced(text: string, start: number, kind: CredentialKind): Finding | null {
  const value = headAt(text, start, "braced");
  const isVariable = /^[A-Za-z_][\w.]*(?:$|[([!:])/.test(value) && !/^\w*\d/.test(value) && !isRandom(value);
  return isVariable ? null : findingAt(text, start, kind, "braced");
}

/** A generated value that has the rest of a line to itself may hold any sign, also one that code has. */
function fillsLine(text: string, start: number): boolean {
  const value = headAt(text, start, "word");
  const isLast = /^(?:[\r\n]|\\[rn]|$)/.test(text.slice(start + value.length, start + value.length + 2));
  return isLast && value.length >= 12 && !/[,;)\]}>{(]$|[;&,]\w+=/.test(value) && isRandom(value);
}

function bare(text: string, start: number, kind: CredentialKind, name: string, before: string): Finding | null {
  const isTight = text[start - 1] === "=" && text[start - 2] !== " ";
  // In a query or a command, a token is nothing else.
  const sure = kind === "maybe" && /token$/i.test(name) ? "secret" : kind;
  if (isTight && before === "&") return findingAt(text, start, sure, "parameter");
  if (kind === "inQuery") return null;
  if (kind === "cookie" && text[start - 2] === ":" && /^[\w.%-]+=\w/.test(headAt(text, start, "word")))
    return findingAt(text, start, kind, "line");

  const scheme = SCHEME.exec(text.slice(start, start + 24))?.[0];
  if (scheme !== undefined) return findingAt(text, start + scheme.length, kindAfterScheme(kind), "base64");
  if (name.startsWith("-")) return findingAt(text, start, sure, "word");
  if (isTight && before === ";" && text[start] === "{") return braced(text, start + 1, kind);
  if (fillsLine(text, start)) return findingAt(text, start, kind, "word");
  if (isTight && before === ";") return findingAt(text, start, kind, "field");
  const isSetting =
    isTight && !/[a-z]/.test(name) && !/[(,]/.test(text.charAt(start + headAt(text, start, "expression").length));
  if (isSetting) return findingAt(text, start, kind, "field");
  return isCode(text, start, kind) ? null : findingAt(text, start, kind, "expression");
}

function valueAfter(text: string, from: number, kind: CredentialKind, name: string, before: string): Finding | null {
  OPENER.lastIndex = from;
  const quote = OPENER.exec(text)?.[1];
  const start = OPENER.lastIndex;
  if (quote === undefined) return bare(text, start, kind, name, before);
  return kind === "inQuery" ? null : quoted(text, start, kind, quote);
}

/** The strings of a list such as `"api_keys": ["…", "…"]`. One under "password" is a form's complaints about it. */
function listed(text: string, from: number, kind: CredentialKind): Finding[] | null {
  LIST.lastIndex = from;
  const list = kind === "password" || kind === "inQuery" ? undefined : LIST.exec(text)?.[0];
  if (list === undefined) return null;
  return [...list.matchAll(LIST_ITEM)].flatMap(
    ({ index, 0: opening, 1: quote = "" }) => quoted(text, from + index + opening.length, kind, quote) ?? [],
  );
}

/** While the text is still arriving, an element that has not closed yet counts too. */
function inElement(text: string, from: number, kind: CredentialKind, isOpen: boolean): Finding | null {
  const end = from + headAt(text, from, "element").length;
  const isElement = text.startsWith("</", end) || (isOpen && end >= text.length - 1 && /\w/.test(text.charAt(from)));
  return isElement && kind !== "inQuery" ? findingAt(text, from, kind, "element") : null;
}

function assigned(text: string, from: number, kind: CredentialKind, name: string, nameAt: number): Finding | null {
  const separator = text[from - 1];
  const before = BEFORE_PARAMETER.test(text.slice(Math.max(0, nameAt - 6), nameAt)) ? "&" : text.charAt(nameAt - 1);
  if (name.endsWith("PWD") && text[from] === "/") return null;
  // One arm of `a ? "password" : "text"`, or a part of a URL such as `https://x-access-token:…@host`.
  if (separator === ":" && /\? ["']$|\/\/$/.test(text.slice(Math.max(0, nameAt - 3), nameAt))) return null;
  return valueAfter(text, from, kind, name, before);
}

function argument(text: string, from: number, kind: CredentialKind, option: string): Finding | null {
  const finding = /^--?(?!-|no-)/.test(option) ? valueAfter(text, from, kind, option, " ") : null;
  // Help and prose go on with a word: "--password PASSWORD", "the --token option".
  const word = finding && headAt(text, finding.start, "word");
  return word && /^(?:[A-Z_]+\]?|[a-z]{1,6}|(?:argument|parameter|option)s?|instead)[.,]?$/.test(word) ? null : finding;
}

export const namedValues: Detector = {
  cues: LAST_WORDS,
  pattern: new RegExp(`(?<=${LAST_WORDS.join("|")})(?:${ASSIGNMENT.source}|${OPTION.source})`, "iy"),
  judge(text, { index, 0: gap, 1: separator }, isOpen) {
    const nameAt = startOfName(text, index);
    const name = text.slice(nameAt, index);
    const kind = kindOfName(name);
    if (kind === null) return null;
    const from = index + gap.length;
    if (separator === undefined) return argument(text, from, kind, name);
    if (separator === ">") return text[nameAt - 1] === "<" ? inElement(text, from, kind, isOpen) : null;
    return listed(text, from, kind) ?? assigned(text, from, kind, name, nameAt);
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
