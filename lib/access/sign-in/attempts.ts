// Wrong passwords slow whoever sent them. No count is of an address alone that could keep its owner out.
import { createHmac } from "node:crypto";
import { database, transaction, type Rows } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { Refusal } from "../../errors/refusal";
import { DAY_MS } from "../../site/durations";

const WINDOW_MS = 15 * 60 * 1000;
const FIRST_WAIT_MS = 30_000;

/** By one source at one address, before the waits begin. */
const FREE_TRIES = 10;
/** By one client at all addresses in a window. High, since a whole office may be one client. */
const CLIENT_TRIES = 100;
/** By all clients at one address in a window. Past it, each has one free try. */
const ADDRESS_TRIES = 50;

/** A `client` is a network address. A `device` has proved before that it knows the password, so only its own tries count. */
export type AttemptSource = { client: string } | { device: string };

type Count = Pick<Rows.PasswordFailure, "key" | "address" | "expiresAt">;

async function keyOf(...parts: string[]): Promise<string> {
  return createHmac("sha256", (await siteSecrets()).secret)
    .update(JSON.stringify(["password failures", ...parts]))
    .digest("hex");
}

/** The source's own count at this address first, and then those of the client and of the address. */
async function countsFor(given: string, source: AttemptSource, now: number): Promise<[Count, ...Count[]]> {
  const address = await keyOf("address", given);
  const own = { key: await keyOf(given, JSON.stringify(source)), address, expiresAt: now + DAY_MS };
  if ("device" in source) return [own];
  const expiresAt = now + WINDOW_MS;
  return [
    own,
    { key: await keyOf("client", source.client), address: null, expiresAt },
    { key: address, address, expiresAt },
  ];
}

function nextTryAt([own, client, address]: readonly Rows.PasswordFailure[]): number {
  if (client !== undefined && client.count >= CLIENT_TRIES) return client.expiresAt;
  const free = address !== undefined && address.count >= ADDRESS_TRIES ? 1 : FREE_TRIES;
  if (own === undefined || own.count < free) return 0;
  return own.lastAt + Math.min(FIRST_WAIT_MS * 2 ** (own.count - free), WINDOW_MS);
}

export async function forgetAttempts(address: string): Promise<void> {
  await (await database()).passwordFailure.deleteMany({ where: { address: await keyOf("address", address) } });
}

/** Runs a check of a password, unless its source must wait. It is counted first, so that a burst cannot outrun the count. */
export async function limitAttempts(
  address: string,
  source: AttemptSource,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const db = await database();
  const now = Date.now();
  const counts = await countsFor(address, source, now);
  const keys = counts.map(({ key }) => key);
  await db.passwordFailure.deleteMany({ where: { expiresAt: { lte: now } } });
  await transaction(async (tx) => {
    const rows: Rows.PasswordFailure[] = [];
    // The update changes nothing, but holds the row against other instances.
    for (const count of counts) {
      const create = { ...count, count: 0, lastAt: now };
      rows.push(
        await tx.passwordFailure.upsert({ where: { key: count.key }, create, update: { count: { increment: 0 } } }),
      );
    }
    const seconds = Math.ceil((nextTryAt(rows) - now) / 1000);
    if (seconds > 0)
      throw new Refusal(429, "too_many_attempts", `Too many wrong passwords. Try again in ${seconds} seconds.`);
    await tx.passwordFailure.updateMany({
      where: { key: { in: keys } },
      data: { count: { increment: 1 }, lastAt: now },
    });
  });
  if (!(await check())) return false;
  await db.passwordFailure.deleteMany({ where: { key: counts[0].key } });
  for (const key of keys.slice(1))
    await db.passwordFailure.updateMany({ where: { key }, data: { count: { decrement: 1 } } });
  return true;
}
