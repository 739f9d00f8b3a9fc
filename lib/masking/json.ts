import { isObject, type Json, type JsonObject } from "../json/value";
import { REMOVED, type Rule } from "./finding";
import { kindOfAddedHeader, kindOfName, type CredentialKind } from "./names";
import { CREDENTIALS, maskText } from "./text";
import { couldBeCredential } from "./values";

const MIN_KEY_LENGTH = 20;
// The AI SDK records each header that a program adds to its calls as an attribute.
const AI_SDK_HEADER = "ai.request.headers.";

/** An argument is named by the option before it, and a header's value by the first of its pair. */
function kindOfItem(items: readonly Json[], index: number): CredentialKind | null {
  const [before, item] = [items[index - 1], items[index]];
  if (typeof before !== "string" || typeof item !== "string" || item.startsWith("-")) return null;
  if (/^--?[a-z]/i.test(before)) return before.includes("=") ? null : kindOfName(before);
  const isHeader = items.length === 2 && /^(?:authorization|cookie|[a-z]+-[a-z-]+)$/i.test(before);
  return isHeader && /[\d ]/.test(item) ? kindOfName(before) : null;
}

function maskItems(items: Json[], kind: CredentialKind | null, rules: readonly Rule[]): Json[] {
  // A list under "password" is a form's complaints about it.
  const shared = kind === "password" ? null : kind;
  let masked = items;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Json;
    if (typeof item === "number") continue;
    const value = mask(item, shared ?? (index > 0 ? kindOfItem(items, index) : null), rules);
    if (value === item) continue;
    if (masked === items) masked = [...items];
    masked[index] = value;
  }
  return masked;
}

function kindOfMember(object: JsonObject, key: string, outer: CredentialKind | null): CredentialKind | null {
  if (key === "value") {
    const name = object.name ?? object.key;
    return typeof name === "string" ? kindOfName(name) : outer;
  }
  if (key === "token" && ("logprob" in object || "logProbability" in object)) return null;
  if (key.startsWith(AI_SDK_HEADER)) return kindOfAddedHeader(key.slice(AI_SDK_HEADER.length));
  return outer === "headers" ? kindOfAddedHeader(key) : kindOfName(key);
}

function maskMembers(object: JsonObject, kind: CredentialKind | null, rules: readonly Rule[]): JsonObject {
  const keys = Object.keys(object);
  let entries: [string, Json][] | undefined;
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] as string;
    const member = object[key] as Json;
    const value = mask(member, kindOfMember(object, key, kind), rules);
    const name = key.length < MIN_KEY_LENGTH ? key : maskText(key, rules);
    if (name === key && Object.is(value, member)) continue;
    entries ??= Object.entries(object);
    // Numbered, since two keys that became the same would lose a value.
    entries[index] = [name === key ? key : `${name} ${index + 1}`, value];
  }
  return entries === undefined ? object : Object.fromEntries(entries);
}

function mask(value: Json, kind: CredentialKind | null, rules: readonly Rule[]): Json {
  if (typeof value === "string")
    return kind !== null && kind !== "inQuery" && couldBeCredential(kind, value) ? REMOVED : maskText(value, rules);
  if (Array.isArray(value)) return maskItems(value, kind, rules);
  return isObject(value) ? maskMembers(value, kind, rules) : value;
}

/** Only strings change, so the value keeps its type. One with nothing to mask is given back itself, not a copy. */
export function maskJson<Value>(value: Value, rules = CREDENTIALS): Value {
  return mask(value as Json, null, rules) as Value;
}
