// A deletion first takes all of its runs out of sight, and then removes their rows.
import type { Actor } from "../../access/audit-log";
import { changeAccess, noteDeletion } from "../../access/change";
import { database, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { releaseObjects } from "../../db/objects";
import { inBatches, upsertRows } from "../../db/sql";
import { listTopic, runTopic } from "../../db/topics";
import { lockRuns } from "../../store/draft/lock";
import type { Attempt, JobKind, Progress } from "../../store/jobs/job";
import { queueDailyScrub, queueScrub } from "../../store/jobs/scrub";
import { removeAnnotations, withoutKept } from "../../store/removal/annotations";
import { DISCARDED, hideForPurge, purgeRuns, RUNS_AT_ONCE } from "../../store/removal/purge";

/** It names no end user and no tag, since every admin reads the audit log and the list of jobs. */
export interface DeletionOrder {
  actor: Actor;
  /** What the audit log says after the count, and the run's id if one was asked for. */
  wording: string;
  subject?: string;
  targets: { project: string; keys: number[] }[];
  /** A run that has been heard from since this time is not old after all. */
  heardBefore?: number;
  removedProject?: string;
  isRetention?: true;
}

export interface Deleted {
  /** Of the batches, each of which is gone through twice. */
  next: number;
  /** Each project's entry in the audit log. */
  entries: { project: string; id: number; runs: number }[];
  scrubJob?: string;
}

interface Batch {
  project: string;
  keys: number[];
  /** The project's runs in this deletion, or null in its last batch. */
  of: number | null;
}

/** Judged again under the runs' locks, so of two deletions that found the same run only one takes it. */
async function hideRuns(
  tx: Tx,
  { project, keys }: Batch,
  { heardBefore, isRetention }: DeletionOrder,
): Promise<string[]> {
  const where = { key: { in: keys }, heardAt: { lt: heardBefore }, NOT: { id: { startsWith: DISCARDED } } };
  const select = { key: true, project: true, id: true };
  await lockRuns(tx, (await tx.run.findMany({ where, select })).map(runTopic));
  const found = await tx.run.findMany({ where, select });
  const runs = isRetention ? await withoutKept(tx, project, found) : found;
  if (runs.length === 0) return [];
  const ids = runs.map(({ id }) => id);
  await upsertRows(
    tx,
    "Tombstone",
    ["project", "id"],
    ids.map((id) => ({ project, id })),
  );
  await noteDeletion(tx, project);
  await tx.accessRequest.deleteMany({ where: { projectName: project, runId: { in: ids } } });
  await tx.shareLink.deleteMany({ where: { projectName: project, runId: { in: ids } } });
  await removeAnnotations(tx, project, ids);
  await releaseObjects(tx, runs.map(runTopic));
  await hideForPurge(
    tx,
    runs.map(({ key }) => key),
  );
  return runs.map(runTopic);
}

/** Each commit brings one entry up to date, so the record is true wherever the work is cut short. */
async function record(
  tx: Tx,
  order: DeletionOrder,
  { project, of }: Batch,
  state: Deleted,
  more: number,
): Promise<Deleted> {
  const before = state.entries.find((entry) => entry.project === project);
  const runs = (before?.runs ?? 0) + more;
  if (runs === 0) return state;
  const detail =
    of === null ? `${runs} ${runs === 1 ? "run" : "runs"}${order.wording}` : `${runs} of ${of} runs so far`;
  const data = { ...order.actor, action: "runs.delete", project, subject: order.subject, detail };
  const { id } = await (before
    ? tx.auditEntry.update({ where: { id: before.id }, data })
    : tx.auditEntry.create({ data }));
  return { ...state, entries: [...state.entries.filter((entry) => entry !== before), { project, id, runs }] };
}

async function hideBatch(
  attempt: Attempt<DeletionOrder, Deleted>,
  batch: Batch,
  after: Progress<Deleted>,
): Promise<void> {
  let topics: string[] = [];
  await attempt.step(async (tx) => {
    const hidden = await hideRuns(tx, batch, attempt.input);
    topics = [...hidden, listTopic(batch.project)];
    await notifyOthers(tx, topics);
    return { ...after, state: await record(tx, attempt.input, batch, after.state, hidden.length) };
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
