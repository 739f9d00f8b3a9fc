import * as z from "zod";
import { LEVELS } from "../levels/level";
import { changeAccess, requireAdmin } from "./change";
import { findProject } from "./projects";
import { endDate } from "./secret";
import { findTeam } from "./teams";
import { findUser } from "./users";
import type { Viewer } from "./viewer";

export const grantTerms = z
  .strictObject({
    project: z.string(),
    user: z.string().optional().describe("An email address."),
    team: z.string().optional(),
    level: z.enum(LEVELS).nullable().describe("Null takes the grant away."),
    expires_at: endDate.nullish(),
  })
  .refine(({ user, team }) => (user === undefined) !== (team === undefined), "must name either a user or a team");

/** Replaces the grant that a user or a team has in a project. */
export async function setGrant(actor: Viewer, terms: z.infer<typeof grantTerms>): Promise<void> {
  requireAdmin(actor);
  const { project, level, expires_at: expiresAt } = terms;
  const detail = level && expiresAt ? `${level} until ${expiresAt.toISOString()}` : (level ?? "none");
  await changeAccess<string>(
    actor,
    (subject) => ({ action: "grant.set", project, subject, detail }),
    async (tx) => {
      const found = terms.user === undefined ? await findTeam(tx, terms.team ?? "") : await findUser(tx, terms.user);
      const holder = "email" in found ? { userId: found.id } : { teamId: found.id };
      const { name: projectName } = await findProject(tx, project);
      await tx.grant.deleteMany({ where: { ...holder, projectName } });
      if (level !== null) await tx.grant.create({ data: { ...holder, projectName, level, expiresAt } });
      return "email" in found ? found.email : `team ${found.name}`;
    },
  );
}
