import { createHash } from "node:crypto";
import { database, type Rows } from "../../../db/client";
import { alteredOutputOf, OutputChecker } from "../../../evidence/outputs";
import type { Problem } from "../../../evidence/problem";
import { OUTPUT, type PartKey } from "../../../store/log/files";
import { unpack } from "../../../db/pack";
import { readChunks } from "../../../store/log/read-chunks";
import { hashFiles, verifyStoredLog } from "../../../store/verify/verify-log";
import { problemsIn } from "../../../evidence/problem";

export interface StoredPart extends PartKey {
  run: Pick<Rows.Run, "source" | "hidden" | "head" | "parts">;
  evidence: "open" | "sealed" | "broken";
  manifest: Buffer | null;
  /** The paths of the outputs that its events record, and that are missing or differ. */
  wanted: string[];
}

export async function findPart(project: string, id: string, part: number): Promise<StoredPart | null> {
  const db = await database();
  const [row] = await db.$queryRaw<
    (StoredPart["run"] & Pick<Rows.Part, "runKey" | "evidence" | "manifest" | "outputProblems">)[]
  >`
    SELECT "Run"."source", "Run"."hidden", "Run"."head", "Run"."parts", "Part"."runKey", "Part"."evidence", "Part"."manifest",
      "Part"."outputProblems"
    FROM "Run" JOIN "Part" ON "Part"."runKey" = "Run"."key"
    WHERE "Run"."project" = ${project} AND "Run"."id" = ${id} AND "Part"."number" = ${part}`;
  if (row === undefined) return null;
  const evidence = row.evidence as StoredPart["evidence"];
  const wanted = problemsIn(row.outputProblems)
    .flatMap((problem) => alteredOutputOf(problem) ?? [])
    .map((name) => OUTPUT + name);
  return { runKey: row.runKey, part, run: row, evidence, wanted, manifest: row.manifest && unpack(row.manifest) };
}

/** The size and hash of a part's `events.jsonl`. */
export async function measureLog(key: PartKey): Promise<{ bytes: number; sha256: string }> {
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of readChunks(await database(), key)) {
    const lines = unpack(chunk.lines);
    hash.update(lines);
    bytes += lines.length;
  }
  return { bytes, sha256: hash.digest("hex") };
}

/** Verify and the outputs check, on what is stored: a sender's word is not taken for it. */
export async function checkStoredPart(
  key: PartKey,
  folder: string,
  manifest: Uint8Array | null,
  links: readonly string[] = [],
): Promise<{ problems: Problem[]; outputProblems: Problem[] }> {
  const outputs = new OutputChecker();
  const problems = await verifyStoredLog(key, folder, manifest, { onEvent: (event) => outputs.addEvent(event) });
  const hashes = new Map<string, string | null>(links.map((name) => [name, null]));
  for (const [name, { sha256 }] of await hashFiles(key, OUTPUT)) hashes.set(name, sha256);
  return { problems, outputProblems: outputs.finish({ hashes }, problems) };
}

/** Whether an open part can never verify, however it goes on. */
export async function hasBrokenLines(key: PartKey, folder: string): Promise<boolean> {
  return (await verifyStoredLog(key, folder, null)).some(({ line }) => line !== undefined);
}
