import { Option, type Command } from "commander";
import { replay } from "../feed/replay";
import { stringifyJson } from "../json/stringify";
import { LEVELS, type Level } from "../levels/level";
import { findOneRun } from "../features/transfer/folder/find-runs";
import { print } from "./output";

const WRITE_CHARACTERS = 64 * 1024;

async function printReplay(path: string, { level }: { level: Level }): Promise<void> {
  let lines = "";
  for await (const item of replay(findOneRun(path), level)) {
    lines += `${stringifyJson(item)}\n`;
    if (lines.length < WRITE_CHARACTERS) continue;
    await print(lines);
    lines = "";
  }
  await print(lines);
}

export function addReplay(program: Command): void {
  program
    .command("replay")
    .description("verify a run folder and print its replay, an item a line; needs no database")
    .argument("<run-dir>")
    .addOption(new Option("--level <level>", "how much to show").choices(LEVELS).makeOptionMandatory())
    .action(printReplay);
}
