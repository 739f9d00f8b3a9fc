import { database, type Rows } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import type { Level } from "../../levels/level";
import { levelsOfUser } from "../levels";
import { isStale } from "../secret";
import type { CurrentAccess } from "../snapshot";
import { linkStandingOf } from "../standing";
import type { LinkViewer, UserViewer } from "../viewer";
import { DEAD_LINKS, type DeadState } from "./dead";

export type FoundLink =
  { state: "live"; level: Level; link: Rows.ShareLink & { creator: { email: string } } } | { state: DeadState };

export async function findLink(token: string): Promise<FoundLink> {
  const link = await (
    await database()
  ).shareLink.findUnique({
    where: { hash: sha256(token) },
    include: { project: true, creator: { select: { email: true } } },
  });
  if (link === null) return { state: "unknown" };
  const creatorLevel = (await levelsOfUser(link.creatorId)).get(link.projectName) ?? null;
  const { state, level } = linkStandingOf(link, creatorLevel, new Date());
  return state === "live" ? { state, level: level as Level, link } : { state };
}

/** What a link gives this visitor now. Asking is no use of the link. */
export function accessOfLink(found: FoundLink, visitor: UserViewer | null): CurrentAccess {
  if (found.state !== "live") return { ended: `link_${found.state}` };
  if (found.link.signedInOnly && visitor === null) return { ended: "link_needs_sign_in" };
  return { email: null, admin: false, projects: [{ name: found.link.projectName, level: found.level, deletions: 0 }] };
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
