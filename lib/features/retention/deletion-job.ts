// A deletion first takes all of its runs out of sight, and then removes their rows.
import { changeAccess, noteDeletion } from "../../access/change";
import { removeRequests } from "../../access/requests/decide";
import { eraseReasons } from "../../access/requests/reasons";
import { database, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { releaseObjects } from "../../db/objects";
import { siteSecrets } from "../../db/site-secrets";
import { inBatches } from "../../db/sql";
import { listTopic, runTopic } from "../../db/topics";
import { DAY_MS } from "../../site/durations";
import type { Secrets } from "../../site/secrets";
import { lockCurrentRuns, type CurrentRun } from "../../store/erasure/current-runs";
import type { Attempt, JobKind, Progress } from "../../store/jobs/job";
import { queueDailyScrub, queueScrub } from "../../store/jobs/scrub";
import { removeAnnotations } from "../../store/removal/annotations";
import { leaveEndUsersToHeirs } from "../../store/removal/heirs";
import { hideForPurge, purgeRuns, RUNS_AT_ONCE } from "../../store/removal/purge";
import { addStepTombstones, addTombstones } from "../../store/removal/tombstones";
import { recordRemoval, stillChosen, type Order, type RemovalResult } from "./order";

export interface DeletionOrder extends Order {
  removedProject?: string;
}

export interface Deleted extends RemovalResult {
  /** Of the batches, each of which is gone through twice. */
  next: number;
}

interface Batch {
  project: string;
  keys: number[];
  /** The project's runs in this deletion, or null in its last batch. */
  of: number | null;
}

const RECENT_MS = 7 * DAY_MS;

/**
 * The ids are kept for good. Old runs and whole projects go in such numbers that all of theirs would fill the database,
 * and so in time would those of retention, which also expires whatever comes late.
 */
function keepsStepIds({ heardBefore, removedProject, isRetention }: DeletionOrder, { heardAt }: CurrentRun): boolean {
  if (heardBefore === undefined && removedProject === undefined) return true;
  return !isRetention && heardAt > Date.now() - RECENT_MS;
}

/** Judged again under the runs' locks, so of two deletions that found the same run only one takes it. */
async function hideRuns(tx: Tx, { project, keys }: Batch, order: DeletionOrder, secrets: Secrets): Promise<string[]> {
  const runs = await stillChosen(tx, order, project, await lockCurrentRuns(tx, project, keys));
  if (runs.length === 0) return [];
  const ids = runs.map(({ id }) => id);
  const runKeys = runs.map(({ key }) => key);
  await addTombstones(tx, project, ids);
  const withSteps = runs.filter((run) => keepsStepIds(order, run)).map(({ key }) => key);
  if (withSteps.length > 0) await addStepTombstones(tx, project, withSteps);
  await noteDeletion(tx, project);
  await removeRequests(tx, order.actor, { projectName: project, runId: { in: ids } });
  await eraseReasons(tx, project, ids);
  await tx.shareLink.deleteMany({ where: { projectName: project, runId: { in: ids } } });
  await removeAnnotations(tx, project, ids);
  await releaseObjects(tx, runs.map(runTopic));
  await leaveEndUsersToHeirs(tx, secrets, project, runKeys);
  await hideForPurge(tx, runKeys);
  return runs.map(runTopic);
}

async function hideBatch(
  attempt: Attempt<DeletionOrder, Deleted>,
  batch: Batch,
  after: Progress<Deleted>,
): Promise<void> {
  const secrets = await siteSecrets();
  let topics: string[] = [];
  await attempt.step(async (tx) => {
    const hidden = await hideRuns(tx, batch, attempt.input, secrets);
    topics = [...hidden, listTopic(batch.project)];
    await notifyOthers(tx, topics);
    const entries = await recordRemoval(tx, "runs.delete", attempt.input, batch, after.state.entries, hidden.length);
    return { ...after, state: { ...after.state, entries } };
  });
  notifyHere(topics);
}

/** Its keys went when the deletion was queued, but a request may have been under way, or a folder be followed. */
async function removeProject(
  attempt: Attempt<DeletionOrder, Deleted>,
  project: string,
  now: () => Progress<Deleted>,
): Promise<void> {
  const db = await database();
  for (;;) {
    const late = await db.run.findMany({ where: { project }, select: { key: true }, take: RUNS_AT_ONCE });
    if (late.length === 0) break;
    const keys = late.map(({ key }) => key);
    await hideBatch(attempt, { project, keys, of: null }, now());
    await purgeRuns(keys);
  }
  await changeAccess(
    attempt.input.actor,
    (count: number) => (count > 0 ? { action: "project.delete", project } : []),
    async (tx): Promise<number> => {
      await tx.refusedRequest.deleteMany({ where: { project } });
      await tx.problemState.deleteMany({ where: { project } });
      await tx.alert.deleteMany({ where: { project } });
      return (await tx.project.deleteMany({ where: { name: project } })).count;
    },
  );
}

export const deleting: JobKind<DeletionOrder, Deleted> = {
  name: "delete",
  async run(attempt) {
    const { targets, removedProject, isRetention } = attempt.input;
    const batches = targets.flatMap(({ project, keys: all }) =>
      inBatches(all, RUNS_AT_ONCE).map((keys) => ({
        project,
        keys,
        of: keys.at(-1) === all.at(-1) ? null : all.length,
      })),
    );
    const total = 2 * batches.length;
    const at = (next: number): Progress<Deleted> => ({
      state: { entries: [], ...attempt.state, next },
      done: next,
      total,
    });

    for (let next = attempt.state?.next ?? 0; next < total; next++) {
      const batch = batches[next % batches.length] as Batch;
      if (next < batches.length) await hideBatch(attempt, batch, at(next + 1));
      else await purgeRuns(batch.keys).then(() => attempt.step(async () => at(next + 1)));
    }
    if (removedProject !== undefined) await removeProject(attempt, removedProject, () => at(total));
    await attempt.step(async (tx) => {
      const scrubJob = await (isRetention ? queueDailyScrub(tx) : queueScrub(tx));
      return { ...at(total), state: { ...at(total).state, scrubJob } };
    });
  },
};
