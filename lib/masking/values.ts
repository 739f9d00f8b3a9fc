// Whether a string under a credential's name could be one.
import { REMOVED } from "./finding";
import type { CredentialKind } from "./names";

/** A value is judged by its beginning, so that hostile text cannot make each name cost a long read. */
export const JUDGED_LENGTH = 128;

export const SCHEME = /^(?:Bearer|Basic|Token|Bot|Key|Api-?Key|Digest|Negotiate|NTLM|OAuth|SSWS|AWS4-[\w-]+)(?: |%20)/i;

const STAND_INS = [
  // A variable or a template, in a shell, a format string or documentation.
  /^(?:\$[A-Z_]+\d?$|\$[a-z_]+$|\$[({]|[<[](?:.*[>\]]|[A-Za-z_ -]*$)|[({].*[)}]$|%[(s]|%\w+%$|#\{|\\|env[:.(]|os\.environ|process\.env)|\$\{|\{\w*\}|\{\{/,
  /^[A-Z][A-Z\d]*(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$/,
  /^(?:your|insert|replace|enter)[ _-]|[ _-]here$/i,
  /^(?:x+|\W+)$|\*{3}|x{8}|\.{3}$/i,
  /^(?:string|str|text|bool|boolean|number|integer|object|bytes|true|false|null|none|nil|undefined|unknown|empty)$/i,
  /^(?:required|optional|missing|invalid|incorrect|expired|hidden|masked|redacted|placeholder|password|secret|token|include|same-origin)$/i,
  // A file, an address or a version.
  /^(?:~|\.{1,2}|\/[a-z]{2,12})\/|^https?:\/\/|^arn:|^[\^~>=v]*\d+\.\d+\.\d+/,
];

const SENTENCE = /\b(?:is|are|be|must|the|your?|not|to|of)\b|[.:?]$/i;
const SHORT_WORD = /^(?:[A-Z]?[a-z]{1,8}|[A-Z]{1,8})$/;
const WORD = /^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15})$/;
const TOKEN_ALPHABET = /^[\w+/-][\w.~+/=:|%-]{7,}$/;
const WALLET = /^0x[\da-f]{40}$/i;

function isSentence(value: string): boolean {
  return /\s/.test(value) && (SENTENCE.test(value) || (/pass(?:word|phrase)/i.test(value) && !/\d/.test(value)));
}

function isSecret(value: string): boolean {
  return /^[!-~]{6,}$/.test(value) && !SHORT_WORD.test(value) && !/^[\d.]{1,11}$/.test(value);
}

function isTokenLike(value: string): boolean {
  if (!TOKEN_ALPHABET.test(value) || WORD.test(value) || WALLET.test(value) || !/[A-Za-z]/.test(value)) return false;
  return value.length >= 16 || /\d|[A-Z]{2}[a-z]|secret/.test(value);
}

/** Words and names seldom change between letters, digits and cases as often as a generated value does. */
export function isRandom(value: string): boolean {
  const pieces = value.match(/\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const length = pieces.join("").length;
  const lettered = pieces.filter((piece) => !/\d/.test(piece)).length;
  const isSeldomBroken = value.length - length <= length / 4;
  return length >= 8 && lettered >= 3 && isSeldomBroken && length / pieces.length < (/\d/.test(value) ? 3.2 : 2.6);
}

function fits(kind: CredentialKind, value: string): boolean {
  switch (kind) {
    case "password":
      return value.length >= 4 && !/^[\s,;)+]/.test(value) && !isSentence(value);
    case "cookie":
      return /^[\w.%-]+=[^\s;]{4}/.test(value) || isTokenLike(value);
    case "headers":
      return /^[\w-]+=\S{6}/.test(value) || (/\d/.test(value) && isTokenLike(value));
    case "maybe":
      return isTokenLike(value);
    case "constant":
      return /[A-Za-z\d]{16}/.test(value) && /\d/.test(value) && isTokenLike(value);
    case "inQuery":
      return value.length >= 16 && /\d/.test(value) && isTokenLike(value);
    default:
      return isSecret(value);
  }
}

/** "Basic plan" can stand under other names, but what follows a scheme in this header is its credential. */
export function kindAfterScheme(kind: CredentialKind): CredentialKind {
  return kind === "authorization" ? "password" : "secret";
}

export function couldBeCredential(kind: CredentialKind, whole: string): boolean {
  const head = whole.slice(0, JUDGED_LENGTH);
  const scheme = SCHEME.exec(head)?.[0];
  const value = scheme === undefined ? head : head.slice(scheme.length).replace(/[ ,].*/s, "");
  if (!fits(scheme === undefined || kind === "inQuery" ? kind : kindAfterScheme(kind), value)) return false;
  return !head.includes(REMOVED.slice(0, REMOVED.indexOf(" "))) && !STAND_INS.some((shape) => shape.test(value));
}
