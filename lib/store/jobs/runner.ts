import { setTimeout as sleep } from "node:timers/promises";
import { database } from "../../db/client";
import { query, sql } from "../../db/sql";
import { isDatabaseAway } from "../../db/unavailable";
import { Refusal } from "../../errors/refusal";
import { HOUR_MS } from "../../site/durations";
import { logError } from "../../site/log";
import { repeat } from "../../site/repeat";
import { writerThreads } from "../../site/writer-threads";
import { attemptJob } from "./attempt";
import type { JobKind } from "./job";

const LOOK_EVERY_MS = 200;
const WATCH_EVERY_MS = 40;
const DEFAULT_AT_ONCE = 4;
const ENDED_KEPT_MS = 7 * 24 * HOUR_MS;

export const JOB_UNFINISHED = "job_unfinished";

/** Works on the jobs that are due, oldest first, until shutdown. Each kind has its own turns, so none waits for another. */
export function startJobs(kinds: readonly JobKind[]): void {
  const lanes = new Map(kinds.map((kind) => [kind.name, { kind, running: new Set<string>() }]));
  repeat("Looking for jobs", LOOK_EVERY_MS, async () => {
    const db = await database();
    const due = sql`FROM "Job" WHERE "endedAt" IS NULL AND "dueAt" <= ${Date.now()}`;
    for (const { kind: name } of await query<{ kind: string }>(db, sql`SELECT DISTINCT "kind" ${due}`)) {
      const lane = lanes.get(name);
      if (lane === undefined) continue;
      const { kind, running } = lane;
      const room = (kind.atOnce ?? DEFAULT_AT_ONCE) - running.size;
      const next = sql`SELECT "id" ${due} AND "kind" = ${name} ORDER BY "createdAt" LIMIT ${room}`;
      for (const { id } of await query<{ id: string }>(db, next)) {
        if (running.has(id)) continue;
        running.add(id);
        void attemptJob(kind, id)
          .catch((error: unknown) => logError("A job could not be taken or put down", error, { job: id }))
          .finally(() => running.delete(id));
      }
    }
  });
  repeat("Forgetting ended jobs", HOUR_MS, async () => {
    await (await database()).job.deleteMany({ where: { endedAt: { lt: Date.now() - ENDED_KEPT_MS } } });
  });
}

async function watchJob<Input, State>(
  kind: JobKind<Input, State>,
  id: string,
  patienceMs: number,
): Promise<State | null> {
  const db = await database();
  for (const deadline = performance.now() + patienceMs; ;) {
    const job = await db.job.findUniqueOrThrow({ where: { id }, omit: { input: true } });
    const isDue = job.dueAt !== null && job.dueAt <= Date.now();
    if (job.endedAt !== null && job.error === null) return JSON.parse(job.state ?? "null") as State | null;
    if (job.error !== null && job.holder === null && !isDue) {
      const outlook = job.endedAt === null ? "A running server tries again by itself." : "It was given up.";
      throw new Refusal(503, JOB_UNFINISHED, `${job.title} has not finished. ${job.error} ${outlook}`);
    }
    if (isDue && writerThreads().delegate === undefined) await attemptJob(kind, id);
    else if (performance.now() < deadline) await sleep(WATCH_EVERY_MS);
    else throw new Refusal(503, JOB_UNFINISHED, `${job.title} is still under way.`);
  }
}

/**
 * Waits for a job, and gives its last state. A server leaves the work to its background thread, and a command does it
 * itself unless another process is at it. If it fails, or others take longer than `patienceMs`, it stays queued.
 */
export async function finishJob<Input, State>(
  kind: JobKind<Input, State>,
  id: string,
  patienceMs = Infinity,
): Promise<State | null> {
  return watchJob(kind, id, patienceMs).catch((error: unknown) => {
    if (!isDatabaseAway(error)) throw error;
    // The job is committed, so a plain failure would say that nothing was deleted or changed.
    const outlook = "The work is not cancelled: a running server finishes it once the database is back.";
    throw new Refusal(503, JOB_UNFINISHED, `The database went out of reach. ${outlook}`);
  });
}
