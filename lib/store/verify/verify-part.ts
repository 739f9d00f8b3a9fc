import { createHash } from "node:crypto";
import { database, type Rows } from "../../db/client";
import { publicKeyOf } from "../../db/site-secrets";
import { codeOf, messageOf } from "../../errors/refusal";
import type { EvidenceEvent } from "../../evidence/event";
import { sha256 } from "../../evidence/hash";
import type { Problem } from "../../evidence/problem";
import { Verifier } from "../../evidence/verify";
import { isSealGenuine } from "../../site/seal";
import { singleton } from "../../site/singleton";
import { linesOf, payloadsOf } from "../log/chunk";
import { listFiles, PAYLOADS, readFileBlocks, type PartKey } from "../log/files";
import { unpack } from "../log/pack";
import { readChunks } from "../log/read-chunks";
import { partId } from "../../evidence/run-id";
import type { Source } from "../../sources/source";
import { problemsIn } from "../../evidence/problem";
import { submit } from "../writer/submit";

export type RunIdentity = Pick<Rows.Run, "key" | "project" | "id" | "source">;

const checksInFlight = singleton("part-checks", () => new Map<string, Promise<Problem[]>>());

export async function hashFiles(key: PartKey, folder: string): Promise<Map<string, { sha256: string }>> {
  const db = await database();
  const hashes = new Map<string, { sha256: string }>();
  for (const { name } of await listFiles(db, key, folder)) {
    const hash = createHash("sha256");
    for await (const block of readFileBlocks(db, key, folder + name)) hash.update(block);
    hashes.set(name, { sha256: hash.digest("hex") });
  }
  return hashes;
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

/** Verifies a part's stored lines and payloads against a manifest. `onEvent` sees each event on the way. */
export async function verifyStoredLog(
  key: PartKey,
  id: string,
  manifest: Uint8Array | null,
  onEvent?: (event: EvidenceEvent) => void,
): Promise<Problem[]> {
  const verifier = new Verifier(id);
  const files = await hashFiles(key, PAYLOADS);
  const present = new Set(files.keys());
  for await (const chunk of readChunks(await database(), key)) {
    const inline = payloadsOf(chunk);
    for (const name of inline.keys()) present.add(name);
    for (const line of linesOf(chunk)) {
      const event = verifier.addLine(line, (name) => inline.get(name) ?? files.get(name) ?? "missing");
      if (event !== null) onEvent?.(event);
    }
  }
  return verifier.finish({ manifest: manifest ?? "missing", present });
}

async function checkStoredBytes(run: RunIdentity, part: Rows.Part): Promise<Problem[]> {
  const manifest = part.manifest && unpack(part.manifest);
  const problems = await verifyStoredLog({ runKey: run.key, part: part.number }, partId(run.id, part.number), manifest);
  return problems.length > 0 || manifest === null ? problems : sealProblems(run, part, manifest);
}

/** Whether reading failed because stored bytes do not unpack. */
export function isDamage(error: unknown): boolean {
  return /^(Z_|ERR__ERROR_|ERR_OUT_OF_RANGE|ERR_BUFFER_OUT_OF_BOUNDS)/.test(codeOf(error) ?? "");
}

function damageIn(error: unknown): Problem[] {
  if (!isDamage(error)) throw error;
  return [{ code: "events-unreadable", message: `the stored bytes are damaged: ${messageOf(error)}` }];
}

async function check(run: RunIdentity, number: number): Promise<Problem[]> {
  const part = await (
    await database()
  ).part.findUniqueOrThrow({ where: { runKey_number: { runKey: run.key, number } } });
  if (part.problems !== null) return problemsIn(part.problems);
  const problems = await checkStoredBytes(run, part).catch(damageIn);
  if (problems.length === 0) return problems;

  const target = { project: run.project, id: run.id, source: run.source as Source };
  await submit(target, { type: "broken", runKey: run.key, part: number, problems });
  return problems;
}

/** Verifies a closed part from its stored bytes, and marks it broken if it fails. Readers who arrive together share one check. */
export function verifyPart(run: RunIdentity, number: number): Promise<Problem[]> {
  const checks = checksInFlight();
  const key = `${run.key} ${number}`;
  const running = checks.get(key) ?? check(run, number).finally(() => checks.delete(key));
  checks.set(key, running);
  return running;
}
