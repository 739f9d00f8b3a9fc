// Sends each kind of file. It remembers how far it got, so that a second call sends only what is new.
import { resolve } from "node:path";
import { HOUR_MS } from "../../../site/durations";
import type { ExportFormat, ExportReader } from "../../../sources/files/exports/export-format";
import type { Item, StepItem } from "../../../sources/files/item";
import { itemsOfTrajectory } from "../../../sources/files/logs/atif";
import type { FileSource } from "../../../sources/source";
import { eachRecord, type OnFault } from "./each-record";
import { readerBeside } from "./find-files";
import type { ExportFile, TrajectoryFile } from "./identify";
import type { Outbox } from "./outbox";
import type { RecordFile } from "./records";
import { isInFolder, itemSelector, type FileSelection } from "./selection";
import { Session, type Family } from "./session";

/** A log that stops in the middle of a turn is taken to have ended there after this long. */
export const QUIET_MS = HOUR_MS;

const withoutParent = (id: string): string =>
  `A sub-agent's log is read only with the log that started it, ${id}. Give a folder that holds both.`;

export function modifiedAt({ main, subagents }: Family): number {
  return subagents.reduce((last, file) => Math.max(last, file.modifiedAt), main.modifiedAt);
}

/** The trajectories that no other points to. */
export function rootsOf(files: readonly TrajectoryFile[]): TrajectoryFile[] {
  const parts = new Set(files.flatMap(({ path, pointsTo }) => pointsTo.filter((part) => part !== resolve(path))));
  return files.filter(({ path }) => !parts.has(resolve(path)));
}

export class FileSender {
  /** The export that is being read. */
  reading: RecordFile | undefined;
  private readonly sessions = new Map<string, Session>();
  private readonly exports = new Map<string, RecordFile>();
  private readonly readers = new Map<ExportFormat, ExportReader>();
  private readonly told = new Set<string>();
  private readonly select: (item: Item) => Item[];

  constructor(
    private readonly outbox: Outbox,
    private readonly selection: FileSelection,
    private readonly onFault: OnFault,
    /** For what a reader passes over on purpose, which is no failure. */
    private readonly onLeftOut: OnFault,
  ) {
    this.select = itemSelector(selection);
  }

  /** `isLive`: the logs are being watched, so only the clock tells that they have gone quiet, and not their own dates. */
  async sendFamily(family: Family, isLive: boolean): Promise<void> {
    const { main } = family;
    const { since = 0 } = this.selection;
    if (!isInFolder(main, this.selection) || modifiedAt(family) < since) return;
    // As a run of its own it would be counted again when its session comes.
    if (main.head.parent !== undefined) return this.onFault(main.path, withoutParent(main.head.parent));
    const known = this.sessions.get(main.path);
    const session = known?.isRewritten() === false ? known : new Session(this.onFault);
    const isQuiet = (): boolean =>
      Date.now() - Math.min(modifiedAt(family), isLive ? Infinity : (session.activeAt ?? 0)) >= QUIET_MS;

    const held: StepItem[] = [];
    for await (const item of session.read(family, isQuiet)) {
      held.push(item);
      if ((session.activeAt ?? Infinity) >= since) await this.add(main.format.source, held.splice(0));
    }
    if (held.length === 0 && isLive && !isQuiet()) this.sessions.set(main.path, session);
    else this.sessions.delete(main.path);
  }

  async sendTrajectory(file: TrajectoryFile): Promise<void> {
    const { since = 0, cwd } = this.selection;
    if (cwd !== undefined) return;
    const runs = eachRecord(file.open(), false, (doc) => [itemsOfTrajectory(doc, readerBeside(file))], this.onFault);
    for await (const items of runs) {
      if (items.length === 0) this.onFault(file.path, "It holds no turn of a user or an agent.");
      if (items.some(({ step }) => (step.endedAt ?? file.modifiedAt * 1000) >= since * 1000))
        await this.add("atif", items);
    }
  }

  async sendExport({ path, format, open }: ExportFile): Promise<void> {
    const known = this.exports.get(path);
    const records = format.grows && known?.isRewritten() === false ? known : open();
    const reader = this.readers.get(format) ?? format.open();
    this.exports.set(path, (this.reading = records));
    this.readers.set(format, reader);
    for await (const item of eachRecord(records, format.grows ?? false, (record) => reader.read(record), this.onFault))
      await this.add(format.source, this.select(item));
    this.reading = undefined;
    for (const words of reader.takeLeftOut?.() ?? []) {
      if (!this.told.has(path + words)) this.onLeftOut(path, words);
      this.told.add(path + words);
    }
  }

  /** Sends what the exports so far could tell only together. */
  async finishExports(): Promise<void> {
    for (const [{ source }, reader] of this.readers)
      for (const item of reader.finish?.() ?? []) await this.add(source, this.select(item));
  }

  private async add(source: FileSource, items: readonly Item[]): Promise<void> {
    for (const item of items) await this.outbox.add(source, item);
  }
}
