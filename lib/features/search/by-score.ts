import { dialect, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, join, sql, type Sql } from "../../db/sql";
import { selectRuns, type ListSelection } from "./select";

const BEST_PAGES = 4;

type Scored = Rows.Run & { score?: number };

/** No index holds a run's mean, so this adds up every score of the name, off the thread that serves. */
async function scoredRuns(
  { projects, conditions, checks, exclusions, terms, isAscending, after, limit }: ListSelection,
  name: string,
): Promise<Scored[]> {
  const bytewise = dialect() === "sqlite" ? empty : sql`COLLATE "C"`;
  const order = [sql`"score"`, sql`"listedAt"`, sql`"id" ${bytewise}`, sql`"project" ${bytewise}`];
  const all = [sql`NOT "hidden"`, ...conditions, ...exclusions, ...checks, ...terms.map(({ holds }) => holds)];
  if (after !== null) all.push(sql`(${join(order)}) ${isAscending ? sql`>` : sql`<`} (${join(after)})`);
  const [direction, upTo, from] = isAscending ? [sql`ASC`, sql`<=`, sql`>=`] : [sql`DESC`, sql`>=`, sql`<=`];
  const ahead = after === null ? empty : sql`HAVING avg("number") ${from} CAST(${after[0]} AS DOUBLE PRECISION)`;
  const firstOf = (which: Sql): Promise<Scored[]> =>
    queryAside(sql`WITH "means" AS MATERIALIZED (SELECT "project" AS "owner", "runId", avg("number") AS "score" FROM "Score"
          WHERE "project" IN (${join(projects)}) AND "name" = ${name} AND "number" IS NOT NULL GROUP BY 1, 2 ${ahead})
        SELECT "Run".*, "score" FROM "means" CROSS JOIN "Run"
        WHERE ${which} AND "project" = "owner" AND "id" = "runId" AND ${join(all, " AND ")}
        ORDER BY ${join(order.map((column) => sql`${column} ${direction}`))} LIMIT ${limit}`);
  // Reading a run costs far more than its score does, and the best few usually fill the page.
  const bar = sql`(SELECT "score" FROM "means" ORDER BY "score" ${direction} LIMIT 1 OFFSET ${limit * BEST_PAGES})`;
  const best = await firstOf(sql`"score" ${upTo} coalesce(${bar}, "score")`);
  return best.length === limit ? best : firstOf(sql`TRUE`);
}

/** The runs that have the score, and after them those that lack it. */
export async function selectByScore(selection: ListSelection, name: string): Promise<Scored[]> {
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
