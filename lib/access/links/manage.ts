import * as z from "zod";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { DAY_MS } from "../../site/durations";
import { settings } from "../../site/settings";
import { changeAccess, requireAdmin } from "../change";
import { levelsOfUser } from "../levels";
import { findProject } from "../projects";
import { endDate, newSecret } from "../secret";
import { linkStandingOf } from "../standing";
import { email } from "../users";
import { isAdmin, requireUser, type Viewer } from "../viewer";
import { peopleOf, type LinkView } from "../link-terms";

const DEFAULT_DAYS = 7;
const MAX_ENDED = 200;
const MAX_MINUTES = 366 * 24 * 60;

const VIEW_WORDS = { run: "", conversation: "its conversation only", thread: "its thread's conversation only" };

// Strict, since a misspelt limit would otherwise make a wider link than was meant.
export const newLink = z
  .strictObject({
    level: z.enum(LEVELS).optional().describe("Needed for a run's link. A conversation needs bodies."),
    view: z.enum(["run", "conversation"]).default("run").describe("A conversation is only what was said and answered."),
    thread: z.boolean().default(false).describe("With a conversation: the same end user's runs in the thread too."),
    no_breakpoints: z
      .boolean()
      .default(false)
      .describe(
        "With a conversation: its graph has no static breakpoints, so show replies that could be drafts at one.",
      ),
    expires_at: endDate.nullish().describe("In 7 days, if this and minutes are left out."),
    minutes: z.int().min(1).max(MAX_MINUTES).optional().describe("How long it lasts."),
    step: z.string().min(1).max(500).nullish().describe("The step that the page opens on."),
    signed_in_only: z.boolean().default(false),
    people: z.array(email).min(1).max(50).nullish().describe("It opens only for these people, once signed in."),
    label: z.string().trim().max(100).nullish().describe("What it is for. Only its creator and admins see this."),
  })
  .superRefine(({ level, view, thread, no_breakpoints, expires_at, minutes }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (view === "run" && level === undefined) refuse("level", `must be one of ${LEVELS.join(", ")}`);
    if (view === "run" && thread) refuse("thread", 'needs "view": "conversation"');
    if (view === "run" && no_breakpoints) refuse("no_breakpoints", 'needs "view": "conversation"');
    if (view === "conversation" && (level ?? "bodies") !== "bodies")
      refuse("level", "must be bodies or left out, since a conversation is the run's words");
    if (expires_at && minutes) refuse("minutes", "cannot go with expires_at");
  })
  .transform((terms) => ({ ...terms, level: terms.level ?? "bodies" }));

export const createdLink = z.object({
  id: z.string(),
  token: z.string(),
  url: z.string(),
  embed_url: z.string().describe("For a frame in a page of an origin that the project lists."),
  expires_at: z.string(),
  begun: z.boolean().describe("False if the project has no run with this id yet. The link then waits for it."),
});

const listedLink = z.object({
  id: z.string(),
  project: z.string(),
  run: z.string(),
  level: z.enum(LEVELS),
  level_now: z.enum(LEVELS).nullable().describe("Lowered to the project's limit for links and its creator's level."),
  state: z.enum(["live", "revoked", "expired", "suspended"]),
  view: z.enum(["run", "conversation"]),
  thread: z.boolean(),
  no_breakpoints: z.boolean(),
  label: z.string().nullable(),
  signed_in_only: z.boolean(),
  people: z.array(z.string()).nullable(),
  creator: z.string(),
  created_at: z.string(),
  expires_at: z.string(),
  last_used_at: z.string().nullable(),
});

export const linkList = z.object({ links: z.array(listedLink) });

export type LinkTerms = z.infer<typeof newLink>;
export type CreatedLink = z.infer<typeof createdLink>;
export type ListedLink = z.infer<typeof listedLink>;

async function linkCeilingOf(project: string): Promise<Level | null> {
  return (await findProject(await database(), project)).linkCeiling;
}

/** The caller has checked that the viewer reads this run at the link's level. */
export async function addLink(
  viewer: Viewer,
  run: { project: string; id: string },
  terms: LinkTerms,
): Promise<CreatedLink> {
  const { userId: creatorId } = requireUser(viewer);
  const { level, no_breakpoints: noBreakpoints } = terms;
  const view: LinkView = terms.thread ? "thread" : terms.view;
  const people = terms.people ? [...new Set(terms.people)] : null;
  const signedInOnly = terms.signed_in_only || people !== null;
  const ceiling = await linkCeilingOf(run.project);
  if (ceiling === null)
    throw new Refusal(403, "links_off", "This project allows no share links. An admin can allow them in its settings.");
  if (!reaches(ceiling, level))
    throw new Refusal(
      403,
      "link_level_too_high",
      `Links in this project reach ${ceiling} at most. Share the run at ${ceiling}, or ask an admin to raise the limit.`,
    );

  const { secret: token, hash } = newSecret("rgl");
  const lastsMs = terms.minutes === undefined ? DEFAULT_DAYS * DAY_MS : terms.minutes * 60_000;
  const expiresAt = terms.expires_at ?? new Date(Date.now() + lastsMs);
  const until = expiresAt.toISOString();
  const step = terms.step ? storable(terms.step) : null;
  const label = terms.label ? storable(terms.label) : null;
  const limits = [
    VIEW_WORDS[view],
    noBreakpoints && "confirmed to have no breakpoints",
    people ? `for ${people.join(" ")}` : signedInOnly && "signed-in people only",
  ];
  const { id } = await changeAccess<{ id: string }>(
    viewer,
    (link) => ({
      action: "link.create",
      project: run.project,
      subject: run.id,
      detail: `${[`${level} until ${until}`, ...limits].filter(Boolean).join(", ")} (${link.id})`,
    }),
    (tx) =>
      tx.shareLink.create({
        data: {
          hash,
          projectName: run.project,
          runId: run.id,
          level,
          step,
          signedInOnly,
          creatorId,
          expiresAt,
          view,
          noBreakpoints,
          label,
          people: people && JSON.stringify(people),
        },
      }),
  );
  const url = `${settings().url}/s/${token}`;
  const runs = await (await database()).run.count({ where: { project: run.project, id: run.id, hidden: false } });
  return { id, token, url, embed_url: `${url}?embed=1`, expires_at: until, begun: runs > 0 };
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
      view: link.view === "run" ? "run" : "conversation",
      thread: link.view === "thread",
      no_breakpoints: link.noBreakpoints,
      label: link.label,
      signed_in_only: link.signedInOnly,
      people: peopleOf(link),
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
