import { sha256 } from "../../evidence/hash";
import { manifestOf } from "../../evidence/manifest";
import type { Problem } from "../../evidence/problem";
import { logTime } from "../../outline/log-time";
import { signSeal } from "../../site/seal";
import { listStoredFiles, PAYLOADS } from "../log/files";
import { pack } from "../../db/pack";
import { payloadNamesOf } from "../log/payload-column";
import { readChunks } from "../log/read-chunks";
import type { RunDraft } from "./draft";

// A wholly garbled log has a problem on every line, and the first ones say enough.
const MAX_KEPT_PROBLEMS = 1000;

export interface PartEnd {
  /** Null for a folder that has none. */
  manifest: Uint8Array | null;
  /** Any of these makes the part broken. A fault that is not named here is found by the first read. */
  problems?: readonly Problem[];
  outputProblems?: readonly Problem[];
}

export function problemsText(problems: readonly Problem[]): string | null {
  return problems.length === 0 ? null : JSON.stringify(problems.slice(0, MAX_KEPT_PROBLEMS));
}

/** Closes the open part for good, and signs its manifest. */
export function sealPart(draft: RunDraft, { manifest, problems = [], outputProblems = [] }: PartEnd): void {
  if (draft.head.open === null) draft.log.openPart();
  const { signingKey, keyId } = draft.secrets;
  const sealedAt = logTime(draft.now);
  const statement = { project: draft.target.project, run_id: draft.partId, sealed_at: sealedAt, key_id: keyId };
  draft.log.closePart({
    evidence: problems.length === 0 && manifest !== null ? "sealed" : "broken",
    manifest: manifest && pack(manifest),
    sealedAt: manifest && sealedAt,
    keyId: manifest && keyId,
    signature: manifest && signSeal({ ...statement, manifest_sha256: sha256(manifest) }, signingKey),
    problems: problemsText(problems),
    outputProblems: problemsText(outputProblems),
  });
  draft.touch();
}

async function payloadNames(draft: RunDraft): Promise<Set<string>> {
  const names = new Set(draft.log.payloadNames);
  if (draft.stored === null) return names;
  const key = { runKey: draft.stored.key, part: draft.head.parts };
  const { start, hasFiles } = draft.log.open;
  for await (const chunk of readChunks(draft.tx, key, start))
    for (const name of payloadNamesOf(chunk.payloads)) names.add(name);
  for (const { name } of hasFiles ? await listStoredFiles(draft.tx, key, PAYLOADS) : []) names.add(name);
  return names;
}

/** Seals a part whose lines the server wrote, with a manifest of its own making. */
export async function sealWrittenPart(draft: RunDraft): Promise<void> {
  const { lines, last } = draft.log.open;
  sealPart(draft, {
    manifest: manifestOf({
      runId: draft.partId,
      events: lines,
      last,
      payloads: await payloadNames(draft),
      erasedAt: draft.head.cut?.erasedAt,
    }),
  });
}
