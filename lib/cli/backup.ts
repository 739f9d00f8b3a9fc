import path from "node:path";
import type { Command } from "commander";
import { settings } from "../site/settings";
import { print, tell } from "./output";

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("copy a SQLite site with its secrets into a new folder, even while it runs")
    .argument("<dir>")
    .action(async (given: string) => {
      const folder = path.resolve(given);
      await (await import("../db/backup")).backUp(folder);
      await print(`${folder}\n`);
      tell("The backup holds every run and the site's secrets, so keep it as safe as the site.");
      if (settings().bucket !== null) tell("It does not hold the bucket's objects. Back the bucket up too.");
    });
  program
    .command("restore")
    .description("check a backup and make it the site in RUNGLASS_DATA, which must not hold one")
    .argument("<dir>")
    .action(async (folder: string) => {
      await (await import("../db/backup")).restore(path.resolve(folder));
      tell(`Restored the site into ${settings().dataDir}.`);
    });
}
