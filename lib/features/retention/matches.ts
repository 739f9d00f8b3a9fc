// Counts the runs of a selection, and reports what became of them.
import * as z from "zod";
import { actorOf } from "../../access/audit-log";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { RELEASED, removeLooseObjects } from "../../db/objects";
import { siteSecrets } from "../../db/site-secrets";
import { Refusal } from "../../errors/refusal";
import { logError } from "../../site/log";
import { upgradeJobId } from "../../store/jobs/progress";
import { keptRunKeys } from "../../store/removal/annotations";
import { findRuns } from "./find-runs";
import { momentNow, type Found, type Moment } from "./found-runs";
import type { Order, RemovalResult } from "./order";
import { addChildrenInOtherProjects, addHeirs } from "./related-runs";
import { remainsAfter } from "./remains";
import { heardBefore, removalScopeOf, userHashesOf, wordingOf, type RemovalSelection } from "./selection";

const MAX_NAMED_RUNS = 100;

const matched = z.object({
  runs: z.int(),
  skipped_projects: z.array(z.string()).describe("Not searched, because your level there hides end users and tags."),
  related: z.int().describe("Child runs and later turns that name no end user, and are not among `runs`."),
  reindexing: z.boolean().describe("An upgrade is still indexing older runs, of which more may match afterwards."),
});

export const deletionCount = matched.extend({
  kept: z.int().describe("Those of `runs` that an admin keeps. Retention spares them, and this does not."),
  as_of: z.string().describe("Send it with the deletion or erasure, which then takes only the runs that were counted."),
});

export const deletion = matched.extend({
  related_runs: z.array(z.object({ project: z.string(), id: z.string() })).describe("The first 100 of `related`."),
  objects_pending: z
    .boolean()
    .describe("The bucket was out of reach, or lacks the site's objects. The server tries again."),
  overwritten: z.boolean().describe("The site's own files hold no trace of the runs."),
  remains: z.array(z.string()).describe("Where their text may still be, apart from your backups."),
});

export type DeletionCount = z.infer<typeof deletionCount>;
export type Deletion = z.infer<typeof deletion>;

const sizeOf = (lists: readonly unknown[][]): number => lists.reduce((sum, { length }) => sum + length, 0);

export interface Matches {
  summary: z.infer<typeof matched>;
  targets: Found[];
}

async function match(actor: Viewer, chosen: RemovalSelection, moment: Moment): Promise<Matches> {
  const { projects, skipped } = await removalScopeOf(actor, chosen);
  const withRelated = chosen.by === "user" && chosen.with_related;
  const found: Found[] = [];
  for (const project of projects) found.push(await findRuns(chosen, project, moment));
  if (chosen.by === "user") {
    const secrets = await siteSecrets();
    const hashes = projects.flatMap((project) => userHashesOf(secrets, project, chosen.value));
    await addHeirs(found, hashes, moment);
    await addChildrenInOtherProjects(found, moment);
  }
  const targets = found.map(({ project, keys, related }) =>
    withRelated
      ? { project, keys: keys.concat(related.map(({ key }) => key)), related: [] }
      : { project, keys, related },
  );
  const summary = {
    runs: sizeOf(targets.map(({ keys }) => keys)),
    skipped_projects: skipped,
    related: sizeOf(targets.map(({ related }) => related)),
    reindexing: (chosen.by === "user" || chosen.by === "tag") && (await upgradeJobId()) !== undefined,
  };
  return { summary, targets };
}

export async function countForDeletion(actor: Viewer, chosen: RemovalSelection): Promise<DeletionCount> {
  const moment = await momentNow();
  const { summary, targets } = await match(actor, chosen, moment);
  let kept = 0;
  for (const { project, keys } of targets) {
    const keptKeys = await keptRunKeys(await database(), project);
    kept += keys.filter((key) => keptKeys.has(key)).length;
  }
  return { ...summary, kept, as_of: [moment.time, moment.lastKey, summary.runs, summary.related].join("-") };
}

export async function matchAsConfirmed(actor: Viewer, chosen: RemovalSelection): Promise<Matches & { time: number }> {
  const now = await momentNow();
  const [time = now.time, lastKey = now.lastKey, runs = Infinity, related = 0] =
    chosen.as_of?.split("-").map(Number) ?? [];
  const moment = { time: Math.min(time, now.time), lastKey };
  const matches = await match(actor, chosen, moment);
  // A run that was there already may have been given the tag or the end user since.
  if (matches.summary.runs <= runs + (chosen.by === "user" && chosen.with_related ? related : 0))
    return { ...matches, time: moment.time };
  throw new Refusal(409, "count_changed", "More runs match than were counted, so nothing was changed. Count again.");
}

export function orderOf(actor: Viewer, chosen: RemovalSelection, { targets, time }: Matches & { time: number }): Order {
  return {
    actor: actorOf(actor),
    ...wordingOf(chosen),
    targets: targets.map(({ project, keys }) => ({ project, keys })),
    heardBefore: heardBefore(chosen, time),
  };
}

/** Clears what an ended job has left in the bucket and on disk, and says where text may still be. */
export async function reportOf({ summary, targets }: Matches, outcome: RemovalResult | null): Promise<Deletion> {
  const { entries, scrubJob } = outcome as Required<RemovalResult>;
  const objects_pending = await removeLooseObjects(RELEASED).then(
    () => false,
    (error: unknown) => (logError("Removing objects failed after a deletion or an erasure", error), true),
  );
  const remains = await remainsAfter(scrubJob, objects_pending);
  return {
    ...summary,
    runs: entries.reduce((sum, { runs }) => sum + runs, 0),
    related_runs: targets
      .flatMap(({ project, related }) => related.map(({ id }) => ({ project, id })))
      .slice(0, MAX_NAMED_RUNS),
    objects_pending,
    overwritten: remains.length === 0,
    remains,
  };
}
