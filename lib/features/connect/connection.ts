import * as z from "zod";
import { levelsOf } from "../../access/levels";
import { noteListing } from "../../access/note-reads";
import { projectName } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { viewOf } from "../../reader/view";
import { runView } from "../../reader/run-view";
import { DAY_MS } from "../../site/durations";
import { firstRunOf } from "./first-run";
import { NO_PROJECT } from "./refusals";

const RECENT_MS = 7 * DAY_MS;
const MAX_LISTED = 50;

export const connection = z.object({
  can_read: z.boolean().describe("False for an admin who has no level in the project."),
  latest: runView.nullable().describe("The run that was stored last, samples aside. With key, the first that it sent."),
  refusals: z.array(
    z.object({
      source: z.string(),
      code: z.string(),
      message: z.string(),
      count: z.number(),
      last_at: z.string(),
      keyless: z.boolean().describe("It had no valid key, so it may have been meant for another project. Admins only."),
    }),
  ),
  agents: z.array(z.object({ id: z.string(), name: z.string(), platform: z.string().nullable(), since: z.string() })),
});

export type ConnectionView = z.infer<typeof connection>;

/** What has reached a project lately, for its members and for admins. */
export async function connectionOf(viewer: Viewer, project: string, keyId?: string): Promise<ConnectionView> {
  const db = await database();
  const level = (await levelsOf(viewer)).get(project);
  const isAdmin = viewer.kind === "user" && viewer.admin;
  const isManaged =
    isAdmin && projectName.safeParse(project).success && (await db.project.count({ where: { name: project } })) > 0;
  if (level === undefined && !isManaged) {
    throw new Refusal(404, "not_found", "There is no such project, or you have no access to it. Check the name.");
  }

  const id = level && keyId !== undefined ? await firstRunOf(project, keyId) : undefined;
  const where = { project, id: id ?? undefined, hidden: false, sample: false };
  const latest = level && id !== null && (await db.run.findFirst({ where, orderBy: { key: "desc" } }));
  if (level && latest) noteListing(viewer, "run.list", [{ project, id: latest.id, level }]);
  const refusals = await db.refusedRequest.findMany({
    where: {
      project: { in: isAdmin ? [project, NO_PROJECT] : [project] },
      lastAt: { gt: new Date(Date.now() - RECENT_MS) },
    },
    orderBy: { lastAt: "desc" },
    take: MAX_LISTED,
  });
  // A client chooses its name and platform freely, so they are not cut to any level, and only admins see them.
  const agents = isAdmin
    ? await db.agent.findMany({
        where: { token: { projectName: project } },
        orderBy: { createdAt: "desc" },
        take: MAX_LISTED,
      })
    : [];
  return {
    can_read: level !== undefined,
    latest: level && latest ? viewOf(latest, level) : null,
    refusals: refusals.map(({ project: of, lastAt, ...row }) => ({
      ...row,
      last_at: lastAt.toISOString(),
      keyless: of === NO_PROJECT,
    })),
    agents: agents.map(({ id, name, platform, createdAt }) => ({ id, name, platform, since: createdAt.toISOString() })),
  };
}
