import { listenToOtherProcesses } from "../../db/notifications";
import { repeat } from "../../site/repeat";
import { countRuns } from "../../index/totals/counting";
import { startUpkeep } from "../../features/retention/upkeep";
import { sweepRuns } from "../../store/ingest/sweep";

/** The work that a server does with no request. Any number of instances may do it at once. */
export function startBackgroundWork(): void {
  listenToOtherProcesses();
  repeat("Sealing and stalling runs", 250, sweepRuns);
  repeat("Adding runs to the overview's totals", 10_000, countRuns);
  startUpkeep();
}
