import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { levelArgument, levelOfWord, untilOption, type LevelWord } from "./access-options";
import { tell } from "./output";

/** A team or a ceiling can make the level in force another than the one just granted. */
async function tellStanding(address: string, projectName: string): Promise<void> {
  const { explain, standingIn } = await import("../access/explain");
  const { users, teams, projects } = await (await import("../access/directory")).readDirectory(OPERATOR);
  const person = users.find(({ email }) => email === address.trim().toLowerCase());
  const project = projects.find(({ name }) => name === projectName);
  if (person === undefined || project === undefined) return;
  const standing = standingIn(person, teams, project, new Date());
  tell(`${person.email} has ${standing.level ?? "no level"} in ${project.name}. ${explain(standing)}`);
}

export function addGrant(program: Command): void {
  program
    .command("grant")
    .description("set a user's level in a project")
    .argument("<email>")
    .argument("<project>")
    .addArgument(levelArgument())
    .addOption(untilOption())
    .action(async (user: string, project: string, level: LevelWord, { until }: { until?: Date }) => {
      const { setGrant } = await import("../access/grants");
      await setGrant(OPERATOR, { user, project, level: levelOfWord(level), expires_at: until });
      await tellStanding(user, project);
    });
}
