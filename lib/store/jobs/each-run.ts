import { database, type Prisma, type Rows } from "../../db/client";
import { codeOf } from "../../errors/refusal";
import { RUN_DELETED } from "../draft/deleted";
import { DISCARDED } from "../removal/purge";
import type { Attempt } from "./job";

export type RunRow = Pick<Rows.Run, "key" | "project" | "id" | "source">;

/** How far a walk over runs has got. */
export interface Walk {
  /** Every run with this key or a higher one has had its turn. */
  below: number;
  done: number;
  total: number;
}

interface WalkOptions<State> {
  where: Prisma.RunWhereInput;
  atOnce: number;
  /** The rest of the job's state. `visit` may change it, and it is saved with each batch. */
  extra: Omit<State, keyof Walk>;
  visit(run: RunRow): Promise<unknown>;
}

/** Visits the runs that exist when a job begins, newest first. After a kill, the last batch is visited again. */
export async function walkRuns<State extends Walk>(
  attempt: Attempt<unknown, State>,
  { where: chosen, atOnce, extra, visit }: WalkOptions<State>,
): Promise<void> {
  const db = await database();
  const where = { ...chosen, NOT: { id: { startsWith: DISCARDED } } };
  let walk: Walk = attempt.state ?? { below: Number.MAX_SAFE_INTEGER, done: 0, total: await db.run.count({ where }) };
  const unlessDeleted = (error: unknown): unknown => (codeOf(error) === RUN_DELETED ? null : Promise.reject(error));
  for (;;) {
    const runs = await db.run.findMany({
      where: { ...where, key: { lt: walk.below } },
      select: { key: true, project: true, id: true, source: true },
      orderBy: { key: "desc" },
      take: atOnce,
    });
    await Promise.all(runs.map((run) => visit(run).catch(unlessDeleted)));
    const { done, total } = (walk = { below: runs.at(-1)?.key ?? 0, done: walk.done + runs.length, total: walk.total });
    await attempt.step(async () => ({ state: { ...extra, ...walk } as State, done, total }));
    if (runs.length < atOnce) return;
  }
}
