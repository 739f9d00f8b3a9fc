import { isObjectMissing } from "../../db/bucket";
import { database, type Rows, type Tx } from "../../db/client";
import { publicKeyOf, siteSecrets } from "../../db/site-secrets";
import { inBatches, query, sql } from "../../db/sql";
import { isDatabaseUnavailable } from "../../db/unavailable";
import { isRefusal, messageOf } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { problemsIn, type Problem } from "../../evidence/problem";
import { partId } from "../../evidence/run-id";
import { logError } from "../../site/log";
import { isSealGenuine } from "../../site/seal";
import { singleton } from "../../site/singleton";
import type { Source } from "../../sources/source";
import type { RunTarget } from "../draft/draft";
import { LITERALS, listPaths, PAYLOADS } from "../log/files";
import { isDamage, unpack, type Bytes } from "../../db/pack";
import { PartChunks, readChunks } from "../log/read-chunks";
import { submit } from "../writer/submit";
import { RowsRead, type RunIdentity } from "./digest";
import { verifyLog, type StoredLog } from "./verify-log";

export type { RunIdentity } from "./digest";

const PARTS_AT_ONCE = 64;
const DIGESTS_A_COMMIT = 512;

export interface PartFailure {
  part: number;
  problems: Problem[];
}

interface StoredPart {
  row: Rows.Part;
  chunks: AsyncIterable<Rows.Chunk>;
  /** The files that hold its payloads. */
  paths: string[];
}

const checksInFlight = singleton("part-checks", () => new Map<string, Promise<PartFailure | null>>());

async function* closedParts(db: Tx, runKey: number, first: number, last: number): AsyncGenerator<StoredPart> {
  const chunks = new PartChunks(db, runKey, last);
  for (let from = first; from <= last; from += PARTS_AT_ONCE) {
    const to = Math.min(last, from + PARTS_AT_ONCE - 1);
    const rows = await query<Rows.Part>(
      db,
      sql`SELECT * FROM "Part" WHERE "runKey" = ${runKey} AND "number" BETWEEN ${from} AND ${to} ORDER BY "number"`,
    );
    if (rows.length <= to - from) throw new Error(`The run ${runKey} lacks a part from ${from} to ${to}.`);
    const files = await listPaths(db, runKey, from, to);
    for (const row of rows) {
      const paths = files.flatMap(({ part, path }) => (part === row.number ? [path] : []));
      yield {
        row,
        chunks: chunks.of(row.number),
        paths: paths.filter((path) => path.startsWith(PAYLOADS) || path.startsWith(LITERALS)),
      };
    }
  }
}

async function sealProblems(run: RunIdentity, part: Rows.Part, manifest: Uint8Array): Promise<Problem[]> {
  const keyId = part.keyId ?? "";
  const publicKey = await publicKeyOf(keyId);
  const statement = {
    project: run.project,
    run_id: partId(run.id, part.number),
    manifest_sha256: sha256(manifest),
    sealed_at: part.sealedAt ?? "",
    key_id: keyId,
  };
  if (part.signature !== null && publicKey !== undefined && isSealGenuine(statement, part.signature, publicKey))
    return [];
  return [
    {
      code: "seal-signature",
      message: "the seal's signature does not match: the run was changed after it was received",
    },
  ];
}

async function isUnchanged(db: Tx, run: RunIdentity, { row, chunks, paths }: StoredPart): Promise<boolean> {
  if (row.digest === null || (await publicKeyOf(row.keyId ?? "")) === undefined) return false;
  const read = new RowsRead();
  await read.addStored(db, row, chunks, paths);
  const digest = read.digest((await siteSecrets()).secret, run, row);
  return digest !== null && Buffer.compare(digest, row.digest) === 0;
}

async function checkInFull(
  db: Tx,
  run: RunIdentity,
  part: StoredPart,
  how: Pick<StoredLog, "onRow" | "excusesMissing">,
): Promise<Problem[]> {
  const { row, paths } = part;
  const key = { runKey: run.key, part: row.number };
  // A digest that differs has used up the part's chunks.
  const chunks = row.digest === null ? part.chunks : readChunks(db, key);
  const files = paths.flatMap((path) => (path.startsWith(PAYLOADS) ? [path.slice(PAYLOADS.length)] : []));
  try {
    const manifest = row.manifest && unpack(row.manifest);
    const problems = await verifyLog(db, { key, chunks, files, ...how }, partId(run.id, row.number), manifest);
    return problems.length > 0 || manifest === null ? problems : await sealProblems(run, row, manifest);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return [{ code: "events-unreadable", message: `the stored bytes are damaged: ${messageOf(error)}` }];
  }
}

async function storeDigests(target: RunTarget, runKey: number, all: [part: number, digest: Bytes][]): Promise<void> {
  for (const digests of inBatches(all, DIGESTS_A_COMMIT)) await submit(target, { type: "verified", runKey, digests });
}

async function check(run: RunIdentity, first: number, last: number): Promise<PartFailure | null> {
  const db = await database();
  const target = { project: run.project, id: run.id, source: run.source as Source };
  const digests: [part: number, digest: Bytes][] = [];
  try {
    for await (const part of closedParts(db, run.key, first, last)) {
      const { row } = part;
      if (row.problems !== null) return { part: row.number, problems: problemsIn(row.problems) };
      if (await isUnchanged(db, run, part)) continue;

      const read = new RowsRead();
      const problems = await checkInFull(db, run, part, { onRow: read.add });
      if (problems.length > 0) {
        await submit(target, { type: "broken", runKey: run.key, part: row.number, problems });
        return { part: row.number, problems };
      }
      const digest = read.digest((await siteSecrets()).secret, run, row);
      if (digest !== null) digests.push([row.number, digest]);
    }
    return null;
  } finally {
    // The reader does not wait. A digest that is never stored only means another full check.
    storeDigests(target, run.key, digests).catch((error: unknown) => {
      if (!isRefusal(error) && !isDatabaseUnavailable(error)) logError("A digest could not be stored", error);
    });
  }
}

/**
 * Verifies closed parts from their stored bytes, and gives the first that fails, which it marks as broken. Readers who
 * arrive together share one check.
 */
export function verifyParts(run: RunIdentity, first: number, last: number): Promise<PartFailure | null> {
  const checks = checksInFlight();
  const key = `${run.key} ${first} ${last}`;
  const running = checks.get(key) ?? check(run, first, last).finally(() => checks.delete(key));
  checks.set(key, running);
  return running;
}

export async function verifyPart(run: RunIdentity, number: number): Promise<Problem[]> {
  return (await verifyParts(run, number, number))?.problems ?? [];
}

/** For an erasure, which must not wait for ever on objects that are gone, as a restored run's may be. */
export async function verifyWhatIsLeft(run: RunIdentity, number: number): Promise<Problem[]> {
  try {
    return await verifyPart(run, number);
  } catch (error) {
    if (!isObjectMissing(error)) throw error;
  }
  const db = await database();
  const problems: Problem[] = [];
  for await (const part of closedParts(db, run.key, number, number))
    problems.push(...(await checkInFull(db, run, part, { excusesMissing: true })));
  return problems;
}
