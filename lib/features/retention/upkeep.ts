// Any number of instances may do this at once: each step is decided under a lock, or does no harm when done twice.
import { database, transaction } from "../../db/client";
import { RELEASED, removeLooseObjects } from "../../db/objects";
import { expireSnapshots } from "../../db/snapshots";
import { HOUR_MS, SECOND_MS } from "../../site/durations";
import { log } from "../../site/log";
import { repeat } from "../../site/repeat";
import { fillReserve, freeDiskBytes, LOW_DISK_BYTES, makeRoomForRemoval } from "../../site/reserve";
import { queueJob } from "../../store/jobs/job";
import { queueDailyScrub } from "../../store/jobs/scrub";
import { eraseWaitingScores, keptRunKeys, removeWaitingScores } from "../../store/removal/annotations";
import { finishPurges } from "../../store/removal/purge";
import { deleting } from "./deletion-job";
import { erasing } from "./erasure-job";
import { findRuns } from "./find-runs";
import { momentNow } from "./found-runs";
import type { Order } from "./order";
import { heardBefore, wordingOf } from "./selection";

const RULES = [
  { setting: "retainDays", job: deleting, doing: "Applying the retention of", only: {}, onScores: removeWaitingScores },
  {
    setting: "bodiesDays",
    job: erasing,
    doing: "Erasing old bodies in",
    only: { storedLevel: null },
    onScores: eraseWaitingScores,
  },
] as const;

export async function applyRetention(): Promise<void> {
  const db = await database();
  const moment = await momentNow();
  for (const { name: project, ...settings } of await db.project.findMany()) {
    // What is due for deletion needs no erasing first.
    const passedOver = await keptRunKeys(db, project);
    for (const { setting, job, doing, only, onScores } of RULES) {
      const days = settings[setting];
      if (!days) continue;
      const chosen = { by: "age", project, days } as const;
      const before = heardBefore(chosen, moment.time);
      await transaction((tx) => onScores(tx, project, before ?? 0));
      const keys = (await findRuns(chosen, project, moment, only)).keys.filter((key) => !passedOver.has(key));
      if (keys.length === 0) continue;
      for (const key of keys) passedOver.add(key);
      const title = `${doing} ${project}`;
      log("info", title, { project, runs: keys.length });
      const input: Order = {
        actor: { actor: "retention", via: "server" },
        ...wordingOf(chosen),
        targets: [{ project, keys }],
        heardBefore: before,
        isRetention: true,
      };
      // Instances that find the same runs queue one job.
      const id = `retention-${job.name}-${Math.floor(moment.time / HOUR_MS)}-${keys[0]}-${keys.at(-1)}`;
      await makeRoomForRemoval();
      await transaction((tx) => queueJob<Order, unknown>(tx, job, { id, title, input }));
    }
  }
}

async function finishRemovals(): Promise<void> {
  if (await finishPurges(Date.now())) await transaction(queueDailyScrub);
  await removeLooseObjects(RELEASED);
}

/** Ingest competes with a removal for the room that was made for it. */
async function tendReserve(): Promise<void> {
  if ((await freeDiskBytes()) >= LOW_DISK_BYTES) return;
  const where = { kind: { in: [deleting.name, erasing.name] }, endedAt: null };
  await ((await (await database()).job.count({ where })) > 0 ? makeRoomForRemoval() : fillReserve());
}

export function startUpkeep(): void {
  repeat("Keeping disk space in reserve", 2 * SECOND_MS, tendReserve, 0);
  repeat("Applying retention", HOUR_MS, applyRetention, SECOND_MS);
  repeat("Finishing removals", 5 * SECOND_MS, finishRemovals);
  repeat("Removing unused objects", HOUR_MS, () => removeLooseObjects(Date.now()), 2 * SECOND_MS);
  repeat("Removing old snapshots", HOUR_MS, async () => void expireSnapshots(), 0);
}
