import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import type { FeedItem } from "../feed/items";
import { MAX_JSON_DEPTH } from "../errors/limits";
import { parseJson } from "../json/parse";
import { LEVELS, type Level } from "../levels/level";
import { print } from "./output";
import { requireRun } from "./require-run";
import { TerminalFeed } from "./terminal-feed";

interface TailOptions {
  level: Level;
  json?: boolean;
  unverified?: boolean;
}

async function tail(
  project: string,
  id: string,
  { level, json = false, unverified = false }: TailOptions,
): Promise<void> {
  await requireRun(project, id);
  const { followRun } = await import("../features/feed/follow");
  const stream = await followRun(
    OPERATOR,
    { project, id },
    { route: "feed", level, after: 0, omitPayloads: !json, format: "ndjson", stay: false, unverified },
  );
  (await import("../db/notifications")).listenToOtherProcesses();

  const terminal = new TerminalFeed();
  const show = async (bytes: Uint8Array): Promise<void> => {
    const lines = new TextDecoder().decode(bytes).split("\n").slice(0, -1);
    const items = lines.map((line) => parseJson(line, 2 * MAX_JSON_DEPTH) as unknown as FeedItem);
    await print(json ? bytes : items.map((item) => terminal.textOf(item)).join(""));
    if (items.at(-1)?.type === "dropped") process.exitCode = 1;
  };
  await stream?.pipe(show, new AbortController().signal);
}

export function addTail(program: Command): void {
  program
    .command("tail")
    .description("print a stored run's feed, and follow it until it ends")
    .argument("<project>")
    .argument("<run>")
    .addOption(new Option("--level <level>", "how much to show").choices(LEVELS).default("bodies"))
    .option("--json", "print the feed's items, one a line")
    .option("--unverified", "show a run that does not verify")
    .action(tail);
}
