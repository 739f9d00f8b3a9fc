// One process's turn at one job. It holds the row by a lease, which runs out soon after the process dies.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, transaction, type Prisma, type Rows, type Tx } from "../../db/client";
import { isDatabaseUnavailable } from "../../db/unavailable";
import { isDiskFull } from "../../errors/disk-full";
import { isRefusal, messageOf } from "../../errors/refusal";
import { logError } from "../../site/log";
import { shutdown } from "../../site/shutdown";
import type { Attempt, JobKind, Progress } from "./job";

const LEASE_MS = 6000;
const RENEWAL_MS = 1500;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;

/** The job has gone to another process, or this one is stopping. */
class Interrupted extends Error {}

/** Only a refusal's words are sure to hold no run content. */
function causeOf(error: unknown): string {
  if (isRefusal(error)) return messageOf(error);
  if (isDiskFull(error)) return "The database's disk is full. Make room on it.";
  return isDatabaseUnavailable(error) ? "The database was busy or out of reach." : "The server's log has the cause.";
}

class HeldJob<Input, State> implements Attempt<Input, State> {
  readonly input: Input;
  state: State | null;
  private failures: number;

  constructor(private readonly row: Rows.Job) {
    this.input = JSON.parse(row.input as string) as Input;
    this.state = JSON.parse(row.state ?? "null") as State | null;
    this.failures = row.failures;
  }

  async step(work: (tx: Tx) => Promise<Progress<State>>): Promise<State> {
    // Queries on SQLite never yield to other work by themselves.
    await nextTurn();
    if (shutdown().signal.aborted) throw new Interrupted();
    this.state = await transaction(async (tx) => {
      const { state, done, total } = await work(tx);
      const progress = { state: JSON.stringify(state), done, total, dueAt: Date.now() + LEASE_MS };
      if (!(await this.change(tx, done > this.row.done ? { ...progress, failures: 0, error: null } : progress)))
        throw new Interrupted();
      if (done > this.row.done) [this.row.done, this.failures] = [done, 0];
      return state;
    });
    return this.state;
  }

  async change(db: Tx, data: Prisma.JobUpdateManyMutationInput): Promise<boolean> {
    return (await db.job.updateMany({ where: { id: this.row.id, holder: this.row.holder }, data })).count > 0;
  }

  afterFailure(error: unknown, maxFailures = Infinity): Prisma.JobUpdateManyMutationInput {
    if (error instanceof Interrupted) return { dueAt: 0 };
    if (this.failures === 0) logError("A job failed", error, { job: this.row.id, kind: this.row.kind });
    const failures = this.failures + 1;
    const dueAt = Date.now() + Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures);
    return { failures, error: causeOf(error), ...(failures < maxFailures ? { dueAt } : ending()) };
  }
}

function ending(): Prisma.JobUpdateManyMutationInput {
  return { input: null, dueAt: null, endedAt: Date.now() };
}

/** Takes a job if it is due, and works on it until it ends or fails. */
export async function attemptJob<Input, State>(kind: JobKind<Input, State>, id: string): Promise<void> {
  const db = await database();
  const holder = randomUUID();
  const lease = (): { dueAt: number } => ({ dueAt: Date.now() + LEASE_MS });
  await db.job.updateMany({ where: { id, dueAt: { lte: Date.now() } }, data: { holder, ...lease() } });
  const row = await db.job.findUnique({ where: { id, holder } });
  if (row === null) return;

  const job = new HeldJob<Input, State>(row);
  // A renewal that fails is made up for by the next, or else the next step finds the job gone.
  const renewal = setInterval(() => void job.change(db, lease()).catch(() => {}), RENEWAL_MS);
  const outcome = await kind.run(job).then(
    () => ({ ...ending(), error: null }),
    (error: unknown) => job.afterFailure(error, kind.maxFailures),
  );
  clearInterval(renewal);
  await job.change(db, { ...outcome, holder: null });
}
