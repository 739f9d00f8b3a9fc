// Any number of instances may do this at once: each step is decided under a lock, or does no harm when done twice.
import type { Actor } from "../../access/audit-log";
import { database } from "../../db/client";
import { RELEASED, removeLooseObjects } from "../../db/objects";
import { scrubDatabase } from "../../db/scrub";
import { log } from "../../site/log";
import { repeat } from "../../site/repeat";
import { buryRuns } from "./tombstones";
import { finishPurges } from "../../store/removal/purge";

const RETENTION: Actor = { actor: "retention", via: "server" };

const SECOND_MS = 1000;
const HOUR_MS = 3600 * SECOND_MS;

// Scrubbing rewrites the whole search index, which is too much for every hour's expired runs.
const SCRUB_PAUSE_MS = 24 * HOUR_MS;

async function applyRetention(): Promise<number> {
  let total = 0;
  for (const { name: project, retainDays: days } of await (await database()).project.findMany()) {
    const runs = days ? await buryRuns(RETENTION, { by: "age", project, days }, project) : 0;
    if (runs > 0) log("info", "Deleted the runs that are past their retention", { project, runs });
    total += runs;
  }
  if (total > 0) await finishPurges();
  return total;
}

export function startUpkeep(): void {
  let scrubbedAt = 0;
  let isScrubOwed = false;
  const retain = async (): Promise<void> => {
    if ((await applyRetention()) > 0) isScrubOwed = true;
    if (!isScrubOwed || Date.now() - scrubbedAt < SCRUB_PAUSE_MS) return;
    await scrubDatabase();
    [scrubbedAt, isScrubOwed] = [Date.now(), false];
  };
  const finishDeletions = async (): Promise<void> => {
    if (await finishPurges(Date.now())) await scrubDatabase();
    await removeLooseObjects(RELEASED);
  };

  repeat("Applying retention", HOUR_MS, retain, SECOND_MS);
  repeat("Finishing deletions", 5 * SECOND_MS, finishDeletions);
  repeat("Removing unused objects", HOUR_MS, () => removeLooseObjects(Date.now()), 2 * SECOND_MS);
}
