// The bucket has no transactions, so each object is recorded before it is written, and removed before it is forgotten.
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { deleteObject, putObject } from "./bucket";
import { database, type Tx } from "./client";

const REQUESTS_AT_ONCE = 4;
const REMOVED_AT_ONCE = 100;

// Far longer than an upload can wait for the commit that names it.
const UNCLAIMED_MS = 60 * 60 * 1000;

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

/** Removes the objects that no block names, and that were to be kept until `time` at the latest. */
export async function removeLooseObjects(time: number): Promise<void> {
  const db = await database();
  for (;;) {
    const loose = await db.$queryRaw<{ name: string }[]>`SELECT "name" FROM "BucketObject" WHERE "keepUntil" <= ${time}
      AND NOT EXISTS (SELECT 1 FROM "FileBlock" WHERE "object" = "BucketObject"."name") LIMIT ${REMOVED_AT_ONCE}`;
    if (loose.length === 0) return;
    const names = loose.map(({ name }) => name);
    const limit = pLimit(REQUESTS_AT_ONCE);
    await limit.map(names, deleteObject).finally(limit.clearQueue);
    await db.bucketObject.deleteMany({ where: { name: { in: names } } });
  }
}
