// Long work is a row in the Job table. Whoever holds the row does the work in small commits, and saves how far it has
// got, so that after a kill any instance goes on from there.
import { randomUUID } from "node:crypto";
import type { Tx } from "../../db/client";
import { insertRows, sql } from "../../db/sql";

export interface Progress<State> {
  state: State;
  /** In any unit, for the share that is shown. */
  done: number;
  total: number;
}

export interface Attempt<Input, State> {
  readonly input: Input;
  /** As last saved, by this attempt or an earlier one. */
  readonly state: State | null;
  /**
   * Commits `work` together with the progress that it gives, or neither if another process has taken the job over.
   * Anything done outside a step may be done twice.
   */
  step(work: (tx: Tx) => Promise<Progress<State>>): Promise<State>;
}

/** Input and state are stored as JSON. The last state is the job's result, so it must hold no run content. */
export interface JobKind<Input = never, State = unknown> {
  name: string;
  /** How many of this kind one process works on at a time. */
  atOnce?: number;
  /** Without it, a job that fails is tried again for ever, less and less often. */
  maxFailures?: number;
  run(attempt: Attempt<Input, State>): Promise<void>;
}

export interface NewJob<Input> {
  /** Shown to every admin, so it holds no run content. */
  title: string;
  input: Input;
  /** Nothing is queued if a job has this id already. An ended job's id stays taken for a week. */
  id?: string;
  dueAt?: number;
}

/** Queue a job in the transaction of the change that calls for it. Gives its id. */
export async function queueJob<Input, State>(
  tx: Tx,
  kind: JobKind<Input, State>,
  { title, input, id = randomUUID(), dueAt = 0 }: NewJob<Input>,
): Promise<string> {
  const row = { id, kind: kind.name, title, input: JSON.stringify(input), dueAt, createdAt: Date.now() };
  await insertRows(tx, "Job", [row], sql`ON CONFLICT DO NOTHING`);
  return id;
}
