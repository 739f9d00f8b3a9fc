import { findProject } from "../access/projects";
import { database } from "../db/client";
import { Receiver } from "../features/transfer/receiver/receiver";
import type { Report } from "../features/transfer/sender/send-runs";
import { log, logError } from "../site/log";
import { shutdown } from "../site/shutdown";
import { followerOf } from "./follow-path";
import { tell } from "./output";

/** Codes alone, since a problem's message can quote the run. */
function logReport(report: Report): void {
  if (report.result === "refused")
    log("warn", "A run folder was not stored", { run: report.folder, reason: report.reason });
  else if (report.evidence === "broken")
    log("warn", "A run does not verify", { run: report.folder, code: report.problems[0]?.code });
}

export async function startFollowing(root: string, project: string): Promise<void> {
  await findProject(await database(), project);
  const follower = followerOf(root, new Receiver(project), { onReport: logReport });
  tell(`Following the runs in ${root}, for the project ${project}`);
  follower.follow(shutdown().signal).catch((error: unknown) => logError(`Following ${root} has stopped`, error));
}
