import { database, type Rows } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import type { Level } from "../../levels/level";
import { embedOriginsIn } from "../audiences";
import { levelsOfUser } from "../levels";
import { isStale } from "../secret";
import type { CurrentAccess } from "../snapshot";
import { linkStandingOf } from "../standing";
import type { LinkViewer, UserViewer } from "../viewer";
import { BARRED, DEAD_LINKS, type DeadState } from "./dead";
import { barOf, viewOfLink } from "../link-terms";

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

/**
 * The origins that may frame a link or read it from a browser. A dead link keeps them, so that it can say why. One
 * that needs a sign-in has none, since cookies never cross.
 */
export async function originsOfLink(token: string): Promise<string[]> {
  const link = await (
    await database()
  ).shareLink.findUnique({ where: { hash: sha256(token), signedInOnly: false }, select: { project: true } });
  return link === null ? [] : embedOriginsIn(link.project);
}

/** What a link gives this visitor now. Asking is no use of the link. */
export async function accessOfLink(found: FoundLink, visitor: UserViewer | null): Promise<CurrentAccess> {
  if (found.state !== "live") return { ended: `link_${found.state}` };
  const bar = barOf(found.link, visitor);
  if (bar !== null) return { ended: `link_${bar}` };
  const { projectName: project, runId: id } = found.link;
  // An open page must drop erased words. The project's own count would tell a visitor of other runs.
  const deletions = await (await database()).run.count({ where: { project, id, erasedAt: { not: null } } });
  return { email: null, admin: false, projects: [{ name: project, level: found.level, deletions }] };
}

/** The caller has checked that the link opens for this visitor. */
export function linkViewerOf(link: Rows.ShareLink, visitor: UserViewer | null): LinkViewer {
  const { id: linkId, projectName: project, runId, noBreakpoints, signedInOnly } = link;
  return { kind: "link", linkId, project, runId, view: viewOfLink(link), noBreakpoints, signedInOnly, visitor };
}

export async function viewerOfLink(token: string, visitor: UserViewer | null): Promise<LinkViewer> {
  const found = await findLink(token);
  if (found.state !== "live") {
    const { cause, remedy } = DEAD_LINKS[found.state];
    throw new Refusal(401, `link_${found.state}`, `${cause}. ${remedy}`);
  }
  const bar = barOf(found.link, visitor);
  if (bar !== null)
    throw new Refusal(visitor ? 403 : 401, `link_${bar}`, `${BARRED[bar].cause}. ${BARRED[bar].remedy}`);
  const { id, lastUsedAt } = found.link;
  if (isStale(lastUsedAt)) {
    // Reading must go on when the disk is full.
    await (await database()).shareLink.updateMany({ where: { id }, data: { lastUsedAt: new Date() } }).catch(() => {});
  }
  return linkViewerOf(found.link, visitor);
}
