import { createHmac } from "node:crypto";
import { siteSecrets } from "../../db/site-secrets";

/** Changes when a run is written again from its start, which gives it a new key. The key itself would count hidden runs. */
export async function logIdOf(runKey: number): Promise<string> {
  const { secret } = await siteSecrets();
  return createHmac("sha256", secret).update(`log ${runKey}`).digest("hex").slice(0, 16);
}
