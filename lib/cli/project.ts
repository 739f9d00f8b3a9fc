import { readFile } from "node:fs/promises";
import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { messageOf, Refusal } from "../errors/refusal";
import type { Level } from "../levels/level";
import { LEVEL_CHOICES, levelOfWord, printRows, type LevelWord } from "./access-options";
import { parseDays } from "./option-values";
import { tell } from "./output";
import { applyAudienceOptions, audienceOptions, type AudienceOptions } from "./project-audiences";
import { applyKeepingOptions, keepingOptions, type KeepingOptions } from "./project-keeping";

interface SetOptions extends AudienceOptions, KeepingOptions {
  ceiling?: LevelWord;
  linkCeiling?: LevelWord;
  policy?: string;
  retainDays?: number;
}

async function ceilingOf({ ceiling, policy }: SetOptions): Promise<Level | null | undefined> {
  if (policy === undefined) return ceiling && levelOfWord(ceiling);
  const { liveLevel, parsePolicy } = await import("../levels/policy");
  const bytes = await readFile(policy).catch((error: unknown) => {
    throw new Refusal(400, "policy_unreadable", `Cannot read the policy file: ${messageOf(error)}. Check its path.`);
  });
  return liveLevel(parsePolicy(new TextDecoder().decode(bytes)));
}

export function addProjectCommands(program: Command): void {
  const project = program.command("project").description("manage projects");
  project
    .command("list")
    .description("list the projects")
    .action(async () => {
      const { projects } = await (await import("../access/directory")).readDirectory(OPERATOR);
      const rows = projects.map(({ name, ceiling, link_ceiling }) => [name, ceiling ?? "none", link_ceiling ?? "none"]);
      await printRows(["project", "ceiling", "link_ceiling"], rows);
    });
  project
    .command("add")
    .description("add a project")
    .argument("<project>")
    .action(async (name: string) => {
      await (await import("../access/projects")).addProject(OPERATOR, name);
      tell(`Added the project ${name}.`);
    });
  const set = project
    .command("set")
    .description("change a project's settings")
    .argument("<project>")
    .addOption(
      new Option("--ceiling <level>", "the highest level anyone has in it").choices(LEVEL_CHOICES).conflicts("policy"),
    )
    .option("--policy <file>", "take the ceiling from a provrun telemetry policy")
    .addOption(
      new Option("--link-ceiling <level>", "the highest level of a share link; none allows no links").choices(
        LEVEL_CHOICES,
      ),
    )
    .option("--retain-days <days>", "delete runs after this many days; 0 keeps them", parseDays)
    .action(async (name: string, options: SetOptions, command: Command) => {
      if (Object.keys(options).length === 0)
        command.error("error: give at least one option. See them with: runglass project set --help");
      const ceiling = await ceilingOf(options);
      const linkCeiling = options.linkCeiling && levelOfWord(options.linkCeiling);
      const retainDays = options.retainDays === 0 ? null : options.retainDays;
      await applyAudienceOptions(name, options);
      await applyKeepingOptions(name, options);
      if ([ceiling, linkCeiling, retainDays].some((value) => value !== undefined))
        await (await import("../access/projects")).setProject(OPERATOR, name, { ceiling, linkCeiling, retainDays });
      if (ceiling !== undefined)
        tell(ceiling === null ? `Nobody can read the runs of ${name} now.` : `The ceiling of ${name} is ${ceiling}.`);
      if (linkCeiling !== undefined)
        tell(linkCeiling === null ? `${name} allows no links.` : `Links in ${name} reach ${linkCeiling} at most.`);
      if (retainDays !== undefined)
        tell(`The runs of ${name} are kept ${retainDays === null ? "for ever" : `for ${retainDays} days`}.`);
    });
  for (const option of [...keepingOptions(), ...audienceOptions()]) set.addOption(option);
}
