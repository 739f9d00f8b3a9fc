import { RateLimiterMemory } from "rate-limiter-flexible";
import { Refusal } from "../../errors/refusal";
import { singleton } from "../../site/singleton";

const WINDOW_MINUTES = 15;

const limiters = singleton("password-attempts", () => ({
  byAddress: new RateLimiterMemory({ points: 10, duration: WINDOW_MINUTES * 60 }),
  // High, since a whole office may share one address.
  byClient: new RateLimiterMemory({ points: 100, duration: WINDOW_MINUTES * 60 }),
}));

export async function forgetAttempts(address: string): Promise<void> {
  await limiters().byAddress.delete(address);
}

/** Runs a check of a password, unless too many have failed. It is counted first, so that a burst cannot outrun the count. */
export async function limitAttempts(address: string, client: string, check: () => Promise<boolean>): Promise<boolean> {
  const { byAddress, byClient } = limiters();
  try {
    await byClient.consume(client);
    await byAddress.consume(address);
  } catch {
    throw new Refusal(429, "too_many_attempts", `Too many wrong passwords. Try again in ${WINDOW_MINUTES} minutes.`);
  }
  const isRight = await check();
  if (isRight) await Promise.all([forgetAttempts(address), byClient.reward(client)]);
  return isRight;
}
