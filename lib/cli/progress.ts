import { OPERATOR } from "../access/viewer";
import { tell } from "./output";

const EVERY_MS = 5000;

async function tellProgress(): Promise<void> {
  const { jobs } = await (await import("../store/jobs/progress")).listJobs(OPERATOR);
  for (const { title, state, percent } of jobs) if (state === "running") tell(`${title}: ${percent}%`);
}

/** Says how far the running jobs have got, for as long as `work` lasts. */
export function showingJobs<Result>(work: Promise<Result>): Promise<Result> {
  // A fault of the database shows in the work itself.
  const timer = setInterval(() => void tellProgress().catch(() => {}), EVERY_MS);
  return work.finally(() => clearInterval(timer));
}
