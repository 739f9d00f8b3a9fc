import * as z from "zod";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { LEVELS, reaches } from "../../levels/level";
import { writeNoted } from "../audit-log";
import { requireAdmin } from "../change";
import { readDirectory } from "../directory";
import { explain, standingIn } from "../explain";
import { linkList, listLinks } from "../links/manage";
import type { Viewer } from "../viewer";
import { changesFor, heldApprovalsOf, threadLinksOf, type HeldApproval, type PlacedRun } from "./beyond-grants";
import { periodsOf, PROJECT_CHANGES, REQUEST_CHANGES, SITE_CHANGES } from "./history";
import { lifeOf, type ProjectLife } from "./project-life";
import { linksMade, madeLink, readsOf, runRead } from "./run-record";

const person = z.object({ email: z.string(), level: z.enum(LEVELS) });

export const runReaders = linkList.extend({
  deleted: z.boolean(),
  people: z.array(person.extend({ why: z.string(), until: z.string().nullable() })),
  earlier: z
    .array(person.extend({ from: z.string(), until: z.string() }))
    .describe("Levels that someone held after the run began, above the one that they hold now. The latest first."),
  thread_links: linkList.shape.links.describe("Links to its thread's conversation that were made on another run."),
  removed_links: z.array(madeLink).describe("Links that are gone, with their run or their creator's account."),
  reads: z.array(runRead).describe("Who opened it at any level, or was shown its words in a list. The latest first."),
});

export type RunReaders = z.infer<typeof runReaders>;

export async function peopleIn(viewer: Viewer, name: string): Promise<RunReaders["people"]> {
  const { users, teams, projects } = await readDirectory(viewer);
  const project = projects.find((known) => known.name === name);
  if (project === undefined) return [];
  const now = new Date();
  return users
    .flatMap((user) => {
      const standing = standingIn(user, teams, project, now);
      const { level, grant } = standing;
      return level ? [{ email: user.email, level, why: explain(standing), until: grant?.expires_at ?? null }] : [];
    })
    .sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level));
}

/** An approval only raises someone who has a level in the project. */
function raised(people: RunReaders["people"], approvals: readonly HeldApproval[]): RunReaders["people"] {
  return people
    .map((person) =>
      approvals.reduce(
        (now, { email, level, approver, until }) =>
          email !== now.email || reaches(now.level, level)
            ? now
            : { email, level, why: `${approver} approved their request.`, until: until.toISOString() },
        person,
      ),
    )
    .sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level));
}

async function earlierIn(
  run: PlacedRun,
  since: number,
  life: ProjectLife,
  people: RunReaders["people"],
): Promise<RunReaders["earlier"]> {
  const changes = await (
    await database()
  ).auditEntry.findMany({
    where: {
      OR: [
        { project: run.project, action: { in: [...PROJECT_CHANGES, ...REQUEST_CHANGES] } },
        { action: { in: SITE_CHANGES } },
      ],
    },
    orderBy: { id: "asc" },
  });
  const levels = new Map(people.map(({ email, level }) => [email, level]));
  return periodsOf(await changesFor(run, changes), new Date())
    .filter(({ from }) => from.getTime() > life.after && from.getTime() <= life.until)
    .flatMap(({ email, level, from, until }) =>
      until !== null && until.getTime() >= since && !reaches(levels.get(email) ?? null, level)
        ? [{ email, level, from: from.toISOString(), until: until.toISOString() }]
        : [],
    )
    .sort((a, b) => b.until.localeCompare(a.until));
}

/** Who can read a run, who could, and who did. It shows nothing of the run, so it needs no level and outlives the run. */
export async function readersOf(viewer: Viewer, run: { project: string; id: string }): Promise<RunReaders> {
  requireAdmin(viewer);
  const [project, id] = [storable(run.project), storable(run.id)];
  const db = await database();
  await writeNoted().catch(() => {});
  const stored = await db.run.findFirst({
    where: { project, id, hidden: false },
    select: { listedAt: true, heardAt: true, thread: true },
  });
  const [reads, made] = [await readsOf(project, id), await linksMade(project, id)];
  if (!stored && reads.length + made.length + (await db.tombstone.count({ where: { project, id } })) === 0)
    throw new Refusal(404, "not_found", "This project has no run with that id, and never had one. Check the id.");

  const placed = { project, id, thread: stored?.thread ?? null };
  // Only its reads and links tell when a deleted run was there.
  const seen = reads[0]?.last_at ?? made[0]?.created_at;
  const life = await lifeOf(project, stored ? Infinity : seen ? Date.parse(seen) : null);
  const people = life.until < Infinity ? [] : raised(await peopleIn(viewer, project), await heldApprovalsOf(placed));
  const links = await listLinks(viewer, "all", run);
  const kept = await db.shareLink.findMany({ where: { projectName: project, runId: id }, select: { id: true } });
  // A client's clock may be ahead of ours.
  const began = stored ? Math.min(Date.parse(stored.listedAt), stored.heardAt) : 0;
  return {
    deleted: stored === null,
    people,
    earlier: await earlierIn(placed, began, life, people),
    links,
    thread_links: await threadLinksOf(viewer, placed),
    removed_links: made.filter(
      (link) => Date.parse(link.created_at) > life.after && !kept.some(({ id }) => id === link.id),
    ),
    reads,
  };
}
