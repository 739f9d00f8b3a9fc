import { Refusal } from "../errors/refusal";

/** The site's own refusal speaks of access and tells no more. Whoever has the database may be told the cause. */
export async function requireRun(project: string, id: string): Promise<void> {
  const db = await (await import("../db/client")).database();
  await (await import("../access/projects")).findProject(db, project);
  if ((await db.run.count({ where: { project, id } })) > 0) return;
  const remedy = "Check the id, and that RUNGLASS_DATA or DATABASE_URL names the site's database.";
  throw new Refusal(404, "not_found", `The project ${project} has no run ${id}. ${remedy}`);
}
