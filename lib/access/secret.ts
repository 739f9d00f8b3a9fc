import { randomBytes } from "node:crypto";
import * as z from "zod";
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

/** A date alone means its first moment in UTC. */
export const endDate = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    "must be an ISO 8601 date, or a time with a zone such as 2030-01-31T17:00:00Z",
  )
  .transform((text) => new Date(text))
  .refine((date) => date.getTime() > Date.now(), "must be in the future");

/** Whether a last use is old enough to be worth a write. */
export function isStale(lastUsedAt: Date | null): boolean {
  return lastUsedAt === null || Date.now() - lastUsedAt.getTime() > 60_000;
}
