import { createHmac } from "node:crypto";
import type { Secrets } from "../site/secrets";

/** The kinds of label by which runs are deleted and erased. */
export type HashedKind = "user" | "tag";

/** Finds a label's runs once it is masked or erased, without confirming a guess at it to any reader. */
export function labelHash({ threadSecret }: Secrets, project: string, kind: HashedKind, value: string): string {
  return createHmac("sha256", threadSecret).update(`${kind} ${project} ${value}`).digest("hex").slice(0, 32);
}
