import { MAX_OUTPUT_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { asString } from "../../json/value";
import { PAYLOADS } from "../log/files";
import { partId } from "../../evidence/run-id";
import type { RunDraft } from "../draft/draft";
import type { Problem } from "../../evidence/problem";
import { outOfStep } from "../draft/out-of-step";
import { checkPayloadSize } from "../draft/payload-size";
import { problemsText, sealPart, type PartEnd } from "../draft/seal";
import { requireWholeBytes } from "../draft/whole-bytes";

interface Stretch {
  path: string;
  offset: number;
  bytes: Uint8Array;
}

export interface FolderBatch {
  part: number;
  writer: string;
  /** Where in events.jsonl the lines begin, and the hash of the line before them. */
  from: number;
  prev: string | null;
  /** Each with its line feed, which the last may lack. */
  lines: Uint8Array[];
  payloads: [name: string, bytes: Uint8Array][];
  files: Stretch[];
  /** The folder is complete, so the run stays out of sight until it is sealed. */
  whole: boolean;
  isSample: boolean;
}

/** A part as it was when it was checked. */
interface CheckedPart {
  runKey: number;
  part: number;
}

const SPAN_ID = /"(?:parent_)?span_id":"([\w-]{1,64})"/g;

async function openPart(draft: RunDraft, { part, writer, whole }: FolderBatch): Promise<void> {
  const { head, target } = draft;
  if (head.parts >= part) throw outOfStep();
  if (head.parts < part - 1 || head.open !== null) {
    const message = `${partId(target.id, part)} continues ${partId(target.id, part - 1)}, which is not sealed here. Send that folder first.`;
    throw new Refusal(409, "earlier_part_missing", message);
  }
  draft.hidden = whole && part === 1;
  Object.assign(head, { writer, held: 0, isImported: whole || undefined });
  draft.log.openPart();
}

async function addFile(draft: RunDraft, { path, offset, bytes }: Stretch): Promise<void> {
  if (path.startsWith(PAYLOADS)) checkPayloadSize(path, offset + bytes.length);
  if (offset + bytes.length > MAX_OUTPUT_BYTES) {
    throw new Refusal(413, "output_too_large", `${path} has more than 256 MiB, which is the limit. Leave it out.`);
  }
  const where = { runKey: draft.stored?.key ?? 0, part: draft.head.parts, path };
  if (offset > 0) {
    const stored = await draft.tx.fileBlock.aggregate({ where, _sum: { size: true } });
    if (stored._sum.size !== offset) throw outOfStep();
  } else if (draft.stored !== null) {
    await draft.tx.fileBlock.deleteMany({ where });
  }
  draft.log.addFile(path, bytes, offset);
}

/** Adds a stretch of a folder to its part, if it begins exactly where the part ends. */
export async function appendLines(draft: RunDraft, batch: FolderBatch): Promise<void> {
  requireWholeBytes(draft);
  const { head } = draft;
  const bytes = Buffer.concat(batch.lines);
  if (!draft.exists) draft.sample = batch.isSample;
  if (head.parts !== batch.part || head.open === null) await openPart(draft, batch);
  if (batch.from !== head.held || batch.prev !== draft.log.open.last) throw outOfStep();

  // One query for the steps that the lines seem to name spares one for each line.
  await draft.steps.prefetch(Array.from(bytes.toString("latin1").matchAll(SPAN_ID), ([, id]) => asString(id)));
  const payloads = new Map(batch.payloads);
  for (const [name, bytes] of payloads) checkPayloadSize(`The payload ${name}`, bytes.length);
  for (const line of batch.lines) await draft.addLine(line, (name) => payloads.get(name) ?? null);
  for (const file of batch.files) await addFile(draft, file);

  head.held += bytes.length;
  draft.hidden &&= batch.whole;
  draft.heard();
  draft.touch();
}

/** Seals a part, if it still has just the `bytes` that were checked. */
export async function sealFolder(draft: RunDraft, end: CheckedPart & PartEnd & { bytes: number }): Promise<void> {
  const { parts, open, held } = draft.head;
  if (draft.stored?.key !== end.runKey || parts !== end.part || open === null || held !== end.bytes) throw outOfStep();
  draft.hidden = false;
  sealPart(draft, end);
}

/** Adds a stretch of an output that a sealed part lacked, or records what a new check of its outputs found. */
export async function mendOutputs(
  draft: RunDraft,
  { runKey, part, file, problems }: CheckedPart & { file: Stretch | null; problems: Problem[] | null },
): Promise<void> {
  if (draft.stored?.key !== runKey) throw outOfStep();
  requireWholeBytes(draft);
  if (draft.head.parts !== part) {
    const message = `${partId(draft.target.id, part)} lacks an output, but a later part has been stored since. The stored run is kept; this folder can go into another project.`;
    throw new Refusal(409, "run_conflict", message);
  }
  if (file !== null) await addFile(draft, file);
  if (problems !== null) {
    const data = { outputProblems: problemsText(problems) };
    await draft.tx.part.updateMany({ where: { runKey, number: part }, data });
  }
  draft.touch();
}
