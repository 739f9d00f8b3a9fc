import * as z from "zod";
import { noteListing } from "../../access/note-reads";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { empty, identifier, join, sql, type Sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import { LABEL_LEVELS, storedKindsOf, type LabelKind } from "../../index/labels";
import { scoreNamesIn } from "../../reader/annotations/score-names";
import type { ScoreName } from "../../reader/annotation-views";
import { catchUp } from "../../reader/catch-up";
import { runFilter } from "../../reader/filter/query";
import { labelLevelsFrom, openLabelsOf } from "../../reader/label-levels";
import { scoreFilterOf } from "../../reader/filter/score";
import { levelOfValue, lowestLevelOf } from "../../reader/filter/shown";
import { scopeOf } from "../../reader/scope";
import { fold } from "../../index/words/fold";
import { shareThread } from "../../site/share-thread";

const RECENT_RUNS = 1000;
/** The projects share this many, though each has at least the fewest. */
const RUNS_IN_ALL = 5000;
const FEWEST_RUNS = 100;
const MAX_VALUES = 50;

const FIELDS = ["agent", "surface", ...(Object.keys(LABEL_LEVELS) as LabelKind[])] as const;

type Field = (typeof FIELDS)[number];

export const valuesQuery = runFilter.pick({ project: true, level: true, include: true }).extend({
  field: z.enum([...FIELDS, "score"]),
  containing: z.string().max(300).default(""),
});

export const fieldValues = z.object({
  values: z
    .array(z.string())
    .describe(`The commonest first, among each project's newest ${FEWEST_RUNS} to ${RECENT_RUNS} runs.`),
});

function valuesIn(
  project: string,
  field: Field,
  level: Level,
  agentLevel: Level,
  include: "other" | undefined,
  runs: number,
): Sql {
  const agent = identifier(reaches(level, agentLevel) ? "wholeAgent" : "agent");
  const recent = sql`SELECT "key", ${agent} AS "agent", "surface" FROM "Run" WHERE "project" = ${project} AND NOT "hidden"
    ${include === "other" ? empty : sql`AND "isOther" = FALSE`} ORDER BY "listedAt" DESC LIMIT ${runs}`;
  return field === "agent" || field === "surface"
    ? sql`SELECT ${identifier(field)} AS "value", count(*) AS "runs" FROM (${recent}) AS "recent" WHERE ${identifier(field)} IS NOT NULL GROUP BY 1`
    : sql`SELECT "value", count(*) AS "runs" FROM (${recent}) AS "recent" CROSS JOIN "Label" WHERE "runKey" = "key" AND "kind" IN (${join(storedKindsOf(field, level))}) GROUP BY 1`;
}

function conditionsOn({ name, type, labels = [] }: ScoreName): string[] {
  return [undefined, ...(type === "boolean" ? ["yes", "no"] : labels)].map((value) => scoreFilterOf(name, value));
}

/** Values to offer for a filter, from the projects whose level shows them. */
export async function listValues(
  viewer: Viewer,
  query: z.infer<typeof valuesQuery>,
): Promise<z.infer<typeof fieldValues>> {
  const db = await database();
  const wanted = fold(query.containing.trim());
  const counts = new Map<string, number>();
  const scope = await scopeOf(viewer, query);
  if (query.field === "graph_node") await catchUp([...scope.keys()]);
  const recent = Math.min(RECENT_RUNS, Math.max(FEWEST_RUNS, Math.floor(RUNS_IN_ALL / scope.size)));
  for (const [project, level] of scope) {
    await shareThread();
    const open = await openLabelsOf(project);
    const labelLevels = labelLevelsFrom(open);
    const needed = (value: string): Level => levelOfValue(query.field, value, labelLevels);
    // Each tag, and each key of metadata, has a level of its own.
    if (!reaches(level, lowestLevelOf(query.field, open))) continue;
    if (level === "bodies" && needed("") === "bodies") noteListing(viewer, "run.list", [], [project]);
    const found =
      query.field === "score"
        ? (await scoreNamesIn(project, level)).flatMap(conditionsOn).map((value) => ({ value, runs: 1 }))
        : await db.$queryRaw<{ value: string; runs: number | bigint }[]>(
            valuesIn(project, query.field, level, labelLevels("agent"), query.include, recent),
          );
    for (const { value, runs } of found) {
      if (value !== "" && reaches(level, needed(value)) && fold(value).includes(wanted))
        counts.set(value, (counts.get(value) ?? 0) + Number(runs));
    }
  }
  const commonest = [...counts].sort(
    ([left, leftRuns], [right, rightRuns]) => rightRuns - leftRuns || (left < right ? -1 : 1),
  );
  return { values: commonest.slice(0, MAX_VALUES).map(([value]) => value) };
}
