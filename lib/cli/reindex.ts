import type { Command } from "commander";
import { counted, tell } from "./output";

const PROGRESS_EVERY = 1000;

async function reindex({ project }: { project?: string }): Promise<void> {
  const db = await (await import("../db/client")).database();
  if (project !== undefined) await (await import("../access/projects")).findProject(db, project);
  let done = 0;
  for await (const { run, failure } of (await import("../store/reindex/reindex")).reindexRuns(project)) {
    if (failure !== undefined) {
      tell(`${run.project}/${run.id} keeps its old index: ${failure}`);
      process.exitCode = 1;
    } else if (++done % PROGRESS_EVERY === 0) tell(`${counted(done, "run")} so far…`);
  }
  tell(`Rebuilt the index of ${counted(done, "run")}.`);
}

export function addReindex(program: Command): void {
  program
    .command("reindex")
    .description("rebuild the list, totals, labels and search from the stored logs")
    .option("--project <project>", "only this project")
    .action(reindex);
}
