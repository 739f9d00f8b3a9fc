import type { Command } from "commander";
import { codeOf } from "../errors/refusal";
import { tell } from "./output";

const FIRST_RUNS_MS = 5000;

/** Says whether there was anything to upgrade. */
export async function upgrade(): Promise<boolean> {
  const { found, snapshot } = await (await import("../db/find-site")).upgradeSite();
  if (found !== "earlier") return false;
  tell("Upgraded the database.");
  if (snapshot !== undefined) tell(`The site as it was is in ${snapshot}, which is removed after a week.`);
  return true;
}

/** A small site opens with its whole index, and a large one with that of its latest runs. */
export async function indexFirstRuns(): Promise<void> {
  const id = await (await import("../store/jobs/progress")).upgradeJobId();
  if (id === undefined) return;
  const { finishJob, JOB_UNFINISHED } = await import("../store/jobs/runner");
  await finishJob((await import("../store/jobs/reindex")).reindexing, id, FIRST_RUNS_MS).catch((error: unknown) => {
    if (codeOf(error) !== JOB_UNFINISHED) throw error;
    tell("Older runs are indexed in the background. Admin → Storage shows how far that has got.");
  });
}

export function addUpgrade(program: Command): void {
  program
    .command("upgrade")
    .description("bring the database to this release's format, as serve does when it starts")
    .action(async () => {
      if (!(await upgrade())) tell("The database is up to date.");
      if ((await (await import("../store/jobs/progress")).upgradeJobId()) !== undefined)
        tell("The server rebuilds the index of the stored runs in the background, newest first.");
    });
}
