import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";

// One of OWASP's equivalent settings for scrypt, the one that needs 32 MiB.
const COST = { N: 2 ** 15, r: 8, p: 3 };

export const password = z
  .string()
  .min(8, "must have at least 8 characters")
  .max(1024, "must have at most 1,024 characters");

function derive(text: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(text.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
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
