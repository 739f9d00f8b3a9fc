import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { validate } from "../errors/validate";
import type { Selection } from "../features/retention/selection";
import { counted, print, tell } from "./output";
import { showingJobs } from "./progress";
import { parseDays } from "./project";

interface DeleteOptions {
  project?: string;
  run?: string;
  user?: string;
  tag?: string;
  olderThan?: number;
  wholeProject?: string;
  withRelated?: true;
  asOf?: string;
  yes?: true;
}

const CHOICES = [
  new Option("--run <id>", "one run"),
  new Option("--user <end user>", "every run of one end user"),
  new Option("--tag <tag>", "every run with this tag"),
  new Option("--older-than <days>", "every run that nothing has arrived for in this long").argParser(parseDays),
  new Option("--whole-project <project>", "a project, with its runs, keys and grants").conflicts("project"),
];

function selectionIn({ project, run, user, tag, olderThan, wholeProject, withRelated }: DeleteOptions): object | null {
  if (run !== undefined) return { by: "run", project: project ?? "default", value: run };
  if (user !== undefined) return { by: "user", project, value: user, with_related: withRelated };
  if (tag !== undefined) return { by: "tag", project, value: tag };
  if (olderThan !== undefined) return { by: "age", project: project ?? "default", days: olderThan };
  return wholeProject === undefined ? null : { by: "project", project: wholeProject };
}

const REINDEXING = "An upgrade is still indexing older runs, so more may match once it has finished.";

async function count(chosen: Selection): Promise<void> {
  const { countRuns } = await import("../features/retention/delete-runs");
  const { runs, related, reindexing, as_of } = await countRuns(OPERATOR, chosen);
  await print(`${runs}\n`);
  if (reindexing) tell(REINDEXING);
  if (runs === 0 && chosen.by !== "project") return tell("No run matches, so there is nothing to delete.");
  tell(`This would delete ${counted(runs, "run")} for good. Nothing was deleted: add --yes to go ahead.`);
  tell(`With --as-of ${as_of} as well, runs that arrive meanwhile are spared.`);
  if (related > 0)
    tell(`Their child runs and later turns that name no end user come to ${counted(related, "run")} more. Add --with-related to delete those too.`);
}

async function remove(chosen: Selection): Promise<void> {
  const { deleteRuns } = await import("../features/retention/delete-runs");
  const done = await showingJobs(deleteRuns(OPERATOR, chosen));
  await print(`${done.runs}\n`);
  tell(`Deleted ${counted(done.runs, "run")}.`);
  if (done.reindexing) tell(REINDEXING);
  if (done.related > 0) tell(`Kept ${counted(done.related, "related run")} with no end user, which --run can delete:`);
  for (const { project, id } of done.related_runs) tell(`  ${project}/${id}`);
  if (done.objects_pending) tell("The bucket is out of reach. The server removes the runs' objects once it is back.");
  for (const remain of done.remains) tell(remain);
}

async function deleteChosen(options: DeleteOptions, command: Command): Promise<void> {
  const given =
    selectionIn(options) ?? command.error(`error: give one of ${CHOICES.map(({ long }) => long).join(", ")}`);
  if (options.withRelated && options.user === undefined) command.error("error: --with-related goes with --user");
  const { selection } = await import("../features/retention/selection");
  await (options.yes ? remove : count)(validate(selection, { ...given, as_of: options.asOf }, "the call"));
}

async function compact(_options: unknown, command: Command): Promise<void> {
  if ((await import("../db/client")).dialect() !== "sqlite")
    command.error("error: on PostgreSQL, run VACUUM FULL instead");
  const { databaseBytes } = await import("../db/size");
  const before = await databaseBytes();
  await (await import("../db/scrub/sqlite")).compactFile();
  tell(`The database went from ${counted(before, "byte")} to ${counted(await databaseBytes(), "byte")}.`);
}

export function addDeleteCommands(program: Command): void {
  const command = program.command("delete").description("count runs, and with --yes delete them for good");
  const names = CHOICES.map((option) => option.attributeName());
  for (const option of CHOICES)
    command.addOption(option.conflicts(names.filter((name) => name !== option.attributeName())));
  command
    .option("--project <project>", "where to look; without it, every project for --user and --tag, and else default")
    .option("--with-related", "with --user, also their child runs and later turns that name no end user")
    .option("--as-of <count>", "only the runs of an earlier count, which prints this value")
    .option("--yes", "delete them")
    .action(deleteChosen);

  program
    .command("compact")
    .description("rewrite the SQLite file, which gives the space of deleted runs back to the disk")
    .action(compact);
}
