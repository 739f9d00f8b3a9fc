import { Refusal } from "../errors/refusal";
import { ID_PATTERN, ID_RULE } from "../evidence/id";
import { parseJson, tryParseJson } from "../json/parse";
import { asArray, asFinite, asObject, asString, isNumber, type Json, type JsonObject } from "../json/value";

const MAX_NAME_LENGTH = 256;

/** Admins read these messages whatever their level, so a message never quotes the request. */
export function malformed(message: string): Refusal {
  return new Refusal(400, "malformed", message);
}

export function jsonOf(text: string, what: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw malformed(`${what} is too deep. ${error.message}.`);
    throw malformed(`${what} is not valid JSON. Check the client's content type and compression.`);
  }
}

export function optionalId(value: Json | undefined, field: string): string | undefined {
  return value === undefined || value === null || value === "" ? undefined : idOf(value, field);
}

export function idOf(value: Json | undefined, field: string): string {
  if (typeof value === "string" && ID_PATTERN.test(value)) return value;
  throw malformed(`${field} ${ID_RULE}.`);
}

/** Cuts between code points. */
export function clipUnits(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function wordOf(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? clipUnits(value, MAX_NAME_LENGTH) : undefined;
}

/** Whether a step's name is among those that its client declares. Undefined, and not false, where it is not. */
export function isDeclared(name: string | undefined, declared: readonly (Json | undefined)[]): true | undefined {
  return (name !== undefined && declared.includes(name)) || undefined;
}

/** Threads and users are numbered in some applications. */
export function labelTextOf(value: Json | undefined): string | undefined {
  if (isNumber(value)) return typeof value === "number" ? String(value) : value.text;
  return wordOf(value);
}

export function countOf(value: Json | undefined): number | undefined {
  const count = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : asFinite(value);
  return count !== null && Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

export function isEmpty(value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  return typeof value === "object" && (Array.isArray(value) ? value : Object.keys(value)).length === 0;
}

/** The members that have a value. */
export function defined(...sources: object[]): JsonObject {
  const kept: JsonObject = {};
  for (const source of sources as Record<string, Json | undefined>[]) {
    for (const key in source) if (source[key] !== undefined) kept[key] = source[key];
  }
  return kept;
}

/** The members that are worth storing: not null, `[]` or `{}`. */
export function filled(members: Readonly<Record<string, Json | undefined>>): JsonObject {
  const kept: JsonObject = {};
  for (const key in members) if (!isEmpty(members[key])) kept[key] = members[key] as Json;
  return kept;
}

/** Jaeger, Grafana and Langfuse keep a list as its JSON text. */
export function listOf(value: Json | undefined): readonly Json[] {
  return asArray(typeof value === "string" ? tryParseJson(value) : value);
}

export function textIn(content: Json | undefined): string {
  if (typeof content === "string") return content;
  return asArray(content)
    .flatMap((block) => asString(asObject(block).text) ?? [])
    .join("\n");
}
