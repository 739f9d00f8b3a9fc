import { createHmac } from "node:crypto";
import { siteSecrets } from "./site-secrets";

/** Stands for a text in a reply, where a plain hash would let a reader check a guess at it. */
export async function keyedIdOf(text: string): Promise<string> {
  const { secret } = await siteSecrets();
  return createHmac("sha256", secret).update(text).digest("hex").slice(0, 16);
}
