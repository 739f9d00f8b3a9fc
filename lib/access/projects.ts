import * as z from "zod";
import type { Rows, Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import { changeAccess, requireAdmin } from "./change";
import type { Viewer } from "./viewer";

export const DEFAULT_PROJECT = "default";

export const projectName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "must be 1 to 64 letters, digits, dots, underscores and hyphens, with a letter or digit first",
  );

export type ProjectSettings = Partial<Pick<Rows.Project, "ceiling" | "linkCeiling" | "retainDays">>;

export async function findProject(tx: Tx, name: string): Promise<Rows.Project> {
  const project = projectName.safeParse(name).success ? await tx.project.findUnique({ where: { name } }) : null;
  if (project !== null) return project;
  throw new Refusal(
    404,
    "no_such_project",
    `There is no project ${name}. Check the name, or make it with: runglass project add ${name}`,
  );
}

export async function addProject(actor: Viewer, given: string): Promise<void> {
  requireAdmin(actor);
  const name = validate(projectName, given, "the project's name");
  const detail = actor.kind === "user" ? "with bodies for its creator" : undefined;
  await changeAccess(actor, { action: "project.add", project: name, detail }, async (tx) => {
    if (await tx.project.findUnique({ where: { name } }))
      throw new Refusal(409, "project_exists", `The project ${name} exists already.`);
    await tx.project.create({ data: { name } });
    if (actor.kind === "user")
      await tx.grant.create({ data: { projectName: name, userId: actor.userId, level: "bodies" } });
  });
}

export async function setProject(actor: Viewer, name: string, data: ProjectSettings): Promise<void> {
  requireAdmin(actor);
  const changes = Object.entries(data).flatMap(([setting, value]) =>
    value === undefined ? [] : [`${setting.replace(/[A-Z]/g, " $&").toLowerCase()}: ${value ?? "none"}`],
  );
  await changeAccess(actor, { action: "project.set", project: name, detail: changes.join(", ") }, async (tx) => {
    await findProject(tx, name);
    await tx.project.update({ where: { name }, data });
  });
}
