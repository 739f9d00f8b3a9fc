import type { Rows, Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import { shareThread } from "../../site/share-thread";

const PARTS_AT_ONCE = 500;

export type PartRow = Omit<Rows.Part, "manifest">;

/** A run's parts in order. A trace id that lives for days has thousands. */
export async function readParts(db: Tx, runKey: number): Promise<PartRow[]> {
  const parts: PartRow[] = [];
  for (; ; await shareThread()) {
    const page = await query<PartRow>(
      db,
      sql`SELECT "runKey", "number", "evidence", "eventsBefore", "feedBefore", "replayBefore", "events", "feedItems", "replayItems",
            "outcome", "sealedAt", "keyId", "signature", "problems", "outputProblems", "digest"
          FROM "Part" WHERE "runKey" = ${runKey} AND "number" > ${parts.at(-1)?.number ?? 0} ORDER BY "number" LIMIT ${PARTS_AT_ONCE}`,
    );
    parts.push(...page);
    if (page.length < PARTS_AT_ONCE) return parts;
  }
}
