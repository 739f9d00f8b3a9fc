// The stored rows hold all of a group's runs, so those of a period are added up from the runs' own parts.
import { database, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, identifier, join, query, sql, type Sql } from "../../db/sql";
import type { GroupKind } from "../../index/totals/groups";
import { runsOf, slicesOf, type Leg, type Period, type Scan } from "../../reader/scan";
import type { UsersQuery } from "./view";

const SLICE_GROUPS = 1000;

export interface Groups {
  project: string;
  kind: GroupKind;
  /** Each lists values, or selects them. A group must be in all. */
  among: Sql[];
}

/** Which rows of the order are wanted. */
export interface GroupPage {
  sort: UsersQuery["sort"];
  from: number;
  to: number;
}

type Row = Rows.RunGroup;

export function storedGroups({ project, kind, among }: Groups): Sql {
  const conditions = among.map((set) => sql`AND "value" IN (${set})`);
  return sql`"RunGroup" WHERE "project" = ${project} AND "kind" = ${kind} ${join([empty, ...conditions], " ")}`;
}

function byLatest(left: Pick<Row, "lastAt" | "value">, right: Pick<Row, "lastAt" | "value">): number {
  const key = left.lastAt === right.lastAt ? "value" : "lastAt";
  return left[key] < right[key] ? 1 : -1;
}

function inOrder(rows: Row[], sort: GroupPage["sort"]): Row[] {
  return rows.sort((left, right) => (sort === "last" ? 0 : right[sort] - left[sort]) || byLatest(left, right));
}

function addedUp(groups: Groups, { since, until }: Period, more: Sql = empty): Promise<Row[]> {
  const within = (last: string, first: string): Sql =>
    sql`${since === undefined ? empty : sql`AND ${identifier(last)} >= ${since}`} ${until === undefined ? empty : sql`AND ${identifier(first)} < ${until}`}`;
  // Kept apart, or a planner would look for these groups among all that were active since.
  return queryAside(sql`WITH "chosen" AS MATERIALIZED (SELECT "value", "firstAt", "lastAt" FROM ${storedGroups(groups)} ${more})
    SELECT "value", count(*) AS "runs", count(CASE WHEN "failed" THEN 1 END) AS "failed",
      coalesce(sum("cost"), 0) AS "cost", count("cost") AS "withCost", count(CASE WHEN "unpriced" THEN 1 END) AS "unpriced",
      min("listedAt") AS "firstAt", max("listedAt") AS "lastAt"
    FROM "GroupedRun" WHERE "project" = ${groups.project} AND "kind" = ${groups.kind} ${within("listedAt", "listedAt")}
      AND "value" IN (SELECT "value" FROM "chosen" WHERE TRUE ${within("lastAt", "firstAt")}) GROUP BY "value"`);
}

/** The period's newest runs name the groups that were active last. */
async function latest(groups: Groups, period: Period, { from, to }: GroupPage, leg?: Leg): Promise<Row[]> {
  type Active = Pick<Row, "value" | "lastAt">;
  const found = new Set<string>();
  for await (const { condition } of slicesOf(groups.project, period, leg)) {
    const rows = await queryAside<Active>(sql`SELECT "value", max("listedAt") AS "lastAt" FROM "GroupedRun"
      WHERE "runKey" IN (SELECT "key" FROM "Run" WHERE ${condition}) AND "kind" = ${groups.kind} GROUP BY "value"`);
    for (const { value } of rows.sort(byLatest)) found.add(value);
    if (found.size >= to) break;
  }
  const values = [...found].slice(from, to);
  return values.length === 0 ? [] : inOrder(await addedUp({ ...groups, among: [join(values)] }, period), "last");
}

/** Goes through all groups, a slice at a time, and keeps the largest. */
async function largest(groups: Groups, period: Period, { sort, from, to }: GroupPage, leg?: Leg): Promise<Row[]> {
  let kept: Row[] = [];
  for (let after = ""; ;) {
    const ahead = sql`AND "value" > ${after}`;
    const [last] = await query<{ value: string }>(
      await database(),
      sql`SELECT "value" FROM ${storedGroups(groups)} ${ahead} ORDER BY "value" LIMIT 1 OFFSET ${SLICE_GROUPS - 1}`,
    );
    const rows = await addedUp(groups, period, last ? sql`${ahead} AND "value" <= ${last.value}` : ahead);
    kept = inOrder([...kept, ...rows], sort).slice(0, to);
    if (last === undefined) return kept.slice(from);
    await leg?.advance(rows.reduce((sum, { runs }) => sum + runs, 0));
    after = last.value;
  }
}

export function groupsIn(groups: Groups, period: Period, page: GroupPage, scan?: Scan): Promise<Row[]> {
  const read = page.sort === "last" && groups.among.length === 0 ? latest : largest;
  return read(groups, period, page, scan?.expect(runsOf(groups.project, period)));
}
