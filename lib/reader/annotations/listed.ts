// What a list says of its runs' notes and scores, each at the level that its run is shown at.
import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { groupBy } from "../../json/group-by";
import { reaches, type Level } from "../../levels/level";
import type { RunView } from "../run-view";
import { levelsUpTo } from "./read";
import type { ListedAnnotations, ScoreSummary } from "../annotation-views";

type Summed = Pick<Rows.Score, "runId" | "name" | "label"> & {
  count: number | bigint;
  mean: number | null;
  numbers: number | bigint;
};

function summaryOf({ name, count, mean, numbers, label }: Summed, level: Level): ScoreSummary {
  const type = Number(numbers) > 0 ? "number" : mean === null ? "label" : "boolean";
  return { name, type, count: Number(count), mean, ...(reaches(level, "bodies") && { label }) };
}

async function annotationsIn(viewer: Viewer, runs: readonly RunView[]): Promise<(id: string) => ListedAnnotations> {
  const [db, { project, level }] = [await database(), runs[0] as RunView];
  const ofRuns = sql`"project" = ${project} AND "runId" IN (${join(runs.map(({ id }) => id))})`;
  // Given a list of ids, SQLite would rather go through all of the project's scores.
  const scores = reaches(level, "usage")
    ? await query<Summed>(
        db,
        sql`SELECT "runId", "name", count(*) AS "count", avg("number") AS "mean", min("label") AS "label",
            count(CASE WHEN "type" = 'number' THEN 1 END) AS "numbers"
            FROM (VALUES ${join(runs.map(({ id }) => sql`(${id})`))}) AS "listed" CROSS JOIN "Score"
            WHERE "project" = ${project} AND "runId" = "column1" GROUP BY 1, 2 ORDER BY 1, 2`,
      )
    : null;
  const notes = await query<{ runId: string; count: number | bigint }>(
    db,
    sql`SELECT "runId", count(*) AS "count" FROM "Note" WHERE ${ofRuns} AND "parentId" IS NULL AND "resolvedAt" IS NULL
        AND "text" <> '' AND CAST("level" AS TEXT) IN (${join(levelsUpTo(level))}) GROUP BY 1`,
  );
  const userId = viewer.kind === "user" ? viewer.userId : "";
  const stars = await query<{ runId: string }>(
    db,
    sql`SELECT "runId" FROM "Star" WHERE ${ofRuns} AND "userId" = ${userId}`,
  );
  const scoresOf = groupBy(scores ?? [], ({ runId }) => runId);
  return (id) => ({
    ...(scores && { scores: (scoresOf.get(id) ?? []).map((row) => summaryOf(row, level)) }),
    open_notes: Number(notes.find(({ runId }) => runId === id)?.count ?? 0),
    starred: stars.some(({ runId }) => runId === id),
  });
}

/** The runs of one project must all be at one level. */
export async function withAnnotations<Run extends RunView>(
  viewer: Viewer,
  runs: readonly Run[],
): Promise<(Run & ListedAnnotations)[]> {
  const found = new Map<string, (id: string) => ListedAnnotations>();
  for (const [project, own] of groupBy(runs, ({ project }) => project))
    found.set(project, await annotationsIn(viewer, own));
  return runs.map((run) => ({ ...run, ...found.get(run.project)?.(run.id) }));
}
