import * as z from "zod";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { settings } from "../../site/settings";
import { changeAccess, requireAdmin } from "../change";
import { levelsOfUser } from "../levels";
import { findProject } from "../projects";
import { DAY_MS, endDate, newSecret } from "../secret";
import { linkStandingOf } from "../standing";
import { isAdmin, requireUser, type Viewer } from "../viewer";

const DEFAULT_DAYS = 7;
const MAX_ENDED = 200;

// Strict, since a misspelt limit would otherwise make a wider link than was meant.
export const newLink = z.strictObject({
  level: z.enum(LEVELS),
  expires_at: endDate.nullish().describe("In 7 days, if left out."),
  step: z.string().min(1).max(500).nullish().describe("The step that the page opens on."),
  signed_in_only: z.boolean().default(false),
});

export const createdLink = z.object({ id: z.string(), token: z.string(), url: z.string(), expires_at: z.string() });

const listedLink = z.object({
  id: z.string(),
  project: z.string(),
  run: z.string(),
  level: z.enum(LEVELS),
  level_now: z.enum(LEVELS).nullable().describe("Lowered to the project's limit for links and its creator's level."),
  state: z.enum(["live", "revoked", "expired", "suspended"]),
  signed_in_only: z.boolean(),
  creator: z.string(),
  created_at: z.string(),
  expires_at: z.string(),
  last_used_at: z.string().nullable(),
});

export const linkList = z.object({ links: z.array(listedLink) });

export type CreatedLink = z.infer<typeof createdLink>;
export type ListedLink = z.infer<typeof listedLink>;

export async function linkCeilingOf(project: string): Promise<Level | null> {
  return (await findProject(await database(), project)).linkCeiling;
}

/** The caller has checked that the viewer reads this run at the link's level. */
export async function addLink(
  viewer: Viewer,
  run: { project: string; id: string },
  terms: z.infer<typeof newLink>,
): Promise<CreatedLink> {
  const { userId: creatorId } = requireUser(viewer);
  const { level, signed_in_only: signedInOnly } = terms;
  const ceiling = await linkCeilingOf(run.project);
  if (ceiling === null)
    throw new Refusal(403, "links_off", "This project allows no share links. An admin can allow them in its settings.");
  if (!reaches(ceiling, level))
    throw new Refusal(
      403,
      "link_level_too_high",
      `Links in this project reach ${ceiling} at most. Share at ${ceiling}, or ask an admin to raise the limit.`,
    );

  const { secret: token, hash } = newSecret("rgl");
  const expiresAt = terms.expires_at ?? new Date(Date.now() + DEFAULT_DAYS * DAY_MS);
  const until = expiresAt.toISOString();
  const step = terms.step ? storable(terms.step) : null;
  const { id } = await changeAccess<{ id: string }>(
    viewer,
    (link) => ({
      action: "link.create",
      project: run.project,
      subject: run.id,
      detail: `${level} until ${until}${signedInOnly ? ", signed-in people only" : ""} (${link.id})`,
    }),
    (tx) =>
      tx.shareLink.create({
        data: { hash, projectName: run.project, runId: run.id, level, step, signedInOnly, creatorId, expiresAt },
      }),
  );
  return { id, token, url: `${settings().url}/s/${token}`, expires_at: until };
}

/** The viewer's own links, or for an admin everyone's. Those that can still open come first, and then the newest. */
export async function listLinks(
  viewer: Viewer,
  whose: "own" | "all",
  run?: { project: string; id: string },
): Promise<ListedLink[]> {
  if (whose === "all") requireAdmin(viewer);
  const db = await database();
  const where = {
    ...(whose === "own" && { creatorId: requireUser(viewer).userId }),
    ...(run && { projectName: storable(run.project), runId: storable(run.id) }),
  };
  const now = new Date();
  const open = { revokedAt: null, expiresAt: { gt: now } };
  const query = {
    include: { project: true, creator: { select: { email: true } } },
    orderBy: { createdAt: "desc" },
  } as const;
  // Only ended links are ever left out: one that is not listed could not be revoked.
  const links = [
    ...(await db.shareLink.findMany({ ...query, where: { ...where, ...open } })),
    ...(await db.shareLink.findMany({ ...query, where: { ...where, NOT: open }, take: MAX_ENDED })),
  ];

  const levels = new Map<string, Map<string, Level>>();
  for (const id of new Set(links.map(({ creatorId }) => creatorId))) levels.set(id, await levelsOfUser(id));
  return links.map((link) => {
    const { state, level } = linkStandingOf(link, levels.get(link.creatorId)?.get(link.projectName) ?? null, now);
    return {
      id: link.id,
      project: link.projectName,
      run: link.runId,
      level: link.level,
      level_now: level,
      state,
      signed_in_only: link.signedInOnly,
      creator: link.creator.email,
      created_at: link.createdAt.toISOString(),
      expires_at: link.expiresAt.toISOString(),
      last_used_at: link.lastUsedAt?.toISOString() ?? null,
    };
  });
}

export async function revokeLink(viewer: Viewer, id: string): Promise<void> {
  const link = await (
    await database()
  ).shareLink.findUnique({
    where: { id: storable(id), ...(!isAdmin(viewer) && { creatorId: requireUser(viewer).userId }) },
  });
  if (link === null)
    throw new Refusal(404, "not_found", "There is no such link, or it is someone else's. Check its id.");
  if (link.revokedAt !== null) return;
  await changeAccess(
    viewer,
    { action: "link.revoke", project: link.projectName, subject: link.runId, detail: id },
    (tx) => tx.shareLink.updateMany({ where: { id }, data: { revokedAt: new Date() } }),
  );
}
