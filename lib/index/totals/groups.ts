// Keeps a row for each thread and end user. A run's part in one is kept too, so that it can be taken away again.
import type { Rows, Tx } from "../../db/client";
import { inBatches, insertRows, join, query, sql, type Sql } from "../../db/sql";
import type { Contribution } from "./contribution";

const GROUPS_AT_ONCE = 200;

export const GROUP_KINDS = ["thread", "user"] as const;

export type GroupKind = (typeof GROUP_KINDS)[number];

type Grouped = Pick<Rows.Run, "key" | "project" | "listedAt" | "isOther"> & Record<GroupKind, string | null>;

/** A run's rows of "GroupedRun". A run that no list shows has none. */
export function groupsOf(run: Grouped, contribution: Contribution | null): Rows.GroupedRun[] {
  if (contribution === null || run.isOther) return [];
  const [{ project, listedAt }, [, failed, , [, , cost, unpriced]]] = [run, contribution];
  return GROUP_KINDS.flatMap((kind) => {
    const value = run[kind];
    return value ? { runKey: Number(run.key), project, kind, value, listedAt, failed, cost, unpriced } : [];
  });
}

function changesOf(before: readonly Rows.GroupedRun[], after: readonly Rows.GroupedRun[]): Rows.RunGroup[] {
  const changes = new Map<string, Rows.RunGroup>();
  function add({ project, kind, value, failed, cost, unpriced }: Rows.GroupedRun, sign: 1 | -1): void {
    const key = JSON.stringify([project, kind, value]);
    const none = {
      project,
      kind,
      value,
      runs: 0,
      failed: 0,
      cost: 0,
      withCost: 0,
      unpriced: 0,
      firstAt: "",
      lastAt: "",
    };
    const change = changes.get(key) ?? none;
    change.runs += sign;
    change.failed += failed ? sign : 0;
    change.cost += sign * (cost ?? 0);
    change.withCost += cost === null ? 0 : sign;
    change.unpriced += unpriced ? sign : 0;
    changes.set(key, change);
  }
  for (const row of before) add(row, -1);
  for (const row of after) add(row, 1);
  return [...changes.values()];
}

const ADDED = sql`ON CONFLICT ("project", "kind", "value") DO UPDATE SET "runs" = "RunGroup"."runs" + excluded."runs",
  "failed" = "RunGroup"."failed" + excluded."failed", "cost" = "RunGroup"."cost" + excluded."cost",
  "withCost" = "RunGroup"."withCost" + excluded."withCost", "unpriced" = "RunGroup"."unpriced" + excluded."unpriced"`;

function endOf(end: Sql): Sql {
  return sql`(SELECT ${end}("listedAt") FROM "GroupedRun" WHERE "project" = "RunGroup"."project"
    AND "kind" = "RunGroup"."kind" AND "value" = "RunGroup"."value")`;
}

/** Replaces what these runs have added. The caller holds the lock on the totals. */
export async function regroup(tx: Tx, keys: readonly number[], after: readonly Rows.GroupedRun[]): Promise<void> {
  if (keys.length === 0) return;
  const theirs = sql`"GroupedRun" WHERE "runKey" IN (${join(keys)})`;
  const before = await query<Rows.GroupedRun>(tx, sql`SELECT * FROM ${theirs}`);
  if (before.length > 0) await query(tx, sql`DELETE FROM ${theirs}`);
  await insertRows(tx, "GroupedRun", after);
  for (const batch of inBatches(changesOf(before, after), GROUPS_AT_ONCE)) {
    await insertRows(tx, "RunGroup", batch, ADDED);
    const names = batch.map(({ project, kind, value }) => sql`(${project}, ${kind}, ${value})`);
    const changed = sql`("project", "kind", "value") IN (SELECT * FROM (VALUES ${join(names)}) AS "names")`;
    await query(tx, sql`DELETE FROM "RunGroup" WHERE ${changed} AND "runs" + 0 <= 0`);
    await query(
      tx,
      sql`UPDATE "RunGroup" SET "firstAt" = ${endOf(sql`min`)}, "lastAt" = ${endOf(sql`max`)} WHERE ${changed}`,
    );
  }
}
