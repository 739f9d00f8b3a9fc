import { Option, type Command } from "commander";
import { MAX_JSON_DEPTH } from "../../errors/limits";
import { runAt } from "../../evidence/run-address";
import type { FeedItem } from "../../feed/items";
import { parseJson } from "../../json/parse";
import { LEVELS, type Level } from "../../levels/level";
import { print } from "../output";
import { TerminalFeed } from "../terminal-feed";
import { openReader, WHICH_SITE } from "./open-reader";

interface TailOptions {
  level?: Level;
  json?: boolean;
  unverified?: boolean;
}

async function tail(
  first: string,
  id: string | undefined,
  { level, json = false, unverified = false }: TailOptions,
): Promise<void> {
  const reader = await openReader();
  const run = id === undefined ? await runAt(first, reader.locate) : { project: first, id };
  const terminal = new TerminalFeed();
  await reader.follow(run, { level, omitPayloads: !json, unverified }, async (lines) => {
    const items = lines.map((line) => parseJson(line, 2 * MAX_JSON_DEPTH) as unknown as FeedItem);
    await print((json ? lines.map((line) => `${line}\n`) : items.map((item) => terminal.textOf(item))).join(""));
    process.exitCode = items.at(-1)?.type === "dropped" ? 1 : 0;
  });
}

export function addTail(program: Command): void {
  program
    .command("tail")
    .summary("print a run's feed, and follow it until it ends")
    .description(`Prints a run's feed, and follows it until it ends. ${WHICH_SITE}`)
    .argument("<run>", "the run's address or id, or its project")
    .argument("[id]", "its id, after a project")
    .addOption(new Option("--level <level>", "how much to show (default: all that you may see)").choices(LEVELS))
    .option("--json", "print the feed's items, one a line")
    .option("--unverified", "show a run that does not verify")
    .action(tail);
}
