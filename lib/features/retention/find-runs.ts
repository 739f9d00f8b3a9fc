// Turns a selection into the keys of its runs. A deletion works from these alone, so it takes nothing that comes later.
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, type Prisma, type Rows } from "../../db/client";
import { inBatches } from "../../db/sql";
import { END_USER_KINDS } from "../../index/labels";
import { DISCARDED } from "../../store/removal/purge";
import { runsChosen, type RemovalSelection } from "./selection";

const FOUND_AT_ONCE = 2000;
const ASKED_AT_ONCE = 500;

/** The site at one moment: its time, and the key of its latest run. */
export interface Moment {
  time: number;
  lastKey: number;
}

export type FoundRun = Pick<Rows.Run, "key" | "id" | "thread" | "listedAt">;

export interface Found {
  project: string;
  keys: number[];
  /** An end user's child runs and later turns, which do not name them. */
  related: FoundRun[];
}

export async function momentNow(): Promise<Moment> {
  const { _max } = await (await database()).run.aggregate({ _max: { key: true } });
  return { time: Date.now(), lastKey: _max.key ?? 0 };
}

async function* pagesOf(where: Prisma.RunWhereInput, { lastKey }: Moment): AsyncGenerator<FoundRun[]> {
  const db = await database();
  for (let after = 0; ; await nextTurn()) {
    const page = await db.run.findMany({
      where: {
        ...where,
        key: { gt: after },
        OR: [{ key: { lte: lastKey } }, { formerKey: { lte: lastKey } }],
        NOT: { id: { startsWith: DISCARDED } },
      },
      select: { key: true, id: true, thread: true, listedAt: true },
      orderBy: { key: "asc" },
      take: FOUND_AT_ONCE,
    });
    yield page;
    if (page.length < FOUND_AT_ONCE) return;
    after = (page.at(-1) as FoundRun).key;
  }
}

/** A child run is given the user's words, and a later turn their history. One that names another end user is theirs. */
async function relatedTo(runs: readonly FoundRun[], project: string, moment: Moment): Promise<FoundRun[]> {
  const related = new Map<number, FoundRun>();
  const threadsFrom = new Map<string, string>();
  for (let latest = runs; latest.length > 0;) {
    const threads = new Set<string>();
    for (const { thread, listedAt } of latest) {
      if (thread === null || (threadsFrom.get(thread) ?? "~") <= listedAt) continue;
      threadsFrom.set(thread, listedAt);
      threads.add(thread);
    }
    const conditions = [
      ...inBatches(latest, ASKED_AT_ONCE).map((batch) => ({ parentRun: { in: batch.map(({ id }) => id) } })),
      ...inBatches([...threads], ASKED_AT_ONCE).map((batch) => ({ thread: { in: batch } })),
    ];
    const next: FoundRun[] = [];
    for (const condition of conditions) {
      for await (const page of pagesOf(
        { project, labels: { none: { kind: { in: END_USER_KINDS } } }, ...condition },
        moment,
      )) {
        for (const run of page) {
          const isEarlier = "thread" in condition && run.listedAt < (threadsFrom.get(run.thread as string) as string);
          if (isEarlier || related.has(run.key)) continue;
          related.set(run.key, run);
          next.push(run);
        }
      }
    }
    latest = next;
  }
  return [...related.values()];
}

export async function findRuns(
  chosen: RemovalSelection,
  project: string,
  moment: Moment,
  only: Prisma.RunWhereInput = {},
): Promise<Found> {
  const keys: number[] = [];
  const ofUser: FoundRun[] = [];
  for await (const page of pagesOf({ ...(await runsChosen(chosen, project, moment.time)), ...only }, moment)) {
    keys.push(...page.map(({ key }) => key));
    if (chosen.by === "user") ofUser.push(...page);
  }
  return { project, keys, related: await relatedTo(ofUser, project, moment) };
}
