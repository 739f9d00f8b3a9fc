import { InvalidArgumentError, type Command } from "commander";
import type { ListedRun } from "../../reader/run-view";
import { print, printable, tell } from "../output";
import { openReader, WHICH_SITE } from "./open-reader";

type Pair = [key: string, value: string];

interface RunsOptions {
  status?: string;
  since?: string;
  search?: string;
  limit: string;
  level?: string;
  filter?: Pair[];
  json?: boolean;
}

function addPair(text: string, pairs: Pair[] = []): Pair[] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give KEY=VALUE, such as flag=loop or score=helpful=no.");
  return [...pairs, [text.slice(0, at), text.slice(at + 1)]];
}

function lineOf(run: ListedRun): string {
  const failure = [run.failed_step, run.error_class].filter(Boolean).join(": ");
  const began = run.started_at?.replace(/\.\d+/, "") ?? "-".padEnd(20);
  const words = [run.title ?? run.agent, failure, run.flags.join(",")].filter(Boolean).join("  ").replace(/\s/g, " ");
  return printable(`${run.project}/${run.id}  ${began}  ${run.status.padEnd(9)}  ${words}`.trimEnd());
}

async function runs(
  project: string | undefined,
  { json, filter = [], search: q, ...named }: RunsOptions,
): Promise<void> {
  const given = Object.entries({ project, q, ...named }).filter((pair): pair is Pair => pair[1] !== undefined);
  const page = await (await openReader()).list(new URLSearchParams([...given, ...filter]));
  await print(page.runs.map((run) => `${json ? JSON.stringify(run) : lineOf(run)}\n`).join(""));
  if (page.hidden_filters !== undefined)
    tell(
      printable(
        `Your level hides what some runs have for ${page.hidden_filters.join(", ")}, so they cannot be found by that.`,
      ),
    );
  else if (page.runs.length === 0) tell("No runs match.");
  if (page.runs.length > 0 && page.next_cursor !== null)
    tell(`There are more. Go on with --filter cursor=${page.next_cursor}`);
}

export function addRuns(program: Command): void {
  program
    .command("runs")
    .summary("list runs, the newest first")
    .description(`Lists runs, the newest first. ${WHICH_SITE}`)
    .argument("[project]")
    .option("--status <status>", "such as failed")
    .option("--since <date>", "began at or after this ISO 8601 date or time")
    .option("--search <words>")
    .option("--filter <key=value>", "any parameter of the list's address; may be repeated", addPair)
    .option("--limit <count>", "up to 200", "20")
    .option("--level <level>", "a view below your own level")
    .option("--json", "print each run as a line of JSON")
    .action(runs);
}
