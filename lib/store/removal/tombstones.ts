// A deleted run's id is kept, so that late data is dropped. Where data may name a step alone, so are its steps' ids.
import type { Tx } from "../../db/client";
import { join, query, sql, upsertRows } from "../../db/sql";
import { SOURCES, TRAITS } from "../../sources/source";

/** Such clients name steps by UUID. Any other id may be content, which a deletion must not keep. */
const UUID_PATTERN = "________-____-____-____-____________";
const UUID = new RegExp(`^${UUID_PATTERN.replaceAll("_", ".")}$`);

const NAMING_STEPS_ALONE = SOURCES.filter((source) => TRAITS[source].namesStepsAlone);

export async function addTombstones(tx: Tx, project: string, ids: readonly string[]): Promise<void> {
  const rows = [...new Set(ids)].map((id) => ({ project, id }));
  await upsertRows(tx, "Tombstone", ["project", "id"], rows);
}

/** For the stored steps of runs that are being deleted. */
export async function addStepTombstones(tx: Tx, project: string, runKeys: number[]): Promise<void> {
  await query(
    tx,
    sql`INSERT INTO "Tombstone" ("project", "id") SELECT "Run"."project", "Step"."id" FROM "Run" CROSS JOIN "Step"
        WHERE "Run"."key" IN (${join(runKeys)}) AND "Run"."source" IN (${join(NAMING_STEPS_ALONE)})
          AND "Step"."runKey" = "Run"."key" AND "Step"."id" LIKE ${UUID_PATTERN}
          AND NOT EXISTS (SELECT 1 FROM "Run" AS "Own" WHERE "Own"."project" = ${project} AND "Own"."id" = "Step"."id")
        ON CONFLICT DO NOTHING`,
  );
}

/** For steps that came after their run's deletion, and may be named in their turn. */
export async function addLateStepTombstones(tx: Tx, project: string, stepIds: readonly string[]): Promise<void> {
  const ids = stepIds.filter((id) => UUID.test(id));
  const runs = await tx.run.findMany({ where: { project, id: { in: ids } }, select: { id: true } });
  await addTombstones(
    tx,
    project,
    ids.filter((id) => !runs.some((run) => run.id === id)),
  );
}
