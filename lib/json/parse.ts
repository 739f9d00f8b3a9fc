import { MAX_JSON_DEPTH } from "../errors/limits";
import { scanJson, type Token } from "./scan";
import { ExactNumber, type Json } from "./value";

const MAX_INTEGER_DIGITS = 4300;

// Random, so that no input can pass a string of its own off as a number.
const MARK = `${crypto.getRandomValues(new Uint32Array(3)).join("")}:`;

function withMarks(text: string, tokens: readonly Token[]): string {
  let marked = "";
  let from = 0;
  for (const token of tokens) {
    if (token.text.length > MAX_INTEGER_DIGITS && /^-?\d{4301,}$/.test(token.text)) {
      throw new SyntaxError(`An integer has more than ${MAX_INTEGER_DIGITS} digits`);
    }
    // Wrapped in an array, so that a number in the place of a key stays an error.
    marked += `${text.slice(from, token.start)}["${MARK}${token.text}"]`;
    from = token.start + token.text.length;
  }
  return marked + text.slice(from);
}

function restoreNumbers(value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value) && typeof value[0] === "string" && value[0].startsWith(MARK)) {
    return new ExactNumber(value[0].slice(MARK.length));
  }
  const container = value as Record<string, Json>;
  for (const key of Object.keys(container)) container[key] = restoreNumbers(container[key] as Json);
  return value;
}

/**
 * Reads JSON as Python does, with `NaN` and the infinities, and keeps the digits of every number.
 * Throws a `SyntaxError` for bad text, and a `RangeError` for nesting past `maxDepth`.
 */
export function parseJson(text: string, maxDepth: number = MAX_JSON_DEPTH): Json {
  const { depth, inexact } = scanJson(text);
  if (depth > maxDepth) throw new RangeError(`JSON is nested more than ${maxDepth} deep`);
  if (inexact.length === 0) return JSON.parse(text) as Json;

  const marked = withMarks(text, inexact);
  try {
    return restoreNumbers(JSON.parse(marked) as Json);
  } catch {
    // The parser's own message would quote the marks.
    throw new SyntaxError("The text is not valid JSON");
  }
}

// Prose is turned away by its first word, without a scan of it all.
const MAY_BE_JSON = /^\s*(?:[[{"]|[\w.+-]+\s*$)/;

/** The value of JSON text, or undefined if it is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  if (!MAY_BE_JSON.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
