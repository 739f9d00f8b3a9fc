import { Option, type Command } from "commander";
import { runAt } from "../../evidence/run-address";
import { LEVELS, type Level } from "../../levels/level";
import { print, printable } from "../output";
import { openReader, WHICH_SITE } from "./open-reader";

async function show(first: string, id: string | undefined, { level }: { level?: Level }): Promise<void> {
  const reader = await openReader();
  const run = id === undefined ? await runAt(first, reader.locate) : { project: first, id };
  await print(printable(await reader.markdown(run, level)));
}

export function addShow(program: Command): void {
  program
    .command("show")
    .summary("print a run as Markdown, with its failing step")
    .description(`Prints a run as Markdown, with its failing step in full. ${WHICH_SITE}`)
    .argument("<run>", "the run's address or id, or its project")
    .argument("[id]", "its id, after a project")
    .addOption(new Option("--level <level>", "how much to show (default: all that you may see)").choices(LEVELS))
    .action(show);
}
