import { isObject, type Json, type JsonObject } from "../json/value";

const CREDENTIAL_KEY =
  /(?:authorization|api[-_]?key|(?:access|secret|private)[-_]?key|secret|password|cookie|(?:access|auth|api|bearer|refresh|session)[-_]?token|otlp[-_]?headers)$/i;

export const REMOVED = "[credential removed]";

function cleaned(value: Json): Json {
  if (Array.isArray(value)) return value.map(cleaned);
  return isObject(value) ? withoutCredentials(value) : value;
}

/**
 * Clients copy request headers and model settings into attributes and metadata, keys and all. Inputs and outputs are
 * the user's own words, and do not pass through here.
 */
export function withoutCredentials(members: Readonly<JsonObject>): JsonObject {
  const entries = Object.entries(members).map(([key, value]): [string, Json] => {
    const isText = typeof value === "string" || Array.isArray(value);
    return [key, isText && CREDENTIAL_KEY.test(key) ? REMOVED : cleaned(value)];
  });
  return Object.fromEntries(entries);
}

/** Overwrites a secret wherever a body repeats it. The length stays, so protobuf and multipart still frame. */
export function blankOut(body: Buffer, secret: string): Buffer {
  const length = Buffer.byteLength(secret);
  for (let at = body.indexOf(secret); length > 0 && at !== -1; at = body.indexOf(secret, at + length)) {
    body.fill("*", at, at + length);
  }
  return body;
}
