// Brings a change of access, made by any process, to the streams that are open in this one.
import { database } from "../db/client";
import { repeat } from "../site/repeat";
import { singleton } from "../site/singleton";
import { currentEpoch, type AccessEpoch } from "./epoch";
import { viewerOfSession } from "./sessions";
import { unexpired } from "./secret";
import { mayUseTokens } from "./tokens";
import { viewerKey, type Viewer } from "./viewer";

const POLL_MS = 200;

interface Watch {
  key: string;
  isAllowed(): Promise<boolean>;
  onLost(): void;
  checkedIn?: AccessEpoch;
}

const watches = singleton("access-watch", () => {
  repeat("Checking the access of open streams", POLL_MS, checkWatches);
  return new Set<Watch>();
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

async function checkWatches(): Promise<void> {
  if (watches().size === 0) return;
  const epoch = await currentEpoch();
  const verdicts = new Map<string, boolean>();
  for (const watch of [...watches()].filter(({ checkedIn }) => checkedIn !== epoch)) {
    const isAllowed = verdicts.get(watch.key) ?? (await watch.isAllowed());
    verdicts.set(watch.key, isAllowed);
    watch.checkedIn = epoch;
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
  };
  watches().add(watch);
  return () => watches().delete(watch);
}
