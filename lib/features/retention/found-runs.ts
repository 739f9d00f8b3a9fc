// The runs that a removal may take, as they stood at one moment, read a page at a time.
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, type Prisma, type Rows } from "../../db/client";
import { DISCARDED } from "../../store/removal/purge";

const FOUND_AT_ONCE = 2000;
export const ASKED_AT_ONCE = 500;

/** The site at one moment: its time, and the key of its latest run. */
export interface Moment {
  time: number;
  lastKey: number;
}

export type FoundRun = Pick<Rows.Run, "key" | "id" | "thread" | "listedAt" | "parentRun">;

export interface Found {
  project: string;
  keys: number[];
  /** An end user's child runs and later turns, which do not name them. */
  related: FoundRun[];
  /** All that hold an end user's words, the related ones included. */
  withWords?: FoundRun[];
}

export async function momentNow(): Promise<Moment> {
  const { _max } = await (await database()).run.aggregate({ _max: { key: true } });
  return { time: Date.now(), lastKey: _max.key ?? 0 };
}

export async function* pagesOfRuns(where: Prisma.RunWhereInput, { lastKey }: Moment): AsyncGenerator<FoundRun[]> {
  const db = await database();
  for (let after = 0; ; await nextTurn()) {
    const page = await db.run.findMany({
      where: {
        ...where,
        key: { gt: after },
        OR: [{ key: { lte: lastKey } }, { formerKey: { lte: lastKey } }],
        NOT: { id: { startsWith: DISCARDED } },
      },
      select: { key: true, id: true, thread: true, listedAt: true, parentRun: true },
      orderBy: { key: "asc" },
      take: FOUND_AT_ONCE,
    });
    yield page;
    if (page.length < FOUND_AT_ONCE) return;
    after = (page.at(-1) as FoundRun).key;
  }
}
