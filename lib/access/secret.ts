import { randomBytes } from "node:crypto";
import { sha256 } from "../evidence/hash";

/** A secret to show once, and the hash to store. The prefix lets people and secret scanners tell the kinds apart. */
export function newSecret(prefix: string): { secret: string; hash: string } {
  const secret = `${prefix}_${randomBytes(24).toString("hex")}`;
  return { secret, hash: sha256(secret) };
}

/** A filter for rows whose end date has not come. */
export function unexpired(): { OR: [{ expiresAt: null }, { expiresAt: { gt: Date } }] } {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}
