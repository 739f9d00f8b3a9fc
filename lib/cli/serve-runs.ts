import { findProject } from "../access/projects";
import { database } from "../db/client";
import type { FileSelection } from "../features/transfer/files/selection";
import { Receiver } from "../features/transfer/receiver/receiver";
import { localFileDestination } from "../features/transfer/receiver/store-import";
import type { Report } from "../features/transfer/sender/send-runs";
import { log, logError } from "../site/log";
import { shutdown } from "../site/shutdown";
import { followersOf } from "./follow-path";
import { tell } from "./output";

/** Codes alone, since a problem's message can quote the run. */
function logReport(report: Report): void {
  if (report.result === "refused")
    log("warn", "A run folder was not stored", { run: report.folder, reason: report.reason });
  else if (report.evidence === "broken")
    log("warn", "A run does not verify", { run: report.folder, code: report.problems[0]?.code });
}

export async function startFollowing(root: string, project: string, selection: FileSelection): Promise<void> {
  await findProject(await database(), project);
  const { folders, files } = await followersOf(
    root,
    { folders: new Receiver(project), files: localFileDestination(project) },
    selection,
    // Without the reason, which can quote the file.
    {
      onReport: logReport,
      onFault: (what) => log("warn", "Not all of a file was stored. Import it to see why", { what }),
    },
  );
  tell(`Following the runs in ${root}, for the project ${project}`);
  for (const follower of [folders, files])
    follower?.follow(shutdown().signal).catch((error: unknown) => logError(`Following ${root} has stopped`, error));
}
