// Erasing writes a copy of a run without its bodies, out of sight and in small commits. The last of those puts the copy
// in the run's place and hands the run over to be purged. A copy is itself due to be purged until then, so one that a
// kill leaves behind goes by itself.
import { randomUUID } from "node:crypto";
import type { Rows, Tx } from "../../db/client";
import { releaseObjects } from "../../db/objects";
import { listTopic, runTopic } from "../../db/topics";
import { withEmptyOutput } from "../../evidence/erased";
import type { EvidenceEvent } from "../../evidence/event";
import { lineOf } from "../../evidence/line";
import { countProblems } from "../../index/problems/occurrences";
import { asObject, type Json } from "../../json/value";
import { cutTo } from "../../levels/cut";
import { isPlainName } from "../../levels/plain-name";
import { logTime } from "../../outline/log-time";
import type { Secrets } from "../../site/secrets";
import type { Source } from "../../sources/source";
import { RunDraft } from "../draft/draft";
import { keptData } from "../draft/kept-data";
import { sealPart, sealWrittenPart } from "../draft/seal";
import { keepingOf } from "../keeping/keeping";
import { emptyHead, type LogHead } from "../log/head";
import { eraseAnnotations } from "../removal/annotations";
import { moveInheritance } from "../removal/heirs";
import { DISCARDED, hideForPurge, TAKE_OVER_MS } from "../removal/purge";
import { storeDrafts } from "../writer/rows";
import { LogCursor, type LogItem } from "./log-cursor";

const UNKNOWN = "unknown";
// A purge that has begun on a copy must not meet a commit that still writes to it.
const PURGE_MARGIN_MS = 5000;

async function addErased(draft: RunDraft, original: EvidenceEvent, payload: Json | undefined): Promise<void> {
  // An amendment's digests would confirm a guess at what it said.
  const { digests: _, ...own } = asObject(original.data.runglass);
  const data = await keptData(draft, { ...original, data: { ...original.data, runglass: own } }, payload);
  const { component = UNKNOWN, actor = UNKNOWN } = cutTo(original, "names");
  const confidence = isPlainName(original.confidence) ? original.confidence : UNKNOWN;
  if (draft.head.open === null) draft.log.openPart();
  const { lines: seq, last: prev } = draft.log.open;
  const { time, type } = original;
  const line = {
    run_id: draft.partId,
    seq,
    time,
    type,
    component,
    actor,
    refs: [],
    data,
    payload: null,
    confidence,
    prev,
  };
  const event = withEmptyOutput(line, original);
  await draft.append(Buffer.from(`${lineOf(event)}\n`, "latin1"), event, null, undefined);
}

async function addItems(draft: RunDraft, items: readonly LogItem[]): Promise<void> {
  for (const item of items) {
    if ("event" in item) await addErased(draft, item.event, item.payload);
    else if (item.problems.length > 0) sealPart(draft, { manifest: null, problems: item.problems });
    else await sealWrittenPart(draft);
  }
}

/** So that a resolved problem does not return, no alert tells of the run again, and its end user still finds it. */
async function handOver(tx: Tx, from: number, to: number): Promise<void> {
  const moved = { where: { runKey: from }, data: { runKey: to } };
  await moveInheritance(tx, from, to);
  await tx.occurrence.updateMany(moved);
  await tx.alertCheck.updateMany(moved);
  for (const { alertId, subject } of await tx.alertNotice.findMany({ where: moved.where })) {
    const data = { runKey: to, subject: subject.replace(/^run \d+/, `run ${to}`) };
    await tx.alertNotice.updateMany({ where: { alertId, subject }, data });
  }
}

/** One run's erasure. Call `read` and then `write` until that gives a result. After an error, begin a new one. */
export class Rewrite {
  private readonly cursor = new LogCursor();
  private items: LogItem[] = [];
  private copyKey: number | null = null;

  constructor(
    private run: Rows.Run,
    private readonly secrets: Secrets,
    /** The hashes of an end user who goes even where the project has opened that label. */
    private readonly erasedUser: readonly string[] = [],
  ) {}

  get topic(): string {
    return runTopic(this.run);
  }

  /** Reads on, outside any transaction. */
  async read(): Promise<void> {
    this.items = await this.cursor.next(this.run);
  }

  /**
   * The run must be locked. Null while there is more to do, and "moved" if the run was deleted or replaced meanwhile.
   * Otherwise it gives the key to purge and the topics to notify.
   */
  async write(tx: Tx): Promise<{ formerKey: number; topics: string[] } | "moved" | null> {
    const wasAtEnd = this.cursor.isAtEndOf(this.run);
    const run = await tx.run.findUnique({ where: { key: this.run.key, id: this.run.id } });
    if (run === null) return "moved";
    this.run = run;
    const draft = await this.draftOfCopy(tx);
    await addItems(draft, this.items);
    // What a live run has gained since the last read is taken under its lock, or it could stay ahead for ever.
    if (wasAtEnd && !this.cursor.isAtEndOf(run)) await addItems(draft, await this.cursor.nextEvents(tx, run));
    draft.close();
    draft.touch();

    const isComplete = this.cursor.isAtEndOf(run);
    if (isComplete) await this.takePlace(draft);
    await storeDrafts(tx, [draft]);
    if (isComplete && run.problem !== null) await countProblems(tx, [this.copyKey as number]);
    return isComplete ? { formerKey: run.key, topics: [this.topic, listTopic(run.project)] } : null;
  }

  private async draftOfCopy(tx: Tx): Promise<RunDraft> {
    const { project, id, source } = this.run;
    const now = Date.now();
    const copy = this.copyKey === null ? await this.beginCopy(tx, now) : await this.holdCopy(tx, this.copyKey, now);
    const draft = new RunDraft(tx, { project, id, source: source as Source }, copy, now, this.secrets);
    // Masks that came after the run would change its names, and so its totals.
    draft.keeping = { ...(await keepingOf(tx, project)), level: "bodies", masker: null };
    draft.isCopy = true;
    return draft;
  }

  private async beginCopy(tx: Tx, now: number): Promise<Rows.Run> {
    const { project, source, sample, listedAt, status } = this.run;
    const { cut } = JSON.parse(this.run.head) as LogHead;
    const users = [...new Set([cut?.users ?? [], this.erasedUser].flat())];
    const head: LogHead = {
      ...emptyHead(null),
      cut: { level: cut?.level ?? "usage", erasedAt: cut?.erasedAt ?? logTime(now), users },
    };
    const copy = await tx.run.create({
      data: {
        ...{ project, source, sample, listedAt, status, id: DISCARDED + randomUUID(), hidden: true, heardAt: now },
        ...{ head: JSON.stringify(head), evidence: "open" },
        ...{ parts: 0, steps: 0, costIsPartial: false, isCounted: false },
      },
    });
    await tx.purge.create({ data: { runKey: copy.key, dueAt: now + TAKE_OVER_MS } });
    this.copyKey = copy.key;
    return copy;
  }

  private async holdCopy(tx: Tx, runKey: number, now: number): Promise<Rows.Run> {
    const where = { runKey, dueAt: { gt: now + PURGE_MARGIN_MS } };
    const { count } = await tx.purge.updateMany({ where, data: { dueAt: now + TAKE_OVER_MS } });
    if (count === 0) throw new Error(`The copy of the run ${this.run.key} was left for too long, and is being purged.`);
    return tx.run.findUniqueOrThrow({ where: { key: runKey } });
  }

  private async takePlace(draft: RunDraft): Promise<void> {
    const { tx } = draft;
    const { run } = this;
    const key = this.copyKey as number;
    const { writer, held, hasClosing, isImported } = JSON.parse(run.head) as LogHead;
    Object.assign(draft.head, { writer, held, hasClosing, isImported });
    Object.assign(draft, { hidden: run.hidden, heardAt: run.heardAt });
    await eraseAnnotations(tx, run, this.secrets);
    await releaseObjects(tx, [this.topic]);
    await handOver(tx, run.key, key);
    await hideForPurge(tx, [run.key]);
    await tx.purge.delete({ where: { runKey: key } });
    await tx.run.update({ where: { key }, data: { id: run.id, formerKey: run.key }, select: { key: true } });
  }
}
