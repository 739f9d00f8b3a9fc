const BRAND = Symbol.for("runglass.exact-number");

/** A number that JavaScript would print with other digits, such as `1.0`, a nanosecond time or `NaN`. */
export class ExactNumber {
  readonly [BRAND] = true;

  constructor(readonly text: string) {}

  /** Makes a stray `JSON.stringify` fail, where it would otherwise write an object in the number's place. */
  toJSON(): never {
    throw new TypeError("Write this value with stringifyJson, which keeps the digits of its numbers.");
  }
}

export type JsonNumber = number | ExactNumber;
export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && BRAND in value;
}

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || isExactNumber(value);
}

/** As Python tells them apart: `1` is an integer, `1.0` and `1e3` are floats. */
export function isInteger(value: unknown): value is JsonNumber {
  if (typeof value === "number") return Number.isInteger(value) && Math.abs(value) < 1e21;
  return isExactNumber(value) && /^-?\d+$/.test(value.text);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(BRAND in value);
}

export function toDouble(value: JsonNumber): number {
  return typeof value === "number" ? value : Number(value.text);
}

export function asString(value: Json | undefined): string | null {
  return typeof value === "string" ? value : null;
}

export function asFinite(value: Json | undefined): number | null {
  const double = isNumber(value) ? toDouble(value) : NaN;
  return Number.isFinite(double) ? double : null;
}

const EMPTY: Readonly<JsonObject> = Object.freeze({});

/** The value if it is an object, and otherwise an empty one, so that lookups can be chained. */
export function asObject(value: Json | undefined): Readonly<JsonObject> {
  return isObject(value) ? value : EMPTY;
}

export function asArray(value: Json | undefined): readonly Json[] {
  return Array.isArray(value) ? value : [];
}

/** Whether arrays and objects are nested more than `depth` levels. */
export function isDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}
