import { createHmac } from "node:crypto";
import type { Secrets } from "../site/secrets";

/** What runs are deleted and erased by. */
export type HashedKind = "user" | "tag" | "thread";

/** Finds a value again once it is masked or erased. It is keyed, so that no reader can work it out from a guess. */
export function labelHash(
  { threadSecret }: Pick<Secrets, "threadSecret">,
  project: string,
  kind: HashedKind | "score",
  value: string,
): string {
  return createHmac("sha256", threadSecret).update(`${kind} ${project} ${value}`).digest("hex").slice(0, 32);
}
