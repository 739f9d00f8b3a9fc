// What the audit log holds about one run. It outlives the run, its links and the people.
import * as z from "zod";
import { database } from "../../db/client";
import { isLevel, LEVELS } from "../../levels/level";
import { READ_LEVELS, type ReadAction } from "../note-reads";

export const madeLink = z.object({
  id: z.string(),
  level: z.enum(LEVELS),
  creator: z.string(),
  created_at: z.string(),
});

export const runRead = z.object({
  actor: z.string(),
  action: z.string(),
  level: z.enum(LEVELS),
  listed: z.boolean().describe("It was one of the runs in a list, a search or a download of the list."),
  via: z.string(),
  link: z.string().nullable(),
  count: z.number(),
  last_at: z.string(),
});

export type RunRead = z.infer<typeof runRead>;

export async function linksMade(project: string, id: string): Promise<z.infer<typeof madeLink>[]> {
  const entries = await (
    await database()
  ).auditEntry.findMany({ where: { project, subject: id, action: "link.create" }, orderBy: { id: "desc" } });
  return entries.flatMap(({ actor, at, detail }) => {
    const [, level, id] = /^(\w+) .*\(([\w-]+)\)$/.exec(detail ?? "") ?? [];
    return isLevel(level) && id ? [{ id, level, creator: actor, created_at: at.toISOString() }] : [];
  });
}

/** The latest first. */
export async function readsOf(project: string, id: string): Promise<RunRead[]> {
  const db = await database();
  const opened = await db.auditEntry.findMany({
    where: { project, subject: id, action: { in: Object.keys(READ_LEVELS) } },
  });
  const shown = await db.auditedRun.findMany({ where: { runId: id, entry: { project } }, include: { entry: true } });
  const entries = [
    ...opened.map((entry) => ({ ...entry, listed: false })),
    ...shown.map(({ entry, count, lastAt }) => ({ ...entry, count, lastAt: new Date(lastAt), listed: true })),
  ].sort((a, b) => b.lastAt.getTime() - a.lastAt.getTime());

  const reads = new Map<string, RunRead>();
  for (const { actor, action, listed, via, detail: link, count, lastAt } of entries) {
    const key = JSON.stringify([actor, action, listed, via, link]);
    const level = READ_LEVELS[action as ReadAction];
    const read = reads.get(key) ?? { actor, action, level, listed, via, link, count: 0, last_at: lastAt.toISOString() };
    reads.set(key, { ...read, count: read.count + count });
  }
  return [...reads.values()];
}
