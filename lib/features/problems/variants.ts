import { noteListing } from "../../access/note-reads";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { query, sql } from "../../db/sql";
import { occurrencesOf, valuesOfProblem, type CountedProblem } from "../../reader/problem-values";
import type { ProblemDetail } from "./view";

type Variants = NonNullable<ProblemDetail["variants"]>;

/** The commonest messages, each with the latest run that gave it. They are `bodies`. */
export async function variantsOf(problem: CountedProblem, limit: number): Promise<Variants> {
  const db = await database();
  return Promise.all(
    (await valuesOfProblem(problem, "variant", limit)).map(async ({ value, runs }) => {
      const latest = sql`SELECT "runKey" FROM ${occurrencesOf(problem)} AND "variant" = ${value} ORDER BY "listedAt" DESC LIMIT 1`;
      const [run] = await query<{ id: string }>(db, sql`SELECT "id" FROM "Run" WHERE "key" = (${latest})`);
      return { message: value, runs, run: run?.id ?? null };
    }),
  );
}

/** Showing a message counts as a read of its latest run. */
export function noteQuoted(viewer: Viewer, project: string, variants: Variants): void {
  const quoted = variants.flatMap(({ run }) => (run === null ? [] : { project, id: run, level: "bodies" as const }));
  noteListing(viewer, "run.list", quoted, [project]);
}
