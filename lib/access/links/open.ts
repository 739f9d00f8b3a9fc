import { database, type Rows } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { levelsOfUser } from "../levels";
import { isStale } from "../secret";
import { linkStandingOf, type LinkState } from "../standing";
import type { LinkViewer, UserViewer } from "../viewer";

export type DeadState = Exclude<LinkState, "live"> | "unknown";

export type FoundLink = { state: "live"; link: Rows.ShareLink & { creator: { email: string } } } | { state: DeadState };

const ASK_AGAIN = "Ask whoever shared it for a new one.";

export const DEAD_LINKS: Record<DeadState, { cause: string; remedy: string }> = {
  unknown: {
    cause: "This link is not valid",
    remedy: "Check that all of it was copied. If it was, its run or its creator's account has been deleted.",
  },
  expired: { cause: "This link has expired", remedy: ASK_AGAIN },
  revoked: { cause: "This link was revoked", remedy: ASK_AGAIN },
  suspended: {
    cause: "This link no longer works",
    remedy: "Whoever shared it has lost access, or links were turned off. Ask them about it.",
  },
};

export async function findLink(token: string): Promise<FoundLink> {
  const link = await (
    await database()
  ).shareLink.findUnique({
    where: { hash: sha256(token) },
    include: { project: true, creator: { select: { email: true } } },
  });
  if (link === null) return { state: "unknown" };
  const creatorLevel = (await levelsOfUser(link.creatorId)).get(link.projectName) ?? null;
  const { state } = linkStandingOf(link, creatorLevel, new Date());
  return state === "live" ? { state, link } : { state };
}

export async function viewerOfLink(token: string, visitor: UserViewer | null): Promise<LinkViewer> {
  const found = await findLink(token);
  if (found.state !== "live") {
    const { cause, remedy } = DEAD_LINKS[found.state];
    throw new Refusal(401, `link_${found.state}`, `${cause}. ${remedy}`);
  }
  const { id, projectName, runId, signedInOnly, lastUsedAt } = found.link;
  if (signedInOnly && visitor === null)
    throw new Refusal(
      401,
      "link_needs_sign_in",
      "This link is for people who are signed in. Sign in, and open it again.",
    );
  if (isStale(lastUsedAt)) {
    // Reading must go on when the disk is full.
    await (await database()).shareLink.updateMany({ where: { id }, data: { lastUsedAt: new Date() } }).catch(() => {});
  }
  return { kind: "link", linkId: id, project: projectName, runId, signedInOnly, visitor };
}
