// A child run or a later turn that names no end user is found through the run that does. When that one is deleted first,
// it leaves its end user's hash to them, or nothing could say any more whose words they hold.
import type { Rows, Tx } from "../../db/client";
import { labelHash } from "../../db/label-hash";
import { upsertRows } from "../../db/sql";
import { END_USER_KINDS, INHERITED_USER, NO_END_USER } from "../../index/labels";
import { groupBy } from "../../json/group-by";
import type { Secrets } from "../../site/secrets";
import { lockRuns } from "../draft/lock";
import { runsWithIds } from "./namesakes";
import { STILL_THERE } from "./purge";

type Relative = Pick<Rows.Run, "key" | "project" | "id" | "thread" | "listedAt" | "parentRun">;

const select = { key: true, project: true, id: true, thread: true, listedAt: true, parentRun: true };
const UNNAMED = { ...NO_END_USER, ...STILL_THERE };

/** An erasure gives an heir a new key, and on PostgreSQL would not see what a deletion is leaving to the old one. */
function lockInheritance(tx: Tx): Promise<void> {
  return lockRuns(tx, ["inheritance"]);
}

/** In any project. A child elsewhere counts only if no other run has had its parent's id. */
async function childrenByParent(tx: Tx, project: string, ids: string[]): Promise<Map<string | null, Relative[]>> {
  const children = await tx.run.findMany({ where: { parentRun: { in: ids }, ...UNNAMED }, select });
  const namesakes = children.every((child) => child.project === project) ? [] : await runsWithIds(tx, ids);
  const inDoubt = new Set<string | null>(namesakes.flatMap((run) => (run.project === project ? [] : run.id)));
  const sure = children.filter((child) => child.project === project || !inDoubt.has(child.parentRun));
  return groupBy(sure, ({ parentRun }) => parentRun);
}

function isBefore(one: Relative, other: Relative): boolean {
  return one.listedAt === other.listedAt ? one.key < other.key : one.listedAt < other.listedAt;
}

function nextUnnamedTurn(tx: Tx, { project, thread, listedAt, key }: Relative): Promise<Relative | null> {
  const isLater = { listedAt: { gte: listedAt }, OR: [{ listedAt: { gt: listedAt } }, { key: { gt: key } }] };
  const where = { project, thread, ...isLater, ...UNNAMED };
  return tx.run.findFirst({ where, select, orderBy: [{ listedAt: "asc" }, { key: "asc" }] });
}

/** Finds a run's children and its thread's next turn. The turns after that one are found through it. */
async function heirFinder(tx: Tx, project: string, runs: Relative[]): Promise<(run: Relative) => Promise<Relative[]>> {
  const ids = runs.map(({ id }) => id);
  const children = await childrenByParent(tx, project, ids);
  const inThreads = { project, thread: { in: runs.flatMap(({ thread }) => thread ?? []) }, ...UNNAMED };
  const withUnnamed = new Set((await tx.run.groupBy({ by: ["thread"], where: inThreads })).map(({ thread }) => thread));
  // The next turn may be far off in a long thread, and is the same for all the turns up to it.
  const found = new Map<string | null, { after: Relative; next: Relative | null }>();
  async function nextTurnOf(run: Relative): Promise<Relative | null> {
    const known = found.get(run.thread);
    if (known && isBefore(known.after, run) && (known.next === null || isBefore(run, known.next))) return known.next;
    const next = await nextUnnamedTurn(tx, run);
    found.set(run.thread, { after: run, next });
    return next;
  }
  return async (run) => {
    const next = withUnnamed.has(run.thread) ? await nextTurnOf(run) : null;
    return [...(children.get(run.id) ?? []), ...(next === null ? [] : [next])];
  };
}

/** For a run that an erasure replaces. */
export async function moveInheritance(tx: Tx, from: number, to: number): Promise<void> {
  await lockInheritance(tx);
  await tx.label.updateMany({ where: { runKey: from, kind: INHERITED_USER }, data: { runKey: to } });
}

/** Call it before the runs are hidden. */
export async function leaveEndUsersToHeirs(tx: Tx, secrets: Secrets, project: string, keys: number[]): Promise<void> {
  const where = { runKey: { in: keys }, kind: { in: [...END_USER_KINDS, INHERITED_USER] } };
  const labels = await tx.label.findMany({ where });
  if (labels.length === 0) return;
  await lockInheritance(tx);
  const hashes = new Map(keys.map((key) => [key, new Set<string>()]));
  const named = new Set(labels.flatMap(({ runKey, kind }) => (kind === INHERITED_USER ? [] : runKey)));
  for (const { runKey, kind, value } of labels) {
    // An heir that has named an end user since is theirs, and so are its own heirs.
    if (kind === INHERITED_USER && named.has(runKey)) continue;
    hashes.get(runKey)?.add(kind === "user" ? labelHash(secrets, project, "user", value) : value);
  }

  const runs = await tx.run.findMany({ where: { key: { in: keys } }, select, orderBy: { listedAt: "asc" } });
  const heirsOf = await heirFinder(tx, project, runs);
  const rows: Rows.Label[] = [];
  const waiting = new Map(runs.map((run) => [run.key, run]));
  for (const [key, run] of waiting) {
    waiting.delete(key);
    const left = [...(hashes.get(key) ?? [])];
    for (const heir of left.length === 0 ? [] : await heirsOf(run)) {
      // An heir that goes in the same commit passes them on.
      const own = hashes.get(heir.key);
      for (const value of left) {
        if (own === undefined) rows.push({ runKey: heir.key, project: heir.project, kind: INHERITED_USER, value });
        else if (!own.has(value)) {
          own.add(value);
          waiting.set(heir.key, heir);
        }
      }
    }
  }
  await upsertRows(tx, "Label", ["runKey", "kind", "value"], rows, ["project"]);
}
