import { hash } from "node:crypto";

/** SHA-256 in lowercase hex. Text is hashed as UTF-8. */
export function sha256(data: Uint8Array | string): string {
  return hash("sha256", data);
}

export function isHash(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text);
}
