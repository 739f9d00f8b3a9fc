import { LRUCache } from "lru-cache";
import { currentEpoch, type AccessEpoch } from "../access/epoch";
import { accessOfLink, findLink } from "../access/links/open";
import type { CurrentAccess } from "../access/snapshot";
import { takeSnapshot } from "../access/take-snapshot";
import { sha256 } from "../evidence/hash";
import { singleton } from "../site/singleton";
import { signedInViewer } from "./caller";

// Every open page asks all the time, and the answer is nearly always the last one.
const answers = singleton(
  "current-access",
  () => new LRUCache<string, { epoch: AccessEpoch; access: CurrentAccess }>({ max: 5000, ttl: 10_000 }),
);

async function findAccess(request: Request, share: string | undefined): Promise<CurrentAccess> {
  const viewer = await signedInViewer(request);
  if (share !== undefined) return accessOfLink(await findLink(share), viewer);
  return viewer === null ? { ended: "session" } : takeSnapshot(viewer);
}

/** What the request's cookie gives now, or the share link with it. */
export async function currentAccessOf(request: Request, share: string | undefined): Promise<CurrentAccess> {
  const epoch = await currentEpoch();
  const key = sha256(JSON.stringify([request.headers.get("cookie"), share]));
  const last = answers().get(key);
  if (last?.epoch === epoch) return last.access;
  const access = await findAccess(request, share);
  answers().set(key, { epoch, access });
  return access;
}
