import * as z from "zod";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import { LEVELS } from "../../levels/level";
import { requireAdmin } from "../change";
import { writeNoted } from "../audit-log";
import { readDirectory } from "../directory";
import { explain, standingIn } from "../explain";
import { linkList, listLinks } from "../links/manage";
import { findProject } from "../projects";
import type { Viewer } from "../viewer";

export const runReaders = linkList.extend({
  people: z.array(
    z.object({ email: z.string(), level: z.enum(LEVELS), why: z.string(), until: z.string().nullable() }),
  ),
  reads: z
    .array(
      z.object({
        actor: z.string(),
        action: z.string(),
        via: z.string(),
        link: z.string().nullable(),
        count: z.number(),
        last_at: z.string(),
      }),
    )
    .describe("Reads and exports at bodies, the latest first."),
});

export type RunReaders = z.infer<typeof runReaders>;

/** Who can read a run, why, and who did. It never looks at the run, so it needs no level and works once the run is deleted. */
export async function readersOf(viewer: Viewer, run: { project: string; id: string }): Promise<RunReaders> {
  requireAdmin(viewer);
  const db = await database();
  const { name, ceiling, linkCeiling } = await findProject(db, run.project);
  const { users, teams } = await readDirectory(viewer);
  const now = new Date();
  const people = users.flatMap((person) => {
    const standing = standingIn(person, teams, { name, ceiling, link_ceiling: linkCeiling }, now);
    const { level, grant } = standing;
    return level === null
      ? []
      : [{ email: person.email, level, why: explain(standing), until: grant?.expires_at ?? null }];
  });

  await writeNoted().catch(() => {});
  const reads = await db.auditEntry.groupBy({
    by: ["actor", "action", "via", "detail"],
    where: { project: name, subject: storable(run.id), action: { in: ["run.read", "run.export"] } },
    _sum: { count: true },
    _max: { lastAt: true },
    orderBy: { _max: { lastAt: "desc" } },
  });
  return {
    people: people.sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level)),
    links: await listLinks(viewer, "all", run),
    reads: reads.map(({ actor, action, via, detail, _sum, _max }) => ({
      actor,
      action,
      via,
      link: detail,
      count: _sum.count ?? 0,
      last_at: (_max.lastAt ?? now).toISOString(),
    })),
  };
}
