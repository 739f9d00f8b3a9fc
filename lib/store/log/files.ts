import { getObject } from "../../db/bucket";
import type { Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import { singleton } from "../../site/singleton";
import { pack, unpack, type Bytes } from "../../db/pack";

export const PAYLOADS = "payloads/";
export const OUTPUT = "output/";
/** The new bytes of large payloads, named by their own hash. These are no files of the run's folder. */
export const LITERALS = "literals/";

export const BLOCK_BYTES = 1024 * 1024;

export interface PartKey {
  runKey: number;
  part: number;
}

/** Is told of each stored value as it is read, under a name that is its alone within a part. */
export type OnRow = (name: string, bytes: Uint8Array) => void;

type StoredBlock = Pick<NewBlock, "offset" | "bytes" | "object">;

export interface NewBlock {
  path: string;
  offset: number;
  size: number;
  bytes: Bytes;
  /** Set once the bytes are in the bucket. */
  object: string | null;
}

/** How a transaction that must not wait for the bucket gets an object instead. */
export const objectReaders = singleton("object-readers", () => new WeakMap<Tx, (name: string) => Bytes>());

/** An empty file is one empty block. */
export function blocksOf(path: string, bytes: Uint8Array, offset = 0): NewBlock[] {
  return Array.from({ length: Math.max(1, Math.ceil(bytes.length / BLOCK_BYTES)) }, (_, index) => {
    const block = bytes.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
    return { path, offset: offset + index * BLOCK_BYTES, size: block.length, bytes: pack(block), object: null };
  });
}

/** The files of a range of parts under a folder such as `PAYLOADS`, by their names inside it. */
export async function listFilesOfParts(
  db: Tx,
  { runKey, first, last }: { runKey: number; first: number; last: number },
  folder: string,
): Promise<{ part: number; name: string; size: number }[]> {
  const files = await query<{ part: number; path: string; size: number | bigint }>(
    db,
    sql`SELECT "part", "path", sum("size") AS "size" FROM "FileBlock" WHERE "runKey" = ${runKey} AND "part" BETWEEN ${first} AND ${last}
        GROUP BY "part", "path" ORDER BY "part", "path"`,
  );
  return files
    .filter(({ path }) => path.startsWith(folder) && !path.startsWith(LITERALS))
    .map(({ part, path, size }) => ({ part, name: path.slice(folder.length), size: Number(size) }));
}

export function listStoredFiles(
  db: Tx,
  { runKey, part }: PartKey,
  folder: string,
): Promise<{ name: string; size: number }[]> {
  return listFilesOfParts(db, { runKey, first: part, last: part }, folder);
}

/** The paths of all the files of a range of parts. */
export function listPaths(
  db: Tx,
  runKey: number,
  first: number,
  last: number,
): Promise<{ part: number; path: string }[]> {
  return query(
    db,
    sql`SELECT DISTINCT "part", "path" FROM "FileBlock" WHERE "runKey" = ${runKey} AND "part" BETWEEN ${first} AND ${last}`,
  );
}

/** A file's blocks as they are stored, from the database or the bucket. */
export async function* readPackedBlocks(
  db: Tx,
  { runKey, part }: PartKey,
  path: string,
  onRow?: OnRow,
  from = 0,
): AsyncGenerator<Uint8Array> {
  for (let after = from - 1; ;) {
    const [block] = await query<StoredBlock>(
      db,
      sql`SELECT "offset", "bytes", "object" FROM "FileBlock" WHERE "runKey" = ${runKey} AND "part" = ${part} AND "path" = ${path} AND "offset" > ${after}
          ORDER BY "offset" LIMIT 1`,
    );
    if (block === undefined) return;
    const bytes = block.object === null ? block.bytes : await (objectReaders().get(db) ?? getObject)(block.object);
    onRow?.(`block ${block.offset} ${path}`, bytes);
    yield bytes;
    after = block.offset;
  }
}

/** Gives nothing for a file that does not exist. */
export async function* readFileBlocks(db: Tx, key: PartKey, path: string, onRow?: OnRow): AsyncGenerator<Buffer> {
  for await (const block of readPackedBlocks(db, key, path, onRow)) yield unpack(block);
}

export async function readBlock(
  db: Tx,
  key: PartKey,
  path: string,
  offset: number,
  onRow?: OnRow,
): Promise<Buffer | null> {
  for await (const block of readPackedBlocks(db, key, path, onRow, offset)) return unpack(block);
  return null;
}

export async function readFile(db: Tx, key: PartKey, path: string): Promise<Buffer | null> {
  const blocks: Buffer[] = [];
  for await (const block of readFileBlocks(db, key, path)) blocks.push(block);
  return blocks.length === 0 ? null : Buffer.concat(blocks);
}
