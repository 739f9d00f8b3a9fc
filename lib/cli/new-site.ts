import type { Command } from "commander";
import { newSite } from "../site/new-site";
import { tell } from "./output";

const ADDING = new Set(["serve", "import", "user add", "user invite", "project add", "team add"]);

function addsSomething(program: Command, command: Command): boolean {
  const name = command.parent === program ? command.name() : `${command.parent?.name()} ${command.name()}`;
  return ADDING.has(name) || (name === "token create" && command.opts().ingest !== undefined);
}

/** Any other command, run in the wrong folder, would report on an empty site as if it were the real one. */
export function guardNewSites(program: Command): void {
  program.hook("preAction", (_, command) => {
    newSite().isAllowed = addsSomething(program, command);
    newSite().announce = (place) => tell(`Made a new site in ${place}.`);
  });
}
