import { database } from "../db/client";
import { storable } from "../db/sql";
import { Refusal } from "../errors/refusal";
import { reaches, type Level } from "../levels/level";
import { approvalsOf, raisedLevel } from "./approved-requests";
import { linkStandingOf, standingOf, type HeldGrant } from "./standing";
import type { LinkViewer, Viewer } from "./viewer";

/** Empty for a user who is disabled. */
export async function levelsOfUser(userId: string): Promise<Map<string, Level>> {
  // Raw, since every read comes through here.
  const rows = await (
    await database()
  ).$queryRaw<{ name: string; ceiling: Level | null; level: Level; expiresAt: Date | null }[]>`
    SELECT "name", "ceiling", "level", "expiresAt" FROM "Grant" JOIN "Project" ON "name" = "projectName"
    WHERE ("userId" = ${userId} OR "teamId" IN (SELECT "teamId" FROM "TeamMember" WHERE "userId" = ${userId}))
      AND EXISTS (SELECT 1 FROM "User" WHERE "id" = ${userId} AND "disabledAt" IS NULL)
    ORDER BY "name"`;
  const now = new Date();
  const held = new Map<string, HeldGrant[]>();
  const levels = new Map<string, Level>();
  for (const { name, ceiling, level, expiresAt } of rows) {
    const grants = [...(held.get(name) ?? []), { team: null, level, expires_at: expiresAt?.toISOString() ?? null }];
    held.set(name, grants);
    const standing = standingOf(grants, ceiling, false, now);
    if (standing.level !== null) levels.set(name, standing.level);
  }
  return levels;
}

/** The viewer's level in each project that exists for them: their highest grant, lowered to the ceiling. */
export async function levelsOf(viewer: Viewer): Promise<Map<string, Level>> {
  if (viewer.kind === "user") return levelsOfUser(viewer.userId);
  if (viewer.kind === "link") return new Map();
  return new Map((await (await database()).project.findMany()).map(({ name }) => [name, "bodies"]));
}

interface NamedRun {
  project: string;
  id: string;
}

/** The level that a link stands at, whatever its view. */
export async function levelOfLink(viewer: LinkViewer, run: NamedRun): Promise<Level | null> {
  if (run.project !== viewer.project || run.id !== viewer.runId) return null;
  const link = await (
    await database()
  ).shareLink.findUnique({ where: { id: viewer.linkId }, include: { project: true } });
  if (link === null) return null;
  return linkStandingOf(link, (await levelsOfUser(link.creatorId)).get(run.project) ?? null, new Date()).level;
}

/** A person's level on any stored run: that of its project, or more by an approved request. A link has none here. */
export async function levelsOnRuns(
  viewer: Viewer,
): Promise<(run: NamedRun & { thread: string | null }) => Level | null> {
  const levels = await levelsOf(viewer);
  const approvals = viewer.kind === "user" ? await approvalsOf(viewer.userId) : [];
  return (run) => raisedLevel(levels.get(run.project) ?? null, approvals, run);
}

/** Null if the run does not exist for this viewer. It says nothing of whether the run exists at all. */
export async function levelOnRun(viewer: Viewer, run: NamedRun): Promise<Level | null> {
  if (viewer.kind === "link") return viewer.view === "run" ? levelOfLink(viewer, run) : null;
  const own = (await levelsOf(viewer)).get(run.project) ?? null;
  if (own === null || own === "bodies" || viewer.kind !== "user") return own;
  const approvals = await approvalsOf(viewer.userId);
  const name = { project: run.project, id: storable(run.id) };
  const stored = approvals.some(({ thread }) => thread !== null)
    ? await (await database()).run.findUnique({ where: { project_id: name }, select: { thread: true } })
    : null;
  return raisedLevel(own, approvals, { ...name, thread: stored?.thread ?? null });
}

/** The level to show: the one asked for, which may not be above the viewer's own, or else their own. */
export function levelToShow(own: Level, asked: Level | undefined): Level {
  if (asked === undefined || reaches(own, asked)) return asked ?? own;
  throw new Refusal(
    403,
    "level_too_high",
    `This needs the level ${asked}, and yours here is ${own}. Ask an admin to raise it.`,
  );
}
