import { asFinite, type Json } from "../json/value";
import type { Micros } from "./fact";
import { malformed } from "./fields";

const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:?\d\d)?$/;

function microsOfText(text: string): Micros {
  const [, day, clock, fraction = "", zone = "Z"] = ISO.exec(text) ?? [];
  return Date.parse(`${day}T${clock}${zone}`) * 1000 + Number(fraction.padEnd(6, "0").slice(0, 6));
}

export function isTime(micros: number): boolean {
  return Number.isSafeInteger(micros) && micros >= 0;
}

/** Reads ISO 8601, in UTC unless it names a zone, or milliseconds since 1970. */
export function timeOf(value: Json | undefined, field: string): Micros | undefined {
  if (value === undefined || value === null) return undefined;
  const micros = typeof value === "string" ? microsOfText(value) : Math.round((asFinite(value) ?? NaN) * 1000);
  if (!isTime(micros)) throw malformed(`${field} must be an ISO 8601 time, or milliseconds since 1970.`);
  return micros;
}

const MINUTE = 60_000_000;

// Formatting a date is slow, and times that arrive together mostly share their minute.
let lastMinute = { start: NaN, text: "" };

export function isoOf(micros: Micros): string {
  const rest = micros % MINUTE;
  const start = micros - rest;
  if (start !== lastMinute.start) lastMinute = { start, text: new Date(start / 1000).toISOString().slice(0, -7) };
  const digits = String(rest).padStart(8, "0");
  return `${lastMinute.text}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
}
