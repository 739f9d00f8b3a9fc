import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { validate } from "../errors/validate";
import type { Deletion } from "../features/retention/matches";
import type { RemovalSelection } from "../features/retention/selection";
import { counted } from "../outline/counted";
import { parseDays } from "./option-values";
import { print, tell } from "./output";
import { showingJobs } from "./progress";

interface DeleteOptions {
  project?: string;
  run?: string;
  user?: string;
  tag?: string;
  thread?: string;
  olderThan?: number;
  wholeProject?: string;
  withRelated?: true;
  asOf?: string;
  yes?: true;
}

interface Removal {
  verb: string;
  description: string;
  wholeProject: string;
  /** What is taken of some runs. */
  taken(runs: string): string;
  carryOut(chosen: RemovalSelection): Promise<Deletion>;
}

const DELETING: Removal = {
  verb: "delete",
  description: "count runs, and with --yes delete them for good",
  wholeProject: "a project, with its runs, keys and grants",
  taken: (runs) => runs,
  carryOut: async (chosen) => (await import("../features/retention/delete-runs")).deleteRuns(OPERATOR, chosen),
};

const ERASING: Removal = {
  verb: "erase",
  description: "count runs, and with --yes erase their bodies for good; steps, tokens and cost stay",
  wholeProject: "every run of a project",
  taken: (runs) => `the bodies of ${runs}`,
  carryOut: async (chosen) => (await import("../features/retention/erase-runs")).eraseRuns(OPERATOR, chosen),
};

function choicesOf({ wholeProject }: Removal): Option[] {
  return [
    new Option("--run <id>", "one run"),
    new Option("--thread <id>", "every run of one thread, by its hash or the client's id"),
    new Option("--user <end user>", "every run of one end user"),
    new Option("--tag <tag>", "every run with this tag"),
    new Option("--older-than <days>", "every run that nothing has arrived for in this long").argParser(parseDays),
    new Option("--whole-project <project>", wholeProject).conflicts("project"),
  ];
}

function selectionIn(options: DeleteOptions): object | null {
  const { project, run, thread, user, tag, olderThan, wholeProject, withRelated } = options;
  if (run !== undefined) return { by: "run", project: project ?? "default", value: run };
  if (thread !== undefined) return { by: "thread", project: project ?? "default", value: thread };
  if (user !== undefined) return { by: "user", project, value: user, with_related: withRelated };
  if (tag !== undefined) return { by: "tag", project, value: tag };
  if (olderThan !== undefined) return { by: "age", project: project ?? "default", days: olderThan };
  return wholeProject === undefined ? null : { by: "project", project: wholeProject };
}

const REINDEXING = "An upgrade is still indexing older runs, so more may match once it has finished.";

async function count({ verb, taken }: Removal, chosen: RemovalSelection): Promise<void> {
  const { countForDeletion } = await import("../features/retention/matches");
  const { runs, related, kept, reindexing, as_of } = await countForDeletion(OPERATOR, chosen);
  await print(`${runs}\n`);
  if (reindexing) tell(REINDEXING);
  if (runs + related === 0 && chosen.by === "user")
    return tell("No run matches. With --yes, any saved views that name this end user still go.");
  if (runs + related === 0 && chosen.by !== "project") return tell(`No run matches, so there is nothing to ${verb}.`);
  tell(`This would ${verb} ${taken(counted(runs, "run"))} for good. Nothing was ${verb}d: add --yes to go ahead.`);
  if (kept) tell(`That includes ${counted(kept, "run")} that an admin chose to keep.`);
  tell(`With --as-of ${as_of} as well, runs that arrive meanwhile are spared.`);
  if (related > 0)
    tell(
      `Their child runs and later turns that name no end user come to ${counted(related, "run")} more. Add --with-related to ${verb} those too.`,
    );
}

async function remove({ verb, taken, carryOut }: Removal, chosen: RemovalSelection): Promise<void> {
  const done = await showingJobs(carryOut(chosen));
  await print(`${done.runs}\n`);
  tell(`${verb.charAt(0).toUpperCase()}${verb.slice(1)}d ${taken(counted(done.runs, "run"))}.`);
  if (done.reindexing) tell(REINDEXING);
  if (done.related > 0)
    tell(`Kept ${counted(done.related, "related run")} with no end user, which --with-related can ${verb}:`);
  for (const { project, id } of done.related_runs) tell(`  ${project}/${id}`);
  for (const remain of done.remains) tell(remain);
}

function addRemoval(program: Command, removal: Removal): void {
  const command = program.command(removal.verb).description(removal.description);
  const choices = choicesOf(removal);
  const names = choices.map((option) => option.attributeName());
  for (const option of choices)
    command.addOption(option.conflicts(names.filter((name) => name !== option.attributeName())));
  command
    .option("--project <project>", "where to look; without it, every project for --user and --tag, and else default")
    .option("--with-related", "with --user, also their child runs and later turns that name no end user")
    .option("--as-of <count>", "only the runs of an earlier count, which prints this value")
    .option("--yes", `${removal.verb} ${removal.taken("them")}`)
    .action(async (options: DeleteOptions) => {
      const given =
        selectionIn(options) ?? command.error(`error: give one of ${choices.map(({ long }) => long).join(", ")}`);
      if (options.withRelated && options.user === undefined) command.error("error: --with-related goes with --user");
      const { selection } = await import("../features/retention/selection");
      await (options.yes ? remove : count)(removal, validate(selection, { ...given, as_of: options.asOf }, "the call"));
    });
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
  addRemoval(program, DELETING);
  addRemoval(program, ERASING);
  program
    .command("compact")
    .description("rewrite the SQLite file, which gives the space of deleted runs back to the disk")
    .action(compact);
}
