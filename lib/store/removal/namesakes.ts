// A run names its parent by an id alone, which is unique only in one project.
import type { Tx } from "../../db/client";

export interface Namesake {
  project: string;
  id: string;
  /** Null for one that has been deleted, whose children may well have outlived it. */
  key: number | null;
}

/** The runs of every project that have or had one of these ids. */
export async function runsWithIds(db: Tx, ids: string[]): Promise<Namesake[]> {
  const projects = (await db.project.findMany({ select: { name: true } })).map(({ name }) => name);
  const where = { project: { in: projects }, id: { in: ids } };
  const stored = await db.run.findMany({ where, select: { project: true, id: true, key: true } });
  const deleted = (await db.tombstone.findMany({ where })).map((run) => ({ ...run, key: null }));
  return [...new Map([...deleted, ...stored].map((run) => [`${run.project}/${run.id}`, run])).values()];
}
