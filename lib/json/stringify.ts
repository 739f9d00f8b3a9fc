import { isExactNumber, toDouble, type JsonNumber } from "./value";

function numberText(value: JsonNumber): string {
  const text = typeof value === "number" ? String(value) : value.text;
  const double = toDouble(value);
  return Number.isFinite(double) || /^-?\d+$/.test(text) ? text : `"${double}"`;
}

/** Whether `JSON.stringify`, which is several times faster, would write the same, within `depth` levels. */
export function isOrdinary(value: unknown, depth: number = Infinity): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "number" || Number.isFinite(value);
  if (depth === 0 || isExactNumber(value)) return false;
  for (const key in value) if (!isOrdinary((value as Record<string, unknown>)[key], depth - 1)) return false;
  return true;
}

function write(value: unknown, indent: string, margin: string): string {
  if (typeof value === "number" || isExactNumber(value)) return numberText(value);
  if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value ?? null);

  const inner = margin + indent;
  const isArray = Array.isArray(value);
  let members = "";
  for (const [key, member] of Object.entries(value)) {
    if (member === undefined && !isArray) continue;
    const label = isArray ? "" : JSON.stringify(key) + (indent ? ": " : ":");
    members += `${members && ","}${inner}${label}${write(member, indent, inner)}`;
  }
  const body = members && members + margin;
  return isArray ? `[${body}]` : `{${body}}`;
}

/** Standard JSON in which numbers keep their digits, and `NaN` and the infinities become strings. */
export function stringifyJson(value: unknown, indent = 0): string {
  if (isOrdinary(value)) return JSON.stringify(value ?? null, null, indent);
  return write(value, " ".repeat(indent), indent > 0 ? "\n" : "");
}
