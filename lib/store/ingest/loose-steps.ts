import { database } from "../../db/client";
import { query, sql } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { asObject, type Json } from "../../json/value";
import { idOf, optionalId } from "../../sources/fields";
import { traceIdOf } from "../../sources/langsmith/facts";
import type { RunRecord } from "../../sources/langsmith/upload";
import type { Source } from "../../sources/source";
import { readEventAt } from "../log/read-events";
import { runWithStep } from "../scores/place";

interface FoundStep {
  runKey: number;
  runId: string;
  startAt: number | null;
}

/** With no trace, only the open runs are looked in, since steps have no index by their own id. */
async function findStep(project: string, source: Source, id: string, runId?: string): Promise<FoundStep | undefined> {
  const among =
    runId === undefined ? sql`"Run"."key" IN (SELECT "key" FROM "Run" WHERE "dueAt" > 0)` : sql`"Run"."id" = ${runId}`;
  const [found] = await query<FoundStep>(
    await database(),
    sql`SELECT "Run"."key" AS "runKey", "Run"."id" AS "runId", "Step"."startAt" FROM "Run" CROSS JOIN "Step"
        WHERE ${among} AND "Run"."project" = ${project} AND "Run"."source" = ${source}
          AND "Step"."runKey" = "Run"."key" AND "Step"."id" = ${id} LIMIT 1`,
  );
  return found;
}

async function runTypeOf({ runKey, startAt }: FoundStep): Promise<Json> {
  const start = startAt === null ? undefined : await readEventAt(await database(), runKey, startAt);
  const { kind = null } = asObject(start?.event.data.runglass);
  return kind === "model" ? "llm" : kind === "plumbing" ? "chain" : kind;
}

/** A LangSmith client may leave out a step's trace and type. This fills them in. */
export async function placeRecord(project: string, source: Source, { posted, fields }: RunRecord): Promise<void> {
  if (traceIdOf(fields) !== undefined && (posted || fields.run_type !== undefined)) return;
  const knownId = posted ? optionalId(fields.parent_run_id, "parent_run_id") : idOf(fields.id, "A run's id");
  let runId = optionalId(traceIdOf(fields), "trace_id");
  if (knownId === undefined) return;
  let found = await findStep(project, source, knownId, runId);
  if (found === undefined && runId === undefined) {
    // A late step of a sealed run would otherwise begin a run of its own, which no erasure has cut.
    runId = await runWithStep(project, knownId);
    if (runId !== undefined) found = await findStep(project, source, knownId, runId);
  }

  if (found !== undefined) {
    fields.trace_id = traceIdOf(fields) ?? found.runId;
    if (!posted) fields.run_type ??= await runTypeOf(found);
  } else if (!posted && traceIdOf(fields) === undefined) {
    // As a step of a deleted trace it is dropped, like all late data.
    if ((await (await database()).tombstone.count({ where: { project, id: knownId } })) > 0) return;
    throw new Refusal(
      404,
      "no_such_step",
      "No trace has a run with this id. Post the run first, or send its trace_id.",
    );
  }
}
