import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { validate } from "../errors/validate";
import { counted, print, tell } from "./output";
import { parseDays } from "./project";

interface DeleteOptions {
  project?: string;
  run?: string;
  user?: string;
  tag?: string;
  olderThan?: number;
  wholeProject?: string;
  yes?: true;
}

const CHOICES = [
  new Option("--run <id>", "one run"),
  new Option("--user <end user>", "every run of one end user"),
  new Option("--tag <tag>", "every run with this tag"),
  new Option("--older-than <days>", "every run that nothing has arrived for in this long").argParser(parseDays),
  new Option("--whole-project <project>", "a project, with its runs, keys and grants").conflicts("project"),
];

function selectionIn({ project, run, user, tag, olderThan, wholeProject }: DeleteOptions): object | null {
  if (run !== undefined) return { by: "run", project: project ?? "default", value: run };
  if (user !== undefined) return { by: "user", project, value: user };
  if (tag !== undefined) return { by: "tag", project, value: tag };
  if (olderThan !== undefined) return { by: "age", project: project ?? "default", days: olderThan };
  return wholeProject === undefined ? null : { by: "project", project: wholeProject };
}

async function deleteChosen(options: DeleteOptions, command: Command): Promise<void> {
  const given =
    selectionIn(options) ?? command.error(`error: give one of ${CHOICES.map(({ long }) => long).join(", ")}`);
  const chosen = validate((await import("../features/retention/selection")).selection, given, "the call");
  const { countRuns, deleteRuns } = await import("../features/retention/delete-runs");
  if (!options.yes) {
    const { runs } = await countRuns(OPERATOR, chosen);
    await print(`${runs}\n`);
    if (runs === 0 && chosen.by !== "project") return tell("No run matches, so there is nothing to delete.");
    return tell(`This would delete ${counted(runs, "run")} for good. Nothing was deleted: add --yes to go ahead.`);
  }

  const { runs, objects_pending, overwritten } = await deleteRuns(OPERATOR, chosen);
  await print(`${runs}\n`);
  tell(`Deleted ${counted(runs, "run")}.`);
  if (objects_pending) tell("The bucket is out of reach. The server removes the runs' objects once it is back.");
  if (!overwritten && (await import("../db/client")).dialect() === "sqlite")
    tell('Fragments may be left in unused space of the database file. "runglass compact" clears those.');
}

async function compact(_options: unknown, command: Command): Promise<void> {
  if ((await import("../db/client")).dialect() !== "sqlite")
    command.error("error: on PostgreSQL, run VACUUM FULL instead");
  const { databaseBytes, scrubDatabase } = await import("../db/scrub");
  const before = await databaseBytes();
  if (await scrubDatabase(true))
    return tell(`The database went from ${counted(before, "byte")} to ${counted(await databaseBytes(), "byte")}.`);
  tell("Another process is reading the database, so its write-ahead log could not be cleared. Run this again.");
  process.exitCode = 1;
}

export function addDeleteCommands(program: Command): void {
  const command = program.command("delete").description("count runs, and with --yes delete them for good");
  const names = CHOICES.map((option) => option.attributeName());
  for (const option of CHOICES)
    command.addOption(option.conflicts(names.filter((name) => name !== option.attributeName())));
  command
    .option("--project <project>", "where to look; without it, every project for --user and --tag, and else default")
    .option("--yes", "delete them")
    .action(deleteChosen);

  program
    .command("compact")
    .description("rewrite the SQLite file, which frees disk space and clears every trace of deleted runs")
    .action(compact);
}
