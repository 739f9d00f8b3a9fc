// Turns a selection into the keys of its runs. A deletion works from these alone, so it takes nothing that comes later.
import type { Prisma } from "../../db/client";
import { inBatches } from "../../db/sql";
import { END_USER_KINDS } from "../../index/labels";
import { resumesWithout, unlabelledResumes } from "../../reader/unlabelled-resumes";
import { ASKED_AT_ONCE, pagesOfRuns, type Found, type FoundRun, type Moment } from "./found-runs";
import { relatedTo } from "./related-runs";
import { runsChosen, type RemovalSelection } from "./selection";

const KINDS_CHOSEN_BY: Partial<Record<RemovalSelection["by"], string[]>> = {
  user: END_USER_KINDS,
  tag: ["tag", "tag hash"],
};

/** The keys of the runs that go on with a turn of `runs`, and do not repeat the label that those were chosen by. */
async function resumesOf(
  runs: readonly FoundRun[],
  { project, kinds, theirs }: { project: string; kinds: string[]; theirs: Prisma.RunWhereInput },
  moment: Moment,
): Promise<Set<number>> {
  const found = new Set<number>();
  const proven = new Map<string, Set<number>>();
  for (const batch of inBatches([...new Set(runs.flatMap(({ thread }) => thread ?? []))], ASKED_AT_ONCE)) {
    for await (const page of pagesOfRuns({ project, thread: { in: batch }, ...resumesWithout(kinds) }, moment)) {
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
  for await (const page of pagesOfRuns({ ...theirs, ...only }, moment)) {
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
