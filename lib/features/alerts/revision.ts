// An edit is decided on the terms that its author saw: a level, for one, on who reads at the address.
import type { Rows } from "../../db/client";
import { keyedIdOf } from "../../db/keyed-id";

type Edited = Pick<Rows.Alert, "url" | "level" | "limit" | "ownerId">;

export function editedOf({ url, level, limit, ownerId }: Edited): Edited {
  return { url, level, limit, ownerId };
}

/** It is keyed, since an address is often a secret. */
export function revisionOf(alert: Rows.Alert): Promise<string> {
  return keyedIdOf(`alert ${alert.id} ${JSON.stringify(editedOf(alert))}`);
}
