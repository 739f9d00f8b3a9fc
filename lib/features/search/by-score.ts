import { dialect, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, join, sql } from "../../db/sql";
import { selectRuns, type Selection } from "./select";

type Scored = Rows.Run & { score?: number };

/** No index holds a run's mean, so this adds up every score of the name, off the thread that serves. */
function scoredRuns(
  { projects, conditions, checks, terms, isAscending, after, limit }: Selection,
  name: string,
): Promise<Scored[]> {
  const bytewise = dialect() === "sqlite" ? empty : sql`COLLATE "C"`;
  const order = [sql`"score"`, sql`"listedAt"`, sql`"id" ${bytewise}`, sql`"project" ${bytewise}`];
  const all = [sql`NOT "hidden"`, ...conditions, ...checks, ...terms.map(({ holds }) => holds)];
  if (after !== null) all.push(sql`(${join(order)}) ${isAscending ? sql`>` : sql`<`} (${join(after)})`);
  return queryAside(
    sql`SELECT "Run".*, "score" FROM (SELECT "project" AS "owner", "runId", avg("number") AS "score" FROM "Score"
          WHERE "project" IN (${join(projects)}) AND "name" = ${name} AND "number" IS NOT NULL GROUP BY 1, 2) AS "means"
        CROSS JOIN "Run" WHERE "project" = "owner" AND "id" = "runId" AND ${join(all, " AND ")}
        ORDER BY ${join(order.map((column) => (isAscending ? column : sql`${column} DESC`)))} LIMIT ${limit}`,
  );
}

/** The runs that have the score, and after them those that lack it. */
export async function selectByScore(selection: Selection, name: string): Promise<Scored[]> {
  const { checks, after, limit } = selection;
  const isPastKnown = after?.[0] === null;
  const known = isPastKnown ? [] : await scoredRuns(selection, name);
  if (known.length === limit) return known;
  const lacks = sql`NOT EXISTS (SELECT 1 FROM "Score" WHERE "Score"."project" = "Run"."project" AND "runId" = "Run"."id"
    AND "name" = ${name} AND "number" IS NOT NULL)`;
  return [
    ...known,
    ...(await selectRuns({ ...selection, checks: [...checks, lacks], after: isPastKnown ? after : null })),
  ];
}
