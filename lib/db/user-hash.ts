import { createHmac } from "node:crypto";
import type { Secrets } from "../site/secrets";

/** Finds an end user's runs once their name is masked or erased, without confirming a guess at it to any reader. */
export function userHash({ threadSecret }: Secrets, project: string, user: string): string {
  return createHmac("sha256", threadSecret).update(`user ${project} ${user}`).digest("hex").slice(0, 32);
}
