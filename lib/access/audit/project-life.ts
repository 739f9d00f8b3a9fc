// The audit log knows a project by its name, which a later project may take.
import { database } from "../../db/client";

/** Between two deletions of that name. An open end is infinite. */
export interface ProjectLife {
  after: number;
  until: number;
}

/** The life of the project that had this name at a time. With no time, the lives of all that have had it. */
export async function lifeOf(project: string, at: number | null): Promise<ProjectLife> {
  if (at === null) return { after: -Infinity, until: Infinity };
  const deletions = await (await database()).auditEntry.findMany({ where: { project, action: "project.delete" } });
  const times = deletions.map((entry) => entry.at.getTime());
  return {
    after: Math.max(...times.filter((time) => time < at)),
    until: Math.min(...times.filter((time) => time >= at)),
  };
}
