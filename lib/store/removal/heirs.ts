// A child run or a later turn that names no end user is found through the run that does. When that one is deleted first,
// it leaves its end user's hash to them, or nothing could say any more whose words they hold.
import type { Rows, Tx } from "../../db/client";
import { labelHash } from "../../db/label-hash";
import { upsertRows } from "../../db/sql";
import { END_USER_KINDS, INHERITED_USER, NO_END_USER } from "../../index/labels";
import { groupBy } from "../../json/group-by";
import type { Secrets } from "../../site/secrets";
import { STILL_THERE } from "./purge";

type Relative = Pick<Rows.Run, "key" | "project" | "id" | "thread" | "listedAt" | "parentRun">;

const select = { key: true, project: true, id: true, thread: true, listedAt: true, parentRun: true };
const UNNAMED = { ...NO_END_USER, ...STILL_THERE };

/** In any project. An id is unique only in its own, so a child elsewhere counts only if no other run has that id. */
async function childrenByParent(tx: Tx, project: string, ids: string[]): Promise<Map<string | null, Relative[]>> {
  const children = await tx.run.findMany({ where: { parentRun: { in: ids }, ...UNNAMED }, select });
  const namesakes = children.every((child) => child.project === project)
    ? []
    : await tx.project.findMany({
        where: { NOT: { name: project } },
        select: { runs: { where: { id: { in: ids } }, select: { id: true } } },
      });
  const inDoubt = new Set<string | null>(namesakes.flatMap(({ runs }) => runs.map(({ id }) => id)));
  const sure = children.filter((child) => child.project === project || !inDoubt.has(child.parentRun));
  return groupBy(sure, ({ parentRun }) => parentRun);
}

/** Finds a run's children and its thread's next turn. The turns after that one are found through it. */
async function heirFinder(tx: Tx, project: string, runs: Relative[]): Promise<(run: Relative) => Promise<Relative[]>> {
  const ids = runs.map(({ id }) => id);
  const children = await childrenByParent(tx, project, ids);
  const inThreads = { project, thread: { in: runs.flatMap(({ thread }) => thread ?? []) }, ...UNNAMED };
  const withUnnamed = new Set((await tx.run.groupBy({ by: ["thread"], where: inThreads })).map(({ thread }) => thread));
  return async ({ key, id, thread, listedAt }) => {
    const where = {
      project,
      thread,
      listedAt: { gte: listedAt },
      OR: [{ listedAt: { gt: listedAt } }, { key: { gt: key } }],
      ...UNNAMED,
    };
    const next = withUnnamed.has(thread)
      ? await tx.run.findMany({ where, select, orderBy: [{ listedAt: "asc" }, { key: "asc" }], take: 1 })
      : [];
    return [...(children.get(id) ?? []), ...next];
  };
}

/** Call it before the runs are hidden. */
export async function leaveEndUsersToHeirs(tx: Tx, secrets: Secrets, project: string, keys: number[]): Promise<void> {
  const where = { runKey: { in: keys }, kind: { in: [...END_USER_KINDS, INHERITED_USER] } };
  const labels = await tx.label.findMany({ where });
  if (labels.length === 0) return;
  const hashes = new Map(keys.map((key) => [key, new Set<string>()]));
  for (const { runKey, kind, value } of labels)
    hashes.get(runKey)?.add(kind === "user" ? labelHash(secrets, project, "user", value) : value);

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
