import { recordExpiries } from "../../access/requests/decide";
import { listenToOtherProcesses } from "../../db/notifications";
import { repeat } from "../../site/repeat";
import { startAlerts } from "../../features/alerts/background";
import { repricing } from "../../features/prices/repricing";
import { deleting } from "../../features/retention/deletion-job";
import { erasing } from "../../features/retention/erasure-job";
import { startUpkeep } from "../../features/retention/upkeep";
import { sweepRuns } from "../../store/ingest/sweep";
import { reindexing } from "../../store/jobs/reindex";
import { startJobs } from "../../store/jobs/runner";
import { scrubbing } from "../../store/jobs/scrub";

/** The work that a server does with no request. Any number of instances may do it at once. */
export function startBackgroundWork(): void {
  listenToOtherProcesses();
  repeat("Sealing and stalling runs", 250, sweepRuns);
  repeat("Recording approvals that ran out", 5000, recordExpiries);
  startUpkeep();
  startAlerts();
  startJobs([deleting, erasing, scrubbing, repricing, reindexing]);
}
