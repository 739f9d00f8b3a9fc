// Brings a change of access, made by any process, to the streams that are open in this one.
import { database } from "../db/client";
import { repeat } from "../site/repeat";
import { singleton } from "../site/singleton";
import { viewerOfSession } from "./sessions";
import { unexpired } from "./secret";
import { mayUseTokens } from "./tokens";
import { viewerKey, type Viewer } from "./viewer";

const POLL_MS = 200;
const LONGEST_TRUST_MS = 60_000;

interface Watch {
  key: string;
  isAllowed(): Promise<boolean>;
  onLost(): void;
  isFresh: boolean;
}

const state = singleton("access-watch", () => {
  repeat("Checking the access of open streams", POLL_MS, checkWatches);
  return { watches: new Set<Watch>(), revision: -1, trustedUntil: 0 };
});

async function isCredentialValid(viewer: Viewer): Promise<boolean> {
  if (viewer.kind === "operator") return true;
  // The link itself is checked with its level, by the stream's `isAllowed`.
  if (viewer.kind === "link")
    return !viewer.signedInOnly || (viewer.visitor !== null && isCredentialValid(viewer.visitor));
  const { kind, id } = viewer.credential;
  if (kind === "session") return (await viewerOfSession(id)) !== null;
  return (await (await database()).token.count({ where: { id, user: mayUseTokens(), ...unexpired() } })) > 0;
}

/** An end date changes access with no write, so the next one is a time to check again. */
async function nextExpiry(): Promise<number> {
  const db = await database();
  const query = { where: { expiresAt: { gt: new Date() } }, _min: { expiresAt: true } } as const;
  const soonest = await Promise.all([
    db.grant.aggregate(query),
    db.token.aggregate(query),
    db.session.aggregate(query),
    db.shareLink.aggregate(query),
  ]);
  return Math.min(Date.now() + LONGEST_TRUST_MS, ...soonest.map(({ _min }) => _min.expiresAt?.getTime() ?? Infinity));
}

async function checkWatches(): Promise<void> {
  const known = state();
  if (known.watches.size === 0) return;
  const [site] = await (await database()).$queryRaw<{ accessRevision: number }[]>`SELECT "accessRevision" FROM "Site"`;
  const revision = site?.accessRevision ?? -1;
  if (revision !== known.revision || Date.now() >= known.trustedUntil) {
    known.trustedUntil = await nextExpiry();
    known.revision = revision;
    for (const watch of known.watches) watch.isFresh = false;
  }

  const verdicts = new Map<string, boolean>();
  for (const watch of [...known.watches].filter(({ isFresh }) => !isFresh)) {
    const isAllowed = verdicts.get(watch.key) ?? (await watch.isAllowed());
    verdicts.set(watch.key, isAllowed);
    watch.isFresh = true;
    if (!isAllowed) watch.onLost();
  }
}

/**
 * Calls `onLost` once the viewer's credential is dead or `isAllowed` is false, until the function that is returned is
 * called. Streams with the same credential and `subject` share a check. A new watch is checked once in any case, since
 * a change may have come just after its stream was let in.
 */
export function watchAccess(
  viewer: Viewer,
  subject: string,
  isAllowed: () => Promise<boolean>,
  onLost: () => void,
): () => void {
  const watch: Watch = {
    key: `${viewerKey(viewer)} ${subject}`,
    isAllowed: async () => (await isCredentialValid(viewer)) && isAllowed(),
    onLost,
    isFresh: false,
  };
  state().watches.add(watch);
  return () => state().watches.delete(watch);
}
