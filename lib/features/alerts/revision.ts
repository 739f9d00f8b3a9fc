// An edit is decided on the terms that its author saw: a level, for one, on who reads at the address.
import { createHmac } from "node:crypto";
import type { Rows } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";

type Edited = Pick<Rows.Alert, "url" | "level" | "limit" | "ownerId">;

export function editedOf({ url, level, limit, ownerId }: Edited): Edited {
  return { url, level, limit, ownerId };
}

/** It is keyed, since an address is often a secret. */
export async function revisionOf(alert: Rows.Alert): Promise<string> {
  const { secret } = await siteSecrets();
  const terms = JSON.stringify(editedOf(alert));
  return createHmac("sha256", secret).update(`alert ${alert.id} ${terms}`).digest("hex").slice(0, 16);
}
