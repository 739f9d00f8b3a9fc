import { z } from "zod";
import { noteListing } from "../../access/audit/record";
import { levelsOf, levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { join, sql, storable, type Sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { tryParseJson } from "../../json/parse";
import { higherOf, LEVELS, lowerOf, reaches, type Level } from "../../levels/level";
import { toLogTime } from "../../outline/log-time";
import { labelValue, type LabelKind } from "../index/labels";
import { STATUSES, type RunPage } from "../run-view";
import { matchesQuery } from "../search/documents";
import { viewOf } from "./view";

const moment = z
  .string()
  // An unescaped + in a query arrives as a space.
  .transform((text) =>
    toLogTime(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00Z` : text.replace(/ (?=\d\d:?\d\d$)/, "+")),
  )
  .pipe(z.string("must be an ISO 8601 date, or a time with a zone such as 2026-11-12T10:29:55Z"));

const cursor = z
  .string()
  .transform((text): unknown => tryParseJson(Buffer.from(text, "base64url").toString()))
  .pipe(z.tuple([z.string(), z.string(), z.string()], "must be the next_cursor of an earlier page"));

export const runQuery = z.object({
  project: z.string().optional(),
  q: z.string().max(500).optional(),
  status: z.enum(STATUSES).optional(),
  model: z.string().optional(),
  tool: z.string().optional(),
  since: moment.optional(),
  until: moment.optional(),
  level: z.enum(LEVELS).optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: cursor.optional(),
});

export type RunQuery = z.infer<typeof runQuery>;

/** The projects that a query covers, each with the level to show it at. */
async function scopeOf(viewer: Viewer, { project, level }: RunQuery): Promise<Map<string, Level>> {
  const levels = [...(await levelsOf(viewer))].filter(([name]) => project === undefined || name === project);
  if (project !== undefined && levels.length === 0) {
    throw new Refusal(
      404,
      "not_found",
      "There is no such project, or you have no access to it. Check the name, or ask an admin for a level there.",
    );
  }
  const highest = levels.reduce<Level | null>((found, [, own]) => higherOf(found, own), null);
  const shown = highest && levelToShow(highest, level);
  return new Map(levels.map(([name, own]) => [name, lowerOf(own, shown) ?? own]));
}

function hasLabel(kind: LabelKind, value: string): Sql {
  return sql`EXISTS (SELECT 1 FROM "Label" WHERE "runKey" = "Run"."key" AND "kind" = ${kind} AND "value" = ${labelValue(value)})`;
}

function searchIn(scope: Map<string, Level>, q: string): Sql {
  const atBodies = [...scope].flatMap(([name, level]) => (reaches(level, "bodies") ? [name] : []));
  if (atBodies.length === 0) return matchesQuery(q, "names");
  if (atBodies.length === scope.size) return matchesQuery(q, "bodies");
  return sql`(${matchesQuery(q, "names")} OR ("project" IN (${join(atBodies)}) AND ${matchesQuery(q, "bodies")}))`;
}

function conditionsOf(scope: Map<string, Level>, { q, status, model, tool, since, until, cursor }: RunQuery): Sql[] {
  const conditions = [
    sql`"project" IN (${join([...scope.keys()])}) AND NOT "hidden"`,
    q?.trim() && searchIn(scope, q),
    status && sql`"status" = ${status}`,
    model && hasLabel("model", model),
    tool && hasLabel("tool", tool),
    since && sql`"listedAt" >= ${since}`,
    until && sql`"listedAt" < ${until}`,
    cursor && sql`("listedAt", "id", "project") < (${join(cursor.map(storable))})`,
  ];
  return conditions.filter((condition): condition is Sql => typeof condition === "object");
}

/** Newest first, and never by a rank, which hidden text could move. */
export async function listRuns(viewer: Viewer, query: RunQuery): Promise<RunPage> {
  const scope = await scopeOf(viewer, query);
  if (scope.size === 0) return { runs: [], next_cursor: null };
  noteListing(viewer, scope, query.q);

  const rows = await (
    await database()
  ).$queryRaw<Rows.Run[]>(
    sql`SELECT * FROM "Run" WHERE ${join(conditionsOf(scope, query), " AND ")} ORDER BY "listedAt" DESC, "id" DESC, "project" DESC LIMIT ${query.limit + 1}`,
  );
  const page = rows.slice(0, query.limit);
  const last = rows.length > page.length ? page.at(-1) : undefined;
  return {
    runs: page.map((row) => viewOf(row, scope.get(row.project) as Level)),
    next_cursor: last
      ? Buffer.from(JSON.stringify([last.listedAt, last.id, last.project])).toString("base64url")
      : null,
  };
}
