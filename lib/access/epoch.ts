import { database } from "../db/client";
import { query, sql } from "../db/sql";
import { singleton } from "../site/singleton";

const LONGEST_TRUST_MS = 60_000;

/** A stretch of time in which nobody's access changes. What was found out in one holds for as long as it is the current one. */
export interface AccessEpoch {
  readonly revision: number | undefined;
  readonly endsAt: number;
}

const known = singleton<{ epoch?: AccessEpoch }>("access-epoch", () => ({}));

/** An end date changes access with no write, so the next one is a time to check again. */
async function nextExpiry(): Promise<number> {
  const db = await database();
  const query = { where: { expiresAt: { gt: new Date() } }, _min: { expiresAt: true } } as const;
  const soonest = await Promise.all([
    db.grant.aggregate(query),
    db.token.aggregate(query),
    db.session.aggregate(query),
    db.shareLink.aggregate(query),
    db.accessRequest.aggregate(query),
  ]);
  return Math.min(Date.now() + LONGEST_TRUST_MS, ...soonest.map(({ _min }) => _min.expiresAt?.getTime() ?? Infinity));
}

/** The same object until a change of access by any process, a deletion or an end date. */
export async function currentEpoch(): Promise<AccessEpoch> {
  const [site] = await query<{ accessRevision: number }>(await database(), sql`SELECT "accessRevision" FROM "Site"`);
  const { epoch } = known();
  if (epoch !== undefined && epoch.revision === site?.accessRevision && Date.now() < epoch.endsAt) return epoch;
  return (known().epoch = { revision: site?.accessRevision, endsAt: await nextExpiry() });
}
