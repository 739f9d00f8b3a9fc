import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { levelArgument, levelOfWord, printRows, untilOption, type LevelWord } from "./access-options";
import { tell } from "./output";

async function list(): Promise<void> {
  const { users, teams } = await (await import("../access/directory")).readDirectory(OPERATOR);
  const rows = teams.map(({ name, grants }) => [
    name,
    grants.map(({ project, level }) => `${project}:${level}`).join(),
    users.flatMap((user) => (user.teams.some((team) => team.name === name) ? [user.email] : [])).join(),
  ]);
  await printRows(["team", "grants", "members"], rows);
}

export function addTeamCommands(program: Command): void {
  const team = program.command("team").description("manage teams, whose grants their members share");
  team.command("list").description("list the teams").action(list);
  team
    .command("add <team>")
    .description("add a team")
    .action(async (name: string) => {
      await (await import("../access/teams")).addTeam(OPERATOR, name);
      tell(`Added the team ${name}.`);
    });
  team
    .command("remove <team>")
    .description("remove a team and its grants")
    .action(async (name: string) => {
      await (await import("../access/teams")).removeTeam(OPERATOR, name);
      tell(`Removed the team ${name}.`);
    });
  for (const [verb, isMember] of [
    ["join", true],
    ["leave", false],
  ] as const) {
    team
      .command(`${verb} <team> <email>`)
      .description(isMember ? "put a user in a team" : "take a user out of a team")
      .action(async (name: string, email: string) => {
        await (await import("../access/teams")).setMembership(OPERATOR, name, email, isMember);
        tell(`${email} is ${isMember ? "in" : "not in"} ${name}.`);
      });
  }
  team
    .command("grant <team> <project>")
    .description("set a team's level in a project")
    .addArgument(levelArgument())
    .addOption(untilOption())
    .action(async (name: string, project: string, level: LevelWord, { until }: { until?: Date }) => {
      const { setGrant } = await import("../access/grants");
      await setGrant(OPERATOR, { team: name, project, level: levelOfWord(level), expires_at: until });
      tell(`The team ${name} is granted ${level === "none" ? "nothing" : level} in ${project}.`);
    });
}
