import { tryParseJson } from "./parse";
import { isObject, type Json, type JsonObject } from "./value";

// A string that never closes takes the rest of the text, so that nothing is scanned twice.
const TOKEN = /'(?:[^'\\]|\\.?)*'?|"(?:[^"\\]|\\.?)*"?|\b(?:True|False|None)\b|(^| )([a-z_]+)=/gs;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5}|0010[\da-f]{4})|(.))/gs;
const CONSTANTS: Readonly<Record<string, string>> = { True: "true", False: "false", None: "null" };
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
// Longer text is kept as it is: matching a string of megabytes would overflow the regular expression's stack.
const MAX_LENGTH = 256 * 1024;

export function stringOf(literal: string): string {
  const inner = literal.slice(1, literal.endsWith(literal.charAt(0)) ? -1 : undefined);
  return inner.replace(ESCAPE, (_escape, byte?: string, unit?: string, point?: string, char = "") => {
    const hex = byte ?? unit ?? point;
    return hex === undefined ? (CONTROLS[char] ?? char) : String.fromCodePoint(parseInt(hex, 16));
  });
}

function asJsonText(repr: string): string {
  return repr.replace(TOKEN, (token, space?: string, field?: string) => {
    if (field !== undefined) return `${space ? "," : ""}"${field}":`;
    return CONSTANTS[token] ?? JSON.stringify(stringOf(token));
  });
}

/** The value of a dict or a list as Python prints it, or undefined if the text is anything else. */
export function literalOf(repr: string): Json | undefined {
  return repr.length <= MAX_LENGTH && /^[[{]/.test(repr) ? tryParseJson(asJsonText(repr)) : undefined;
}

/** The fields of a LangChain message or document as Python prints it: `content='…' name='…'`. */
export function fieldsOf(repr: string): JsonObject | undefined {
  if (repr.length > MAX_LENGTH || !/^(page_)?content=/.test(repr)) return undefined;
  const fields = tryParseJson(`{${asJsonText(repr)}}`);
  return isObject(fields) ? fields : undefined;
}
