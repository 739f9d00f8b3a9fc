import { database, type Rows } from "../../db/client";
import { query, sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import type { ScoreName } from "../annotation-views";

const MAX_NAMES = 50;
const SAMPLED_SCORES = 200;
const MAX_LABELS = 12;

/** The scores that a project uses, by name, to offer in a filter or a form. The caller answers for the level. */
export async function scoreNamesIn(project: string, level: Level): Promise<ScoreName[]> {
  const [db, names] = [await database(), [] as ScoreName[]];
  // The index leads from each name to the next, however many scores each has.
  for (let after = ""; reaches(level, "usage") && names.length < MAX_NAMES;) {
    const next = sql`SELECT min("name") FROM "Score" WHERE "project" = ${project} AND "name" > ${after}`;
    const rows = await query<Pick<Rows.Score, "name" | "type" | "label">>(
      db,
      sql`SELECT "name", "type", "label" FROM "Score" WHERE "project" = ${project} AND "name" = (${next}) ORDER BY "runId" LIMIT ${SAMPLED_SCORES}`,
    );
    if (rows[0] === undefined) break;
    const type = (["number", "boolean"] as const).find((each) => rows.some((row) => row.type === each)) ?? "label";
    const labels = [...new Set(rows.flatMap(({ label }) => label ?? []))].sort().slice(0, MAX_LABELS);
    names.push({ name: (after = rows[0].name), type, ...(reaches(level, "bodies") && { labels }) });
  }
  return names;
}
