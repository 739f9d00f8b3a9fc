import { asObject } from "../../json/value";
import { defined } from "../../sources/fields";
import type { RunDraft } from "../draft/draft";
import { amend } from "./amend";

// Only the root that ended last decides the status, and spans are sent in about the order they end.
const MAX_PROMOTED = 100;

/** Older exporters do not say which parents are remote. One that is still missing at the stall time was. */
export async function promoteOrphans(draft: RunDraft): Promise<void> {
  if (draft.stored === null) return;
  const orphans = await draft.tx.$queryRaw<{ id: string; endAt: number }[]>`
    SELECT "id", "endAt" FROM "Step" AS "child"
    WHERE "runKey" = ${draft.stored.key} AND "endAt" IS NOT NULL AND "parentId" IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM "Step" WHERE "runKey" = "child"."runKey" AND "id" = "child"."parentId" AND "endAt" IS NOT NULL)
    ORDER BY "endAt" DESC LIMIT ${MAX_PROMOTED}`;

  for (const { id, endAt } of orphans) {
    const event = (await draft.eventAt(endAt))?.event;
    if (event === undefined || asObject(event.data.runglass).parent_may_be_remote !== true) continue;
    const { started_at, error } = event.data;
    const status = error === undefined ? undefined : "ERROR";
    await amend(draft, id, {
      time: event.time,
      data: defined({ started_at, status, error, runglass: { root: true } }),
    });
  }
}
