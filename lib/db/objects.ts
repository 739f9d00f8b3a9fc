// The bucket has no transactions, so each object is recorded before it is written, and removed before it is forgotten.
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { Refusal } from "../errors/refusal";
import { HOUR_MS } from "../site/durations";
import { deleteObject, getObject, isObjectMissing, putObject } from "./bucket";
import { database, type Tx } from "./client";

const REQUESTS_AT_ONCE = 4;
const REMOVED_AT_ONCE = 100;

// Far longer than an upload can wait for the commit that names it.
const UNCLAIMED_MS = HOUR_MS;

/** The `keepUntil` of the objects of a deleted run. */
export const RELEASED = 0;

/** Stores the objects under random names, which say nothing of their content, and gives those in order. */
export async function storeObjects(owner: string, contents: readonly Uint8Array<ArrayBuffer>[]): Promise<string[]> {
  const objects = contents.map((bytes) => ({ name: randomUUID(), bytes }));
  const keepUntil = Date.now() + UNCLAIMED_MS;
  await (await database()).bucketObject.createMany({ data: objects.map(({ name }) => ({ name, owner, keepUntil })) });
  const limit = pLimit(REQUESTS_AT_ONCE);
  await limit.map(objects, ({ name, bytes }) => putObject(name, bytes)).finally(limit.clearQueue);
  return objects.map(({ name }) => name);
}

/** For owners that can never be written to again: their objects go as soon as no block names them. */
export async function releaseObjects(tx: Tx, owners: string[]): Promise<void> {
  await tx.bucketObject.updateMany({ where: { owner: { in: owners } }, data: { keepUntil: RELEASED } });
}

function isInBucket(name: string): Promise<boolean> {
  return getObject(name).then(
    () => true,
    (error: unknown) => (isObjectMissing(error) ? false : Promise.reject(error)),
  );
}

/** A deletion succeeds at a wrong address too. A bucket that lacks both this object and one in use may be at one. */
async function mayBeWrongBucket(db: Tx, name: string): Promise<boolean> {
  if (await isInBucket(name)) return false;
  const inUse = await db.fileBlock.findFirst({ where: { object: { not: null } }, select: { object: true } });
  return inUse?.object ? !(await isInBucket(inUse.object)) : false;
}

/** Removes the objects that no block names, and that were to be kept until `time` at the latest. */
export async function removeLooseObjects(time: number): Promise<void> {
  const db = await database();
  let isInDoubt = false;
  for (;;) {
    const loose = await db.$queryRaw<{ name: string }[]>`SELECT "name" FROM "BucketObject" WHERE "keepUntil" <= ${time}
      AND NOT EXISTS (SELECT 1 FROM "FileBlock" WHERE "object" = "BucketObject"."name") LIMIT ${REMOVED_AT_ONCE}`;
    if (loose.length === 0) break;
    const names = loose.map(({ name }) => name);
    const mustRepeat = await mayBeWrongBucket(db, names[0] as string);
    const limit = pLimit(REQUESTS_AT_ONCE);
    await limit.map(names, deleteObject).finally(limit.clearQueue);
    const where = { name: { in: names } };
    if (mustRepeat) await db.bucketObject.updateMany({ where, data: { keepUntil: Math.max(time, Date.now()) + 1 } });
    else await db.bucketObject.deleteMany({ where });
    isInDoubt ||= mustRepeat;
  }
  if (isInDoubt)
    throw new Refusal(503, "bucket_in_doubt", "The bucket lacks this site's objects. Check RUNGLASS_S3_URL.");
}
