import { database } from "../../../db/client";
import { Refusal } from "../../../errors/refusal";
import { jsonOfBytes } from "../../../evidence/payload";
import { asObject, asString } from "../../../json/value";
import { runUrl } from "../../../site/settings";
import { sendsLines } from "../../../sources/source";
import { listStoredFiles } from "../../../store/log/files";
import type { LogHead } from "../../../store/log/head";
import { discardRun } from "../../../store/removal/discard";
import { checkedPartName, partNameOf } from "../protocol/part-name";
import { MAX_BATCH_LINES, type Ask, type FolderDestination, type CallReply } from "../protocol/calls";
import { outOfStep } from "../../../store/draft/out-of-step";
import { checkStoredPart, findPart, hasBrokenLines, measureLog, type StoredPart } from "./stored-part";
import type { RunTarget } from "../../../store/draft/draft";
import { checkPayloadSize } from "../../../store/draft/payload-size";
import { runErased } from "../../../store/draft/whole-bytes";
import { submit } from "../../../store/writer/submit";

const headOf = ({ run }: StoredPart): LogHead => JSON.parse(run.head) as LogHead;

/** Each with its line feed, which the last may lack. */
function linesIn(bytes: Buffer): Buffer[] {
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

function endsAlike(manifest: Buffer, other: Buffer): boolean {
  const [last, otherLast] = [manifest, other].map((bytes) => asString(asObject(jsonOfBytes(bytes)).last));
  return last !== null && last === otherLast;
}

/** That is the recorder's own word and no damage, so a copy that says otherwise was edited. */
const admitsLoss = (manifest: Buffer): boolean => asObject(jsonOfBytes(manifest)).complete === false;

function conflict(folder: string, cause: string): Refusal {
  return new Refusal(
    409,
    "run_conflict",
    `${folder} ${cause}. The stored run is kept; this folder can go into another project.`,
  );
}

/** The store's end of the folder protocol, for one project. It keeps nothing between calls. */
export class Receiver implements FolderDestination {
  constructor(
    private readonly project: string,
    private readonly isSample = false,
  ) {}

  async closed(folders: string[]): Promise<string[]> {
    const db = await database();
    const where = { project: this.project, id: { in: folders.map((folder) => partNameOf(folder).id) } };
    const runs = await db.run.findMany({ where, select: { id: true, parts: true, evidence: true, erasedAt: true } });
    const closedParts = new Map(runs.map(({ id, parts, evidence }) => [id, evidence === "open" ? parts - 1 : parts]));
    for (const { id, erasedAt } of runs) if (erasedAt !== null) closedParts.set(id, Infinity);
    for (const { id } of await db.tombstone.findMany({ where })) closedParts.set(id, Infinity);
    return folders.filter((folder) => partNameOf(folder).part <= (closedParts.get(partNameOf(folder).id) ?? 0));
  }

  async status(folder: string): Promise<CallReply<"status">> {
    const stored = await this.find(folder);
    const url = runUrl(this.project, partNameOf(folder).id);
    if (stored === null) return { bytes: 0, evidence: null, url };
    const { source, parts } = stored.run;
    if (stored.evidence === "open" && !sendsLines(source))
      throw conflict(folder, `was begun by another source (${source})`);
    const isCounted = sendsLines(source) && parts === stored.part;
    return {
      bytes: isCounted ? headOf(stored).held : (await measureLog(stored)).bytes,
      evidence: stored.evidence,
      url,
    };
  }

  async resume(folder: string, { writer, log }: Ask<"resume">): Promise<CallReply<"resume">> {
    const stored = await this.findOpen(folder);
    const held = await measureLog(stored);
    if (held.bytes !== log.bytes) throw outOfStep();
    if (held.sha256 === log.sha256) {
      return { files: (await listStoredFiles(await database(), stored, "")).map(({ name, size }) => [name, size]) };
    }
    const isOwn = headOf(stored).writer === writer || stored.run.hidden;
    if (stored.part > 1 || !(isOwn || (await hasBrokenLines(stored, folder)))) {
      throw conflict(folder, "was begun from another folder, whose lines differ from these");
    }
    await this.discard(folder, stored);
    throw outOfStep();
  }

  async append(folder: string, batch: Ask<"append">): Promise<CallReply<"append">> {
    const { part } = checkedPartName(folder);
    await submit(this.target(folder), {
      ...batch,
      type: "lines",
      part,
      lines: linesIn(batch.lines),
      isSample: this.isSample,
    });
    return {};
  }

  async abandon(folder: string, { writer }: Ask<"abandon">): Promise<CallReply<"abandon">> {
    const stored = await this.find(folder);
    if (stored?.run.hidden && headOf(stored).writer === writer) await this.discard(folder, stored);
    return {};
  }

  async seal(folder: string, request: Ask<"seal">): Promise<CallReply<"seal">> {
    const stored = await this.findOpen(folder);
    const held = await measureLog(stored);
    if (held.sha256 !== request.log.sha256) throw outOfStep();

    const { problems, outputProblems } = await checkStoredPart(stored, folder, request.manifest, request.links);
    const end = { manifest: request.manifest, problems, outputProblems, bytes: held.bytes };
    await submit(this.target(folder), { type: "seal", runKey: stored.runKey, part: stored.part, ...end });
    return { problems, output_problems: outputProblems };
  }

  async compare(folder: string, { log, size, manifest, verifies }: Ask<"compare">): Promise<CallReply<"compare">> {
    const stored = await this.find(folder);
    if (stored === null || stored.evidence === "open") throw outOfStep();
    const held = await measureLog(stored);
    const heldManifest = stored.manifest ?? Buffer.alloc(0);
    const continuesStored =
      held.sha256 === log.sha256 && manifest.subarray(0, heldManifest.length).equals(heldManifest);

    const isReplaceable = stored.evidence === "broken" && sendsLines(stored.run.source) && stored.run.parts === 1;
    // Damage to the lines leaves the manifest to show that this is the same run, and damage to the manifest the lines.
    const isSameRun = held.sha256 === log.sha256 || endsAlike(manifest, heldManifest);
    if (isReplaceable && isSameRun && verifies && !admitsLoss(heldManifest)) {
      await this.discard(folder, stored);
      return { discarded: true, wanted: [] };
    }
    if (continuesStored && size === held.bytes && manifest.length === heldManifest.length)
      return { discarded: false, wanted: stored.wanted };
    throw conflict(folder, "is sealed here already, with other content");
  }

  async mend(folder: string, { file }: Ask<"mend">): Promise<CallReply<"mend">> {
    const stored = await this.find(folder);
    if (stored === null || (file === null ? stored.wanted.length === 0 : !stored.wanted.includes(file.path)))
      throw outOfStep();
    const checked = file === null ? await checkStoredPart(stored, folder, stored.manifest) : null;
    const problems = checked?.outputProblems ?? null;
    await submit(this.target(folder), { type: "mend", runKey: stored.runKey, part: stored.part, file, problems });
    return {};
  }

  private async find(folder: string): Promise<StoredPart | null> {
    const { id, part } = checkedPartName(folder);
    const stored = await findPart(this.project, id, part);
    if (stored !== null && headOf(stored).cut?.erasedAt !== undefined) throw runErased({ project: this.project, id });
    return stored;
  }

  private async findOpen(folder: string): Promise<StoredPart> {
    const stored = await this.find(folder);
    if (stored?.evidence !== "open" || !sendsLines(stored.run.source)) throw outOfStep();
    return stored;
  }

  /** Only if the run is still as it was when this was decided: it may have been sealed since. */
  private discard(folder: string, { runKey, run }: StoredPart): Promise<void> {
    return discardRun({ project: this.project, id: partNameOf(folder).id }, { key: runKey, head: run.head });
  }

  private target(folder: string): RunTarget {
    return { project: this.project, id: checkedPartName(folder).id, source: "provrun" };
  }
}
