// A page of a project's threads or end users, with their figures.
import { database, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, identifier, join, query, sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { countRunsOf } from "../../index/totals/counting";
import { reaches, type Level } from "../../levels/level";
import type { Scan } from "../../reader/scan";
import { groupsIn, storedGroups, type Groups, type GroupPage } from "./period";
import type { GroupView, UsersQuery } from "./view";

const SORT_COLUMNS = { last: [], runs: ["runs"], failed: ["failed"], cost: ["cost"] };

export function needsLevel(what: string, level: Level): Refusal {
  return new Refusal(403, "level_too_high", `${what} needs the level ${level}. Ask an admin to raise yours.`);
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

async function ofAllTime(groups: Groups, { sort, from, to }: GroupPage): Promise<Rows.RunGroup[]> {
  const order = [...SORT_COLUMNS[sort], "lastAt", "value"].map((column) => sql`${identifier(column)} DESC`);
  // A few groups are found by their values and then sorted, where a planner would walk the index of the order.
  const chosen = sql`WITH "chosen" AS ${groups.among.length === 0 ? sql`NOT` : empty} MATERIALIZED (SELECT * FROM ${storedGroups(groups)})`;
  const statement = sql`${chosen} SELECT * FROM "chosen" ORDER BY ${join(order)} LIMIT ${to - from} OFFSET ${from}`;
  return from === 0 ? query(await database(), statement) : queryAside(statement);
}

export async function readGroups(
  { level, ...groups }: Groups & { level: Level },
  asked: UsersQuery,
  scan?: Scan,
): Promise<{ groups: GroupView[]; next: string | null }> {
  const { sort, limit, since, until } = asked;
  if (sort === "cost" && !reaches(level, "usage")) throw needsLevel("Sorting by cost", "usage");
  await countRunsOf([groups.project]);
  const from = Number(asked.cursor ?? 0);
  const page = { sort, from, to: from + limit + 1 };
  const rows = await ((since ?? until) === undefined
    ? ofAllTime(groups, page)
    : groupsIn(groups, { since, until }, page, scan));
  return {
    groups: rows.slice(0, limit).map((row) => shown(row, level)),
    next: rows.length > limit ? String(from + limit) : null,
  };
}
