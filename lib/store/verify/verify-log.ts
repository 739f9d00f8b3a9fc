// The full check: every line and payload is put together and hashed.
import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isObjectMissing } from "../../db/bucket";
import { database, type Rows, type Tx } from "../../db/client";
import { MIB } from "../../errors/limits";
import type { EvidenceEvent } from "../../evidence/event";
import { sha256 } from "../../evidence/hash";
import { payloadOf } from "../../evidence/payload";
import type { Problem } from "../../evidence/problem";
import { Verifier, type PayloadFile } from "../../evidence/verify";
import { answerOf } from "../../feed/answer";
import { linesOf } from "../log/chunk";
import { listStoredFiles, PAYLOADS, readFileBlocks, type OnRow, type PartKey } from "../log/files";
import { damaged } from "../../db/pack";
import { wholeBytes } from "../log/payload-column";
import { PayloadReader } from "../log/payload-reader";
import { readChunks } from "../log/read-chunks";

const BYTES_A_TURN = MIB;

export interface StoredLog {
  key: PartKey;
  chunks: AsyncIterable<Rows.Chunk>;
  /** The names of the payloads that are stored as whole files. */
  files: readonly string[];
  onRow?: OnRow;
  /** A payload that the bucket no longer has passes. That is only for a log whose payloads are being erased. */
  excusesMissing?: boolean;
}

async function hashFile(db: Tx, key: PartKey, path: string, onRow?: OnRow): Promise<{ sha256: string }> {
  const hash = createHash("sha256");
  for await (const block of readFileBlocks(db, key, path, onRow)) {
    hash.update(block);
    await nextTurn();
  }
  return { sha256: hash.digest("hex") };
}

export async function hashFiles(key: PartKey, folder: string): Promise<Map<string, { sha256: string }>> {
  const db = await database();
  const hashes = new Map<string, { sha256: string }>();
  for (const { name } of await listStoredFiles(db, key, folder))
    hashes.set(name, await hashFile(db, key, folder + name));
  return hashes;
}

export async function verifyLog(
  db: Tx,
  { key, chunks, files: names, onRow, excusesMissing }: StoredLog,
  id: string,
  manifest: Uint8Array | null,
  onEvent?: (event: EvidenceEvent) => void,
): Promise<Problem[]> {
  const excuse = (error: unknown): null | Promise<never> =>
    excusesMissing && isObjectMissing(error) ? null : Promise.reject(error);
  const files = new Map<string, PayloadFile>();
  for (const name of names)
    files.set(name, (await hashFile(db, key, PAYLOADS + name, onRow).catch(excuse)) ?? { sha256: name });
  const present = new Set(names);
  const verifier = new Verifier(id);
  const reader = new PayloadReader(db, key.runKey, onRow);
  let bytesInTurn = 0;

  for await (const chunk of chunks) {
    const own = new Map<string, PayloadFile>();
    const listed = reader.listed(chunk);
    for (const [index, payload] of listed.payloads.entries()) {
      const bytes = wholeBytes(payload) ?? (await reader.read(chunk.position, index, listed).catch(excuse));
      present.add(payload.name);
      own.set(payload.name, { sha256: bytes === null ? payload.name : sha256(bytes) });
      if (bytes === null) continue;
      if (payload.answer !== undefined && payload.answer !== answerOf(payloadOf(bytes)))
        throw damaged("the answer that is kept with a payload is not the payload's own");
      if ((bytesInTurn += bytes.length) > BYTES_A_TURN) bytesInTurn = await nextTurn(0);
    }
    onRow?.(`lines ${chunk.position}`, chunk.lines);
    for (const line of linesOf(chunk)) {
      const event = verifier.addLine(line, (name) => own.get(name) ?? files.get(name) ?? "missing");
      if (event !== null) onEvent?.(event);
    }
  }
  return verifier.finish({ manifest: manifest ?? "missing", present });
}

/** Verifies a part's stored lines and payloads against a manifest. `onEvent` sees each event on the way. */
export async function verifyStoredLog(
  key: PartKey,
  id: string,
  manifest: Uint8Array | null,
  { onEvent, excusesMissing }: { onEvent?: (event: EvidenceEvent) => void; excusesMissing?: boolean } = {},
): Promise<Problem[]> {
  const db = await database();
  const files = (await listStoredFiles(db, key, PAYLOADS)).map(({ name }) => name);
  return verifyLog(db, { key, chunks: readChunks(db, key), files, excusesMissing }, id, manifest, onEvent);
}
