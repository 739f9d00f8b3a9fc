import type { Rows, Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import type { Act } from "./audit-log";
import { changeAccess, requireAdmin } from "./change";
import { label } from "./names";
import { findUser } from "./users";
import type { Viewer } from "./viewer";

/** Case does not tell teams apart, as it does not the groups of most identity providers. */
export async function teamsNamed(tx: Tx, names: readonly string[]): Promise<Rows.Team[]> {
  const wanted = new Set(names.map((name) => name.trim().normalize().toLowerCase()));
  return (await tx.team.findMany()).filter(({ name }) => wanted.has(name.toLowerCase()));
}

export async function findTeam(tx: Tx, name: string): Promise<Rows.Team> {
  const [team] = await teamsNamed(tx, [name]);
  if (team !== undefined) return team;
  throw new Refusal(404, "no_such_team", `There is no team ${name}. Check the name, or add the team first.`);
}

export async function addTeam(actor: Viewer, given: string): Promise<void> {
  requireAdmin(actor);
  const name = validate(label, given, "the team's name");
  await changeAccess(actor, { action: "team.add", subject: name }, async (tx) => {
    const [known] = await teamsNamed(tx, [name]);
    if (known) throw new Refusal(409, "team_exists", `The team ${known.name} exists already.`);
    await tx.team.create({ data: { name } });
  });
}

/** Its grants go with it. */
export async function removeTeam(actor: Viewer, name: string): Promise<void> {
  requireAdmin(actor);
  await changeAccess<Rows.Team>(
    actor,
    (team) => ({ action: "team.remove", subject: team.name }),
    async (tx) => tx.team.delete({ where: { id: (await findTeam(tx, name)).id } }),
  );
}

/** Whether that changed anything. */
export async function joinTeam(tx: Tx, teamId: string, userId: string): Promise<boolean> {
  if ((await tx.teamMember.count({ where: { teamId, userId } })) > 0) return false;
  await tx.teamMember.create({ data: { teamId, userId } });
  return true;
}

export async function setMembership(
  actor: Viewer,
  teamName: string,
  address: string,
  isMember: boolean,
): Promise<void> {
  requireAdmin(actor);
  await changeAccess(
    actor,
    (acts: Act[]) => acts,
    async (tx) => {
      const team = await findTeam(tx, teamName);
      const user = await findUser(tx, address);
      const isChanged = isMember
        ? await joinTeam(tx, team.id, user.id)
        : (await tx.teamMember.deleteMany({ where: { teamId: team.id, userId: user.id } })).count > 0;
      return isChanged
        ? [{ action: isMember ? "team.join" : "team.leave", subject: user.email, detail: team.name }]
        : [];
    },
  );
}
