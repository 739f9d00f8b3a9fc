import { query, sql } from "../../db/sql";
import type { RunDraft } from "../draft/draft";

/** Keeps the digests of parts that have passed a full check. */
export async function keepDigests(
  draft: RunDraft,
  { runKey, digests }: { runKey: number; digests: [part: number, digest: Uint8Array][] },
): Promise<void> {
  if (draft.stored?.key !== runKey) return;
  for (const [part, digest] of digests)
    await query(
      draft.tx,
      sql`UPDATE "Part" SET "digest" = ${digest} WHERE "runKey" = ${runKey} AND "number" = ${part}`,
    );
}
