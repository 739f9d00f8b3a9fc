// Writes any value of a program as JSON. `JSON.stringify` throws on cycles and big integers, and empties maps and errors.
import { clip, fieldsOf, type Fields } from "../common/fields";
import { isMessage, plainMessageOf } from "./messages";

export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
const MAX_DEPTH = 190;
const CREDENTIAL_KEY =
  /(authorization|(api|access|secret|private)[-_]?key|secret|password|cookie|(access|auth|api|bearer|refresh|session)[-_]?token)$/i;

/** A value as it was at one moment, written as JSON. */
export class Encoded {
  constructor(
    readonly text: string,
    readonly isCut = false,
  ) {}
}

interface EncodeOptions {
  /** In characters. What comes after that is left out. */
  limit?: number;
  /** For settings, whose keys may name a credential. */
  scrub?: boolean;
}

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** What an instance of a class is written as. */
function standInFor(value: object): unknown {
  if (isMessage(value)) return plainMessageOf(value);
  if (value instanceof Error) return { name: value.name, message: value.message };
  if (value instanceof Set) return [...value];
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === "string") ? Object.fromEntries(value) : [...value];
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof Uint8Array)
    return { base64: Buffer.from(value.buffer, value.byteOffset, value.length).toString("base64") };
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return value;
}

class Encoder {
  isCut = false;
  private readonly ancestors: object[] = [];

  constructor(private room: number) {}

  /** Undefined for what JSON leaves out. */
  write(value: unknown, scrub: boolean): string | undefined {
    this.room -= 1;
    switch (typeof value) {
      case "string":
        return this.string(value);
      case "number":
        return Number.isFinite(value) ? String(value) : `"${value}"`;
      case "bigint":
      case "boolean":
        return String(value);
      case "object":
        return value === null ? "null" : this.nested(value, scrub);
      default:
        return undefined;
    }
  }

  private string(value: string): string {
    const kept = clip(value, Math.max(this.room, 0));
    this.isCut ||= kept !== value;
    this.room -= kept.length;
    return JSON.stringify(kept);
  }

  private nested(value: object, scrub: boolean): string | undefined {
    if (value instanceof Encoded) return value.text;
    if (this.ancestors.includes(value)) return '"[circular]"';
    if (this.ancestors.length >= MAX_DEPTH) return this.cut('"[nested too deeply]"');
    this.ancestors.push(value);
    try {
      if (Array.isArray(value)) return this.list(value, scrub);
      const isInstance = !isPlain(value);
      const standIn = isInstance ? standInFor(value) : value;
      if (standIn !== value) return this.write(standIn, scrub);
      const { toJSON } = fieldsOf(value);
      if (typeof toJSON === "function") return this.write(toJSON.call(value), scrub);
      // A client object in a graph's state holds its keys in plain fields.
      return this.members(fieldsOf(value), scrub || (isInstance && !("pageContent" in value)));
    } catch {
      return this.cut('"[unreadable]"');
    } finally {
      this.ancestors.pop();
    }
  }

  private list(items: readonly unknown[], scrub: boolean): string {
    let text = "";
    for (const item of items) {
      if (this.room <= 0) return this.cut(`[${text}]`);
      text += `${text === "" ? "" : ","}${this.write(item, scrub) ?? "null"}`;
    }
    return `[${text}]`;
  }

  private members(fields: Fields, scrub: boolean): string {
    let text = "";
    for (const key of Object.keys(fields)) {
      if (this.room <= 0) return this.cut(`{${text}}`);
      const value = fields[key];
      const isCredential = scrub && typeof value === "string" && CREDENTIAL_KEY.test(key);
      const member = this.write(isCredential ? "[credential removed]" : value, scrub);
      if (member === undefined) continue;
      this.room -= key.length;
      text += `${text === "" ? "" : ","}${JSON.stringify(key)}:${member}`;
    }
    return `{${text}}`;
  }

  private cut(text: string): string {
    this.isCut = true;
    return text;
  }
}

export function encode(value: unknown, { limit = MAX_PAYLOAD_BYTES, scrub = false }: EncodeOptions = {}): Encoded {
  if (value instanceof Encoded) return value;
  const encoder = new Encoder(limit);
  return new Encoded(encoder.write(value, scrub) ?? "null", encoder.isCut);
}
