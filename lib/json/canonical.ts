import { isExactNumber, isInteger, toDouble, type Json, type JsonNumber } from "./value";

const NEEDS_ESCAPE = /[^\x20\x21\x23-\x5b\x5d-\x7e]/;

/** Python's order. JavaScript's own compares UTF-16 units, and so puts U+1F600 before U+FFEE. */
export function byCodePoint(left: string, right: string): number {
  for (let at = 0; at < left.length && at < right.length; at++) {
    const difference = (left.codePointAt(at) as number) - (right.codePointAt(at) as number);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}

function canonicalString(text: string): string {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function canonicalNumber(value: JsonNumber): string {
  if (isInteger(value)) return typeof value === "number" ? String(value) : value.text.replace(/^-0$/, "0");

  const double = toDouble(value);
  if (!Number.isFinite(double)) return String(double);
  if (double === 0) return Object.is(double, -0) ? "-0.0" : "0.0";
  const size = Math.abs(double);
  if (size >= 1e-4 && size < 1e16) return Number.isInteger(double) ? `${double}.0` : String(double);
  return double.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}

// Lines repeat a few keys, and a short list of them sorts sooner by hand than through a comparator.
const FEW_KEYS = 24;
const MAX_LABELS = 1000;
const MAX_LABEL_LENGTH = 64;
const labels = new Map<string, string>();

function labelOf(key: string): string {
  let label = labels.get(key);
  if (label === undefined) {
    label = `${canonicalString(key)}:`;
    if (labels.size >= MAX_LABELS) labels.clear();
    if (key.length <= MAX_LABEL_LENGTH) labels.set(key, label);
  }
  return label;
}

function sortedKeysOf(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort(byCodePoint);
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && byCodePoint(keys[at - 1] as string, key) > 0; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** The one spelling that an event line may have: ASCII, sorted keys, no white space and Python's floats. */
export function canonicalJson(value: Json): string {
  if (typeof value === "string") return canonicalString(value);
  if (typeof value === "number" || isExactNumber(value)) return canonicalNumber(value);
  if (value === null || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;

  let members = "";
  for (const key of sortedKeysOf(value))
    members += `${members && ","}${labelOf(key)}${canonicalJson(value[key] as Json)}`;
  return `{${members}}`;
}
