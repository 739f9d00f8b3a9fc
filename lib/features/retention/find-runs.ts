// Turns a selection into the keys of its runs. A deletion works from these alone, so it takes nothing that comes later.
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, type Prisma, type Rows } from "../../db/client";
import { inBatches } from "../../db/sql";
import { END_USER_KINDS } from "../../index/labels";
import { resumesWithout, unlabelledResumes } from "../../reader/unlabelled-resumes";
import { DISCARDED } from "../../store/removal/purge";
import { runsChosen, type RemovalSelection } from "./selection";

const FOUND_AT_ONCE = 2000;
const ASKED_AT_ONCE = 500;
const NO_END_USER = { labels: { none: { kind: { in: END_USER_KINDS } } } };

const KINDS_CHOSEN_BY: Partial<Record<RemovalSelection["by"], string[]>> = {
  user: END_USER_KINDS,
  tag: ["tag", "tag hash"],
};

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
      select: { key: true, id: true, thread: true, listedAt: true, parentRun: true },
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
      for await (const page of pagesOf({ project, ...NO_END_USER, ...condition }, moment)) {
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

/** The keys of the runs that go on with a turn of `runs`, and do not repeat the label that those were chosen by. */
async function resumesOf(
  runs: readonly FoundRun[],
  { project, kinds, theirs }: { project: string; kinds: string[]; theirs: Prisma.RunWhereInput },
  moment: Moment,
): Promise<Set<number>> {
  const found = new Set<number>();
  const proven = new Map<string, Set<number>>();
  for (const batch of inBatches([...new Set(runs.flatMap(({ thread }) => thread ?? []))], ASKED_AT_ONCE)) {
    for await (const page of pagesOf({ project, thread: { in: batch }, ...resumesWithout(kinds) }, moment)) {
      for (const run of page) {
        const thread = run.thread as string;
        const keys = proven.get(thread) ?? new Set(await unlabelledResumes({ project, thread }, kinds, theirs));
        proven.set(thread, keys);
        if (keys.has(run.key)) found.add(run.key);
      }
    }
  }
  return found;
}

export async function findRuns(
  chosen: RemovalSelection,
  project: string,
  moment: Moment,
  only: Prisma.RunWhereInput = {},
): Promise<Found> {
  const keys: number[] = [];
  const labelled: FoundRun[] = [];
  const kinds = KINDS_CHOSEN_BY[chosen.by];
  const theirs = await runsChosen(chosen, project, moment.time);
  for await (const page of pagesOf({ ...theirs, ...only }, moment)) {
    keys.push(...page.map(({ key }) => key));
    if (kinds !== undefined) labelled.push(...page);
  }
  if (kinds === undefined) return { project, keys, related: [] };

  const resumes = await resumesOf(labelled, { project, kinds, theirs }, moment);
  const related = chosen.by === "user" ? await relatedTo(labelled, project, moment) : [];
  return {
    project,
    keys: [...keys, ...resumes],
    related: related.filter(({ key }) => !resumes.has(key)),
    withWords: [...labelled, ...related],
  };
}

/** An id is unique only in its project, so a child is taken only if no run that is spared has its parent's id. */
async function childrenOf(
  parents: readonly FoundRun[],
  project: string,
  taken: ReadonlySet<number>,
  moment: Moment,
): Promise<FoundRun[]> {
  const db = await database();
  const children: FoundRun[] = [];
  for (const batch of inBatches([...new Set(parents.map(({ id }) => id))], ASKED_AT_ONCE)) {
    for await (const page of pagesOf({ project, ...NO_END_USER, parentRun: { in: batch } }, moment)) {
      const found = page.filter(({ key }) => !taken.has(key));
      if (found.length === 0) continue;
      const projects = (await db.project.findMany({ select: { name: true } })).map(({ name }) => name);
      const namesakes = await db.run.findMany({
        where: {
          project: { in: projects },
          id: { in: [...new Set(found.flatMap(({ parentRun }) => parentRun ?? []))] },
        },
        select: { key: true, id: true },
      });
      const spared = new Set<string | null>(namesakes.filter(({ key }) => !taken.has(key)).map(({ id }) => id));
      children.push(...found.filter(({ parentRun }) => !spared.has(parentRun)));
    }
  }
  return children;
}

/** An agent that another one starts may write to a project of its own. Adds such children, and what is related to them. */
export async function addChildrenInOtherProjects(targets: readonly Found[], moment: Moment): Promise<void> {
  let latest = targets.length > 1 ? targets.flatMap(({ withWords = [] }) => withWords) : [];
  const taken = new Set(latest.map(({ key }) => key).concat(targets.flatMap(({ keys }) => keys)));
  while (latest.length > 0) {
    const next: FoundRun[] = [];
    for (const { project, related } of targets) {
      const children = await childrenOf(latest, project, taken, moment);
      for (const run of children.concat(await relatedTo(children, project, moment))) {
        if (taken.has(run.key)) continue;
        taken.add(run.key);
        related.push(run);
        next.push(run);
      }
    }
    latest = next;
  }
}
