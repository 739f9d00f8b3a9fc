import { MAX_OUTPUT_BYTES } from "../../../errors/limits";
import { Refusal } from "../../../errors/refusal";
import { asString } from "../../../json/value";
import { PAYLOADS } from "../../../store/log/files";
import { partId } from "../../../evidence/run-id";
import type { RunDraft } from "../../../store/draft/draft";
import { checkPayloadSize, MAX_BATCH_LINES, outOfStep, type Ask, type Stretch } from "../protocol/protocol";

type Batch = Ask<"append">;

const SPAN_ID = /"(?:parent_)?span_id":"([\w-]{1,64})"/g;

/** Each with its line feed, which the last may lack. */
export function linesIn({ lines: bytes }: Batch): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    checkPayloadSize("A line", end - start);
    if (lines.push(bytes.subarray(start, end)) > MAX_BATCH_LINES) {
      throw new Refusal(413, "too_many_lines", `A request can have ${MAX_BATCH_LINES} lines. Send them in several.`);
    }
    start = end;
  }
  return lines;
}

async function openPart(draft: RunDraft, part: number, { writer, whole }: Batch): Promise<void> {
  const { head, target } = draft;
  if (head.parts >= part) throw outOfStep();
  if (head.parts < part - 1 || head.open !== null) {
    const message = `${partId(target.id, part)} continues ${partId(target.id, part - 1)}, which is not sealed here. Send that folder first.`;
    throw new Refusal(409, "earlier_part_missing", message);
  }
  draft.hidden = whole && part === 1;
  Object.assign(head, { writer, held: 0 });
  draft.log.openPart();
}

export async function addFile(draft: RunDraft, { path, offset, bytes }: Stretch): Promise<void> {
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
export async function appendBatch(
  draft: RunDraft,
  part: number,
  batch: Batch,
  lines: readonly Buffer[],
): Promise<void> {
  const { head } = draft;
  if (head.parts !== part || head.open === null) await openPart(draft, part, batch);
  if (batch.from !== head.held || batch.prev !== draft.log.open.last) throw outOfStep();

  // One query for the steps that the lines seem to name spares one for each line.
  await draft.steps.prefetch(Array.from(batch.lines.toString("latin1").matchAll(SPAN_ID), ([, id]) => asString(id)));
  const payloads = new Map(batch.payloads);
  for (const [name, bytes] of payloads) checkPayloadSize(`The payload ${name}`, bytes.length);
  for (const line of lines) await draft.addLine(line, (name) => payloads.get(name) ?? null);
  for (const file of batch.files) await addFile(draft, file);

  head.held += batch.lines.length;
  draft.hidden &&= batch.whole;
  draft.heard();
  draft.touch();
}
