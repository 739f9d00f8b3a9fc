import { randomBytes, scrypt, timingSafeEqual, type ScryptOptions } from "node:crypto";
import { promisify } from "node:util";
import pLimit from "p-limit";
import * as z from "zod";
import { Refusal } from "../errors/refusal";
import { singleton } from "../site/singleton";

// One of OWASP's equivalent settings for scrypt, the one that needs 32 MiB.
const COST = { N: 2 ** 15, r: 8, p: 3 };

export const password = z
  .string()
  .min(8, "must have at least 8 characters")
  .max(1024, "must have at most 1,024 characters")
  // Nobody could type such a password into the sign-in form.
  .regex(/^[^\p{Cc}\uFFFD]*$/u, "must be one line of UTF-8 text, with no tab or other control character");

const MAX_WAITING = 50;

// Hashes run on the four threads that also inflate ingest requests, so they get two of them.
const hashing = singleton("password-hashing", () => pLimit(2));

const deriveKey = promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt);

async function derive(text: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  if (hashing().pendingCount >= MAX_WAITING)
    throw new Refusal(503, "overloaded", "Too many passwords are being checked at once. Try again shortly.");
  return hashing()(() => deriveKey(text.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }));
}

export async function hashPassword(text: string): Promise<string> {
  const salt = randomBytes(16);
  return [
    "scrypt",
    COST.N,
    COST.r,
    COST.p,
    salt.toString("base64"),
    (await derive(text, salt, COST)).toString("base64"),
  ].join("$");
}

/** Takes as long when there is no hash, so that the time does not tell who has an account. */
export async function isPasswordRight(text: string, hash: string | null): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", expected] = hash?.split("$") ?? [];
  const key = await derive(text, Buffer.from(salt, "base64"), { N: Number(N), r: Number(r), p: Number(p) });
  return expected !== undefined && timingSafeEqual(key, Buffer.from(expected, "base64"));
}
