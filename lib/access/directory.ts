import * as z from "zod";
import { database, type Rows } from "../db/client";
import { LEVELS } from "../levels/level";
import { requireAdmin } from "./change";
import { unexpired } from "./secret";
import { signInSettings } from "./sign-in/settings";
import type { Viewer } from "./viewer";

const level = z.enum(LEVELS);
const grants = z.array(z.object({ project: z.string(), level, expires_at: z.string().nullable() }));

export const directory = z.object({
  users: z.array(
    z.object({
      email: z.string(),
      admin: z.boolean(),
      state: z.enum(["active", "invited", "disabled"]),
      invitation_ended: z.boolean().describe("Invited, but with no link left that works, and no single sign-on."),
      signed_in_at: z.string().nullable(),
      bound: z.boolean().describe("Tied to one account at the identity provider."),
      teams: z.array(z.object({ name: z.string(), synced: z.boolean().describe("Set by the groups claim.") })),
      grants,
    }),
  ),
  teams: z.array(z.object({ name: z.string(), grants })),
  projects: z.array(z.object({ name: z.string(), ceiling: level.nullable(), link_ceiling: level.nullable() })),
});

export type Directory = z.infer<typeof directory>;
export type Person = Directory["users"][number];
export type Team = Directory["teams"][number];
export type Project = Directory["projects"][number];

function stateOf({ disabledAt, passwordHash, signedInAt }: Rows.User): Person["state"] {
  if (disabledAt !== null) return "disabled";
  return passwordHash === null && signedInAt === null ? "invited" : "active";
}

/** Everyone and everything that decides a level, and nothing of any run. */
export async function readDirectory(viewer: Viewer): Promise<Directory> {
  requireAdmin(viewer);
  const db = await database();
  const [users, teams, members, projects, allGrants, links] = await Promise.all([
    db.user.findMany({ orderBy: { email: "asc" } }),
    db.team.findMany(),
    db.teamMember.findMany(),
    db.project.findMany({ orderBy: { name: "asc" } }),
    db.grant.findMany({ orderBy: { projectName: "asc" } }),
    db.token.findMany({ where: { kind: "password", ...unexpired() }, select: { userId: true } }),
  ]);
  const withLink = new Set(links.map(({ userId }) => userId));
  teams.sort((a, b) => a.name.localeCompare(b.name, "en"));

  const grantsOf = (id: string): Team["grants"] =>
    allGrants
      .filter(({ userId, teamId }) => (userId ?? teamId) === id)
      .map(({ projectName, level, expiresAt }) => ({
        project: projectName,
        level,
        expires_at: expiresAt?.toISOString() ?? null,
      }));
  const teamsOf = (id: string): Person["teams"] => {
    const own = members.filter(({ userId }) => userId === id);
    return teams.flatMap((team) =>
      own.filter(({ teamId }) => teamId === team.id).map(({ synced }) => ({ name: team.name, synced })),
    );
  };
  return {
    users: users.map((user) => ({
      email: user.email,
      admin: user.admin,
      state: stateOf(user),
      invitation_ended: stateOf(user) === "invited" && signInSettings().provider === null && !withLink.has(user.id),
      signed_in_at: user.signedInAt?.toISOString() ?? null,
      bound: user.subject !== null,
      teams: teamsOf(user.id),
      grants: grantsOf(user.id),
    })),
    teams: teams.map(({ id, name }) => ({ name, grants: grantsOf(id) })),
    projects: projects.map(({ name, ceiling, linkCeiling }) => ({ name, ceiling, link_ceiling: linkCeiling })),
  };
}
