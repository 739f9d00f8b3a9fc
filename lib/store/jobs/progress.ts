import * as z from "zod";
import { requireAdmin } from "../../access/change";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { UPGRADE_JOB } from "../../db/empty-index";

const MAX_LISTED = 50;

export const jobList = z.object({
  jobs: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      title: z.string(),
      state: z.enum(["queued", "running", "retrying", "done", "failed"]),
      percent: z.int(),
      error: z.string().nullable(),
      created_at: z.iso.datetime(),
    }),
  ),
});

export type JobList = z.infer<typeof jobList>;

/** The jobs that have not ended, and then the latest that have. One that is planned for later is left out. */
export async function listJobs(viewer: Viewer): Promise<JobList> {
  requireAdmin(viewer);
  const db = await database();
  const now = Date.now();
  const begun = [{ dueAt: { lte: now } }, { holder: { not: null } }, { error: { not: null } }];
  const latest = { omit: { input: true, state: true }, orderBy: { createdAt: "desc" }, take: MAX_LISTED } as const;
  const open = await db.job.findMany({ ...latest, where: { endedAt: null, OR: begun } });
  const ended = await db.job.findMany({ ...latest, where: { endedAt: { not: null } }, take: 5 });
  return {
    jobs: [...open, ...ended].map(({ id, kind, title, done, total, holder, dueAt, error, createdAt, endedAt }) => {
      const isHeld = holder !== null && (dueAt ?? 0) > now;
      const ifOpen = error !== null ? "retrying" : isHeld ? "running" : "queued";
      const state = endedAt === null ? ifOpen : error === null ? "done" : "failed";
      const percent = state === "done" ? 100 : Math.min(99, Math.floor((100 * done) / (total || 1)));
      return { id, kind, title, state, percent, error, created_at: new Date(createdAt).toISOString() };
    }),
  };
}

/** The job that is still filling the index after an upgrade, if there is one. */
export async function upgradeJobId(): Promise<string | undefined> {
  const where = { endedAt: null, kind: "reindex", id: { startsWith: UPGRADE_JOB } };
  return (await (await database()).job.findFirst({ where, select: { id: true } }))?.id;
}
