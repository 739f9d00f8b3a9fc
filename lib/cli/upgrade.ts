import type { Command } from "commander";
import { tell } from "./output";

/** Says whether there was anything to upgrade. */
export async function upgrade(): Promise<boolean> {
  const { found, snapshot } = await (await import("../db/find-site")).upgradeSite();
  if (found !== "earlier") return false;
  tell("Upgraded the database.");
  if (snapshot !== undefined) tell(`The site as it was is in ${snapshot}, which is removed after a week.`);
  return true;
}

export function addUpgrade(program: Command): void {
  program
    .command("upgrade")
    .description("bring the database to this release's format, as serve does when it starts")
    .action(async () => {
      if (!(await upgrade())) tell("The database is up to date.");
    });
}
