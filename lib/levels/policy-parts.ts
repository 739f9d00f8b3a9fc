import { closest, distance } from "fastest-levenshtein";
import { Refusal } from "../errors/refusal";

export function policyFault(place: string, what: string): Refusal {
  return new Refusal(400, "bad_policy", `The telemetry policy is refused: ${place} ${what}`);
}

/** A YAML value for a message. Integers are read as bigints, so a number here was written as a float. */
export function quoted(value: unknown): string {
  if (value === undefined || value === null) return "missing";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number" && Number.isInteger(value)) return value.toFixed(1);
  if (Array.isArray(value)) return "a list";
  return value instanceof Map ? "a mapping" : String(value);
}

/** The remedy for a word that is not one of `valid`. */
export function advice(word: unknown, valid: readonly string[]): string {
  if (valid.length === 0) return "There is none to choose from.";
  const typed = typeof word === "string" ? word.trim().toLowerCase() : "";
  const nearest = closest(typed, valid);
  const isNear = typed !== "" && distance(typed, nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? `Did you mean "${nearest}"?` : `Use one of ${valid.join(", ")}.`;
}

export function oneOf<Word extends string>(value: unknown, valid: readonly Word[], place: string): Word {
  if (valid.includes(value as Word)) return value as Word;
  throw policyFault(place, `is ${quoted(value)}. ${advice(value, valid)}`);
}

/** A mapping by its keys' text. With `validKeys`, any other key is a fault. */
export function mappingAt(value: unknown, place: string, validKeys?: readonly string[]): Map<string, unknown> {
  if (!(value instanceof Map)) {
    throw policyFault(place, `is ${quoted(value ?? "")}, and must be a mapping: lines of "key: value".`);
  }
  const mapping = new Map<string, unknown>();
  for (const [key, member] of value) {
    if (validKeys !== undefined && !validKeys.includes(key)) {
      throw policyFault(place, `has an unknown key ${quoted(key)}. ${advice(key, validKeys)}`);
    }
    if (mapping.has(String(key))) throw policyFault(place, `has the key ${quoted(key)} twice. Remove one.`);
    mapping.set(String(key), member);
  }
  return mapping;
}

export function listAt(value: unknown, place: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw policyFault(place, `is ${quoted(value ?? "")}, and must be a list, such as [one, two].`);
}
