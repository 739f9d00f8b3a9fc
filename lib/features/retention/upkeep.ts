// Any number of instances may do this at once: each step is decided under a lock, or does no harm when done twice.
import { database, transaction } from "../../db/client";
import { RELEASED, removeLooseObjects } from "../../db/objects";
import { expireSnapshots } from "../../db/snapshots";
import { log } from "../../site/log";
import { repeat } from "../../site/repeat";
import { queueJob } from "../../store/jobs/job";
import { queueDailyScrub } from "../../store/jobs/scrub";
import { keptRunKeys, removeWaitingScores } from "../../store/removal/annotations";
import { finishPurges } from "../../store/removal/purge";
import { deleting } from "./deletion-job";
import { findRuns, momentNow } from "./find-runs";
import { heardBefore, wordingOf } from "./selection";

const SECOND_MS = 1000;
const HOUR_MS = 3600 * SECOND_MS;

export async function applyRetention(): Promise<void> {
  const db = await database();
  const moment = await momentNow();
  for (const { name: project, retainDays: days } of await db.project.findMany()) {
    if (!days) continue;
    const chosen = { by: "age", project, days } as const;
    await transaction((tx) => removeWaitingScores(tx, project, heardBefore(chosen, moment.time) ?? 0));
    const kept = await keptRunKeys(db, project);
    const keys = (await findRuns(chosen, project, moment)).keys.filter((key) => !kept.has(key));
    if (keys.length === 0) continue;
    log("info", "Deleting the runs that are past their retention", { project, runs: keys.length });
    await transaction((tx) =>
      queueJob(tx, deleting, {
        // Instances that find the same runs queue one job.
        id: `retention-${Math.floor(moment.time / HOUR_MS)}-${keys[0]}-${keys.at(-1)}`,
        title: `Applying the retention of ${project}`,
        input: {
          actor: { actor: "retention", via: "server" },
          ...wordingOf(chosen),
          targets: [{ project, keys }],
          heardBefore: heardBefore(chosen, moment.time),
          isRetention: true,
        },
      }),
    );
  }
}

async function finishRemovals(): Promise<void> {
  if (await finishPurges(Date.now())) await transaction(queueDailyScrub);
  await removeLooseObjects(RELEASED);
}

export function startUpkeep(): void {
  repeat("Applying retention", HOUR_MS, applyRetention, SECOND_MS);
  repeat("Finishing removals", 5 * SECOND_MS, finishRemovals);
  repeat("Removing unused objects", HOUR_MS, () => removeLooseObjects(Date.now()), 2 * SECOND_MS);
  repeat("Removing old snapshots", HOUR_MS, async () => void expireSnapshots(), 0);
}
