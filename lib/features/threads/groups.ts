// A page of a project's threads or end users, with their figures.
import { database, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, identifier, join, query, sql, type Sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { countRunsOf } from "../../index/totals/counting";
import type { GroupKind } from "../../index/totals/groups";
import { reaches, type Level } from "../../levels/level";
import type { GroupView, UsersQuery } from "./view";

const SORT_COLUMNS = { last: [], runs: ["runs"], failed: ["failed"], cost: ["cost"] };

interface Wanted {
  project: string;
  kind: GroupKind;
  level: Level;
  /** Each lists values, or selects them. A group must be in all. */
  among: Sql[];
}

export function needsLevel(what: string, level: Level): Refusal {
  return new Refusal(403, "level_too_high", `${what} needs the level ${level}. Ask an admin to raise yours.`);
}

/** The stored rows hold all of a group's runs. Those of a period are added up from the groups that were active in it. */
function rowsIn({ project, kind, among }: Wanted, { since, until }: UsersQuery): Sql {
  const conditions = [
    sql`"project" = ${project} AND "kind" = ${kind}`,
    ...among.map((set) => sql`"value" IN (${set})`),
  ];
  const groups = sql`"RunGroup" WHERE ${join(conditions, " AND ")}`;
  if (since === undefined && until === undefined) return sql`SELECT * FROM ${groups}`;
  const within = (last: string, first: string): Sql =>
    sql`${since === undefined ? empty : sql`AND ${identifier(last)} >= ${since}`} ${until === undefined ? empty : sql`AND ${identifier(first)} < ${until}`}`;
  return sql`SELECT "value", count(*) AS "runs", count(CASE WHEN "failed" THEN 1 END) AS "failed",
      coalesce(sum("cost"), 0) AS "cost", count("cost") AS "withCost", count(CASE WHEN "unpriced" THEN 1 END) AS "unpriced",
      min("listedAt") AS "firstAt", max("listedAt") AS "lastAt"
    FROM "GroupedRun" WHERE "project" = ${project} AND "kind" = ${kind} ${within("listedAt", "listedAt")}
      AND "value" IN (SELECT "value" FROM ${groups} ${within("lastAt", "firstAt")}) GROUP BY "value"`;
}

function shown(row: Rows.RunGroup, level: Level): GroupView {
  const hasCost = Number(row.withCost) > 0;
  return {
    id: row.value,
    runs: Number(row.runs),
    failed: Number(row.failed),
    first_at: row.firstAt,
    last_at: row.lastAt,
    ...(reaches(level, "usage") && {
      cost_usd: hasCost ? Number(row.cost) / 1e9 : null,
      cost_is_partial: hasCost && Number(row.unpriced) > 0,
    }),
  };
}

export async function readGroups(
  wanted: Wanted,
  asked: UsersQuery,
): Promise<{ groups: GroupView[]; next: string | null }> {
  if (asked.sort === "cost" && !reaches(wanted.level, "usage")) throw needsLevel("Sorting by cost", "usage");
  await countRunsOf([wanted.project]);
  const order = [...SORT_COLUMNS[asked.sort], "lastAt", "value"].map((column) => sql`${identifier(column)} DESC`);
  const offset = Number(asked.cursor ?? 0);
  const statement = sql`SELECT * FROM (${rowsIn(wanted, asked)}) AS "groups" ORDER BY ${join(order)} LIMIT ${asked.limit + 1} OFFSET ${offset}`;
  const isIndexed = (asked.since ?? asked.until ?? asked.cursor) === undefined;
  const rows = await (isIndexed
    ? query<Rows.RunGroup>(await database(), statement)
    : queryAside<Rows.RunGroup>(statement));
  return {
    groups: rows.slice(0, asked.limit).map((row) => shown(row, wanted.level)),
    next: rows.length > asked.limit ? String(offset + asked.limit) : null,
  };
}
