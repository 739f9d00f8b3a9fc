import path from "node:path";
import type { Command } from "commander";
import type { SecretKind } from "../site/secrets";
import { settings } from "../site/settings";
import { print, tell } from "./output";

function tellMissing(lost: readonly SecretKind[]): void {
  for (const { name, variable } of lost)
    tell(`The backup lacks the site's ${name}. Set ${variable} to it, or if it is lost, run "runglass rotate".`);
}

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("copy a SQLite site with its secrets into a new folder, even while it runs")
    .argument("<dir>")
    .action(async (given: string) => {
      const folder = path.resolve(given);
      const lost = await (await import("../db/backup")).backUp(folder);
      await print(`${folder}\n`);
      tell(
        `The backup holds every run${lost.length === 0 ? " and the site's secrets" : ""}, so keep it as safe as the site.`,
      );
      tellMissing(lost);
      if (settings().bucket !== null) tell("It does not hold the bucket's objects. Back the bucket up too.");
    });
  program
    .command("restore")
    .description("check a backup and make it the site in RUNGLASS_DATA, which must not hold one")
    .argument("<dir>")
    .action(async (folder: string) => {
      const lost = await (await import("../db/backup")).restore(path.resolve(folder));
      tell(`Restored the site into ${settings().dataDir}.`);
      tellMissing(lost);
    });
}
