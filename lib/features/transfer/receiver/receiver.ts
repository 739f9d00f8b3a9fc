import { database } from "../../../db/client";
import { Refusal } from "../../../errors/refusal";
import { runUrl } from "../../../site/settings";
import { listFiles } from "../../../store/log/files";
import type { LogHead } from "../../../store/log/head";
import type { RunDraft } from "../../../store/draft/draft";
import { discardRun } from "../../../store/removal/discard";
import { writeRun } from "../../../store/writer/queue";
import { problemsText, sealPart } from "../../../store/draft/seal";
import { addFile, appendBatch, linesIn } from "./append";
import { checkedPartName, partNameOf } from "../protocol/part-name";
import { outOfStep, type Ask, type Destination, type Reply } from "../protocol/protocol";
import { checkStoredPart, findPart, measureLog, type StoredPart } from "./stored-part";

/** A stretch of a file weighs on a commit about as much as this many events. */
const FILE_WEIGHT = 8;

const headOf = ({ run }: StoredPart): LogHead => JSON.parse(run.head) as LogHead;

function conflict(folder: string, cause: string): Refusal {
  return new Refusal(
    409,
    "run_conflict",
    `${folder} ${cause}. The stored run is kept; this folder can go into another project.`,
  );
}

/** The store's end of the folder protocol, for one project. It keeps nothing between calls. */
export class Receiver implements Destination {
  constructor(
    private readonly project: string,
    private readonly isSample = false,
  ) {}

  async closed(folders: string[]): Promise<string[]> {
    const db = await database();
    const where = { project: this.project, id: { in: folders.map((folder) => partNameOf(folder).id) } };
    const runs = await db.run.findMany({ where, select: { id: true, parts: true, evidence: true } });
    const closedParts = new Map(runs.map(({ id, parts, evidence }) => [id, evidence === "open" ? parts - 1 : parts]));
    for (const { id } of await db.tombstone.findMany({ where })) closedParts.set(id, Infinity);
    return folders.filter((folder) => partNameOf(folder).part <= (closedParts.get(partNameOf(folder).id) ?? 0));
  }

  async status(folder: string): Promise<Reply<"status">> {
    const stored = await this.find(folder);
    const url = runUrl(this.project, partNameOf(folder).id);
    if (stored === null) return { bytes: 0, evidence: null, url };
    const { source, parts } = stored.run;
    if (stored.evidence === "open" && source !== "provrun")
      throw conflict(folder, `was begun by another source (${source})`);
    const isCounted = source === "provrun" && parts === stored.part;
    return {
      bytes: isCounted ? headOf(stored).held : (await measureLog(stored)).bytes,
      evidence: stored.evidence,
      url,
    };
  }

  async resume(folder: string, { writer, log }: Ask<"resume">): Promise<Reply<"resume">> {
    const stored = await this.findOpen(folder);
    const held = await measureLog(stored);
    if (held.bytes !== log.bytes) throw outOfStep();
    if (held.sha256 === log.sha256) {
      return { files: (await listFiles(await database(), stored, "")).map(({ name, size }) => [name, size]) };
    }
    if (stored.part > 1 || (headOf(stored).writer !== writer && !stored.run.hidden)) {
      throw conflict(folder, "was begun from another folder, whose lines differ from these");
    }
    await this.discard(folder, stored);
    throw outOfStep();
  }

  async append(folder: string, batch: Ask<"append">): Promise<Reply<"append">> {
    const lines = linesIn(batch);
    await this.write(folder, lines.length + batch.files.length * FILE_WEIGHT, async (draft, part) => {
      if (!draft.exists) draft.sample = this.isSample;
      await appendBatch(draft, part, batch, lines);
    });
    return {};
  }

  async abandon(folder: string, { writer }: Ask<"abandon">): Promise<Reply<"abandon">> {
    const stored = await this.find(folder);
    if (stored?.run.hidden && headOf(stored).writer === writer) await this.discard(folder, stored);
    return {};
  }

  async seal(folder: string, request: Ask<"seal">): Promise<Reply<"seal">> {
    const stored = await this.findOpen(folder);
    const held = await measureLog(stored);
    if (held.sha256 !== request.log.sha256) throw outOfStep();

    const { problems, outputProblems } = await checkStoredPart(stored, folder, request.manifest, request.links);
    await this.write(folder, 1, async (draft, part) => {
      const { parts, open, held: bytes } = draft.head;
      if (draft.stored?.key !== stored.runKey || parts !== part || open === null || bytes !== held.bytes)
        throw outOfStep();
      draft.hidden = false;
      sealPart(draft, { manifest: request.manifest, problems, outputProblems });
    });
    return { problems, output_problems: outputProblems };
  }

  async compare(folder: string, { log, size, manifest, verifies }: Ask<"compare">): Promise<Reply<"compare">> {
    const stored = await this.find(folder);
    if (stored === null || stored.evidence === "open") throw outOfStep();
    const held = await measureLog(stored);
    const heldManifest = stored.manifest ?? Buffer.alloc(0);
    const continuesStored =
      held.sha256 === log.sha256 && manifest.subarray(0, heldManifest.length).equals(heldManifest);

    const isReplaceable = stored.evidence === "broken" && stored.run.source === "provrun" && stored.run.parts === 1;
    if (continuesStored && isReplaceable && verifies) {
      await this.discard(folder, stored);
      return { discarded: true, wanted: [] };
    }
    if (continuesStored && size === held.bytes && manifest.length === heldManifest.length)
      return { discarded: false, wanted: stored.wanted };
    throw conflict(folder, "is sealed here already, with other content");
  }

  async mend(folder: string, { file }: Ask<"mend">): Promise<Reply<"mend">> {
    const stored = await this.find(folder);
    if (stored === null || (file === null ? stored.wanted.length === 0 : !stored.wanted.includes(file.path)))
      throw outOfStep();
    const checked = file === null ? await checkStoredPart(stored, folder, stored.manifest) : null;
    await this.write(folder, FILE_WEIGHT, async (draft, part) => {
      if (draft.stored?.key !== stored.runKey) throw outOfStep();
      if (draft.head.parts !== part) throw conflict(folder, "lacks an output, but a later part has been stored since");
      if (file !== null) await addFile(draft, file);
      if (checked !== null) {
        const data = { outputProblems: problemsText(checked.outputProblems) };
        await draft.tx.part.updateMany({ where: { runKey: stored.runKey, number: part }, data });
      }
      draft.touch();
    });
    return {};
  }

  private find(folder: string): Promise<StoredPart | null> {
    const { id, part } = checkedPartName(folder);
    return findPart(this.project, id, part);
  }

  private async findOpen(folder: string): Promise<StoredPart> {
    const stored = await this.find(folder);
    if (stored?.evidence !== "open" || stored.run.source !== "provrun") throw outOfStep();
    return stored;
  }

  /** Only if the run is still as it was when this was decided: it may have been sealed since. */
  private discard(folder: string, { runKey, run }: StoredPart): Promise<void> {
    return discardRun({ project: this.project, id: partNameOf(folder).id }, { key: runKey, head: run.head });
  }

  private write(folder: string, size: number, apply: (draft: RunDraft, part: number) => Promise<void>): Promise<void> {
    const { id, part } = checkedPartName(folder);
    return writeRun({ project: this.project, id, source: "provrun" }, size, (draft) => apply(draft, part));
  }
}
