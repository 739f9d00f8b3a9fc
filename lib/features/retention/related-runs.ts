// The runs that may hold an end user's words, though they name no end user.
import { database } from "../../db/client";
import { inBatches } from "../../db/sql";
import { INHERITED_USER, NO_END_USER } from "../../index/labels";
import { runsWithIds } from "../../store/removal/namesakes";
import { ASKED_AT_ONCE, pagesOfRuns, type Found, type FoundRun, type Moment } from "./found-runs";

/** A child run is given the user's words, and a later turn their history. One that names another end user is theirs. */
export async function relatedTo(runs: readonly FoundRun[], project: string, moment: Moment): Promise<FoundRun[]> {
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
      for await (const page of pagesOfRuns({ project, ...NO_END_USER, ...condition }, moment)) {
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

/** Adds the runs that were related to an end user's runs which have since been deleted, and what is related to them. */
export async function addHeirs(targets: readonly Found[], hashes: string[], moment: Moment): Promise<void> {
  for (const { project, keys, related, withWords } of targets) {
    const labels = await (
      await database()
    ).label.findMany({ where: { project, kind: INHERITED_USER, value: { in: hashes } } });
    const heirs: FoundRun[] = [];
    for (const batch of inBatches(labels, ASKED_AT_ONCE)) {
      const key = { in: batch.map(({ runKey }) => runKey) };
      for await (const page of pagesOfRuns({ AND: { key }, ...NO_END_USER }, moment)) heirs.push(...page);
    }
    const taken = new Set(keys.concat(related.map(({ key }) => key)));
    for (const run of heirs.concat(await relatedTo(heirs, project, moment))) {
      if (taken.has(run.key)) continue;
      taken.add(run.key);
      related.push(run);
      withWords?.push(run);
    }
  }
}

/** An id is unique only in its project, so a child is taken only if no other run, spared or deleted, has its parent's id. */
async function childrenOf(
  parents: readonly FoundRun[],
  project: string,
  taken: ReadonlySet<number>,
  moment: Moment,
): Promise<FoundRun[]> {
  const db = await database();
  const children: FoundRun[] = [];
  for (const batch of inBatches([...new Set(parents.map(({ id }) => id))], ASKED_AT_ONCE)) {
    for await (const page of pagesOfRuns({ project, ...NO_END_USER, parentRun: { in: batch } }, moment)) {
      const found = page.filter(({ key }) => !taken.has(key));
      if (found.length === 0) continue;
      const namesakes = await runsWithIds(db, [...new Set(found.flatMap(({ parentRun }) => parentRun ?? []))]);
      const inDoubt = new Set<string | null>(namesakes.flatMap(({ key, id }) => (key && taken.has(key) ? [] : id)));
      children.push(...found.filter(({ parentRun }) => !inDoubt.has(parentRun)));
    }
  }
  return children;
}

/** An agent that another one starts may write to a project of its own. Adds such children, and what is related to them. */
export async function addChildrenInOtherProjects(targets: readonly Found[], moment: Moment): Promise<void> {
  if (targets.length < 2) return;
  let latest = targets.flatMap(({ withWords = [] }) => withWords);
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
