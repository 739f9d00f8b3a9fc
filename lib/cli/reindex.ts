import type { Command } from "commander";
import { counted } from "../outline/counted";
import { tell } from "./output";
import { showingJobs } from "./progress";

async function reindex({ project }: { project?: string }): Promise<void> {
  const { database, transaction } = await import("../db/client");
  if (project !== undefined) await (await import("../access/projects")).findProject(await database(), project);
  const [{ queueJob }, { finishJob }, { reindexing }] = await Promise.all([
    import("../store/jobs/job"),
    import("../store/jobs/runner"),
    import("../store/jobs/reindex"),
  ]);
  const title = `Rebuilding the index${project === undefined ? "" : ` of ${project}`}`;
  const id = await transaction((tx) => queueJob(tx, reindexing, { title, input: { project } }));
  const { done = 0, failed = { count: 0, runs: [] } } = (await showingJobs(finishJob(reindexing, id))) ?? {};

  for (const run of failed.runs) tell(`${run.project}/${run.id} keeps its old index: ${run.cause}`);
  if (failed.count > failed.runs.length) tell(`So do ${counted(failed.count - failed.runs.length, "more run")}.`);
  if (failed.count > 0) process.exitCode = 1;
  tell(`Rebuilt the index of ${counted(done - failed.count, "run")}.`);
}

export function addReindex(program: Command): void {
  program
    .command("reindex")
    .description("rebuild the list, totals, labels and search from the stored logs")
    .option("--project <project>", "only this project")
    .action(reindex);
}
