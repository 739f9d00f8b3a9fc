// Pure: the grid, the readers of a run and the command line explain a level in the same words.
import type { Person, Project, Team } from "./directory";
import { standingOf, type HeldGrant, type Standing } from "./standing";

export function grantsHeld(person: Person, teams: readonly Team[], project: string): HeldGrant[] {
  const theirs = teams.filter((team) => person.teams.some(({ name }) => name === team.name));
  return [{ name: null, grants: person.grants }, ...theirs].flatMap(({ name, grants }) =>
    grants
      .filter((grant) => grant.project === project)
      .map(({ level, expires_at }) => ({ team: name, level, expires_at })),
  );
}

export function standingIn(person: Person, teams: readonly Team[], project: Project, now: Date): Standing {
  return standingOf(grantsHeld(person, teams, project.name), project.ceiling, person.state === "disabled", now);
}

export function explain({ level, grant, lowered_by }: Standing): string {
  if (grant === null) return "No grant gives a level here.";
  const given = `${grant.team === null ? "A direct grant" : `The team ${grant.team}`} gives ${grant.level}`;
  if (lowered_by === null) return `${given}.`;
  if (lowered_by === "disabled") return `${given}, but the account is disabled.`;
  return `${given}, but the project's ceiling ${level === null ? "lets nobody read" : `lowers it to ${level}`}.`;
}
