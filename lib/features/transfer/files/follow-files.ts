// Follows logs as they grow. It stores nothing: after a restart it reads them again, and the site drops what it has.
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, isRefusal } from "../../../errors/refusal";
import type { ImportReply } from "../../../sources/files/request";
import type { OnFault } from "./each-record";
import { findFiles, type FoundFile } from "./find-files";
import { identify, type KnownFile, type UnknownFile } from "./identify";
import { Outbox, type FileDestination, type OutboxEvents } from "./outbox";
import type { FileSelection } from "./selection";
import { FileSender, modifiedAt, QUIET_MS, rootsOf } from "./sender";
import { familiesOf } from "./session";

// Polling, since change notifications are lost on network disks and in containers. A large folder is looked at less often.
const PAUSE_MS = { least: 100, most: 600, perMsOfLooking: 20 };
/** Old logs are sent for this long at a time, so that a live one never waits for all of them. */
const BACKLOG_MS = 250;
const RETRY_MS = 500;
/** A file that has not been understood for this long is not just half written. */
const UNKNOWN_MS = 3000;

export interface FollowOptions extends FileSelection, OutboxEvents {
  onFileFault: OnFault;
  /** For what a reader passes over on purpose, which is no failure. */
  onLeftOut: OnFault;
  /** Sending failed and will be tried again. Of a row of failures only the first is told. */
  onTrouble(error: unknown): void;
}

interface Watched {
  file: KnownFile | UnknownFile;
  version: string;
  changedAt: number;
}

/** What is sent together. It is due when its `version` is not the one last sent. */
interface Work {
  path: string;
  version: string;
  modifiedAt: number;
  send(): Promise<void>;
}

export class FileFollower {
  private watched = new Map<string, Watched>();
  private readonly runFolders = new Set<string>();
  private readonly sent = new Map<string, string>();
  private readonly told = new Set<string>();
  private readonly outbox: Outbox;
  private readonly sender: FileSender;
  private mayRetry = (): boolean => true;

  constructor(
    private readonly path: string,
    private readonly destination: FileDestination,
    private readonly options: FollowOptions,
  ) {
    this.outbox = new Outbox({ ...destination, send: (body) => this.send(body) }, options);
    this.sender = new FileSender(this.outbox, options, (file, fault) => this.tell(file, fault), options.onLeftOut);
  }

  /** Ends once `stop` is aborted. With `patienceMs`, it then sends what is left, for as long as the site answers. */
  async follow(stop: AbortSignal, patienceMs = 0): Promise<void> {
    let stoppedAt: number | undefined;
    this.mayRetry = () => !stop.aborted || Date.now() - (stoppedAt ??= Date.now()) < patienceMs;
    try {
      while (!stop.aborted) await sleep(await this.look());
      while (patienceMs > 0 && (await this.look()) === 0);
    } catch (error) {
      if (!stop.aborted || patienceMs > 0) throw error;
    }
  }

  /** Sends what has changed, the latest first. Gives how long to pause, which is 0 while more is due. */
  private async look(): Promise<number> {
    const began = performance.now();
    await this.watch();
    const due = this.allWork().filter(({ path, version }) => this.sent.get(path) !== version);
    const looked = performance.now();
    due.sort((left, right) => left.modifiedAt - right.modifiedAt);
    for (
      let work = due.pop();
      work !== undefined;
      work = performance.now() - looked < BACKLOG_MS ? due.pop() : undefined
    ) {
      this.sent.set(work.path, work.version);
      // A file that was moved or removed since it was seen is found again, or not, by the next look.
      await work.send().catch((error: unknown) => (codeOf(error) === "ENOENT" ? undefined : Promise.reject(error)));
    }
    await this.sender.finishExports();
    await this.outbox.flush();
    const { least, most, perMsOfLooking } = PAUSE_MS;
    return due.length > 0 ? 0 : Math.min(most, Math.max(least, (looked - began) * perMsOfLooking));
  }

  private async watch(): Promise<void> {
    const watched = new Map<string, Watched>();
    for (const found of findFiles(this.path, { onlyLogs: true, runFolders: this.runFolders })) {
      const now = await this.lookAt(found);
      if (now === undefined) continue;
      watched.set(found.path, now);
      const { file, changedAt } = now;
      if (file.kind === "unknown" && !file.isBlank && Date.now() - changedAt > UNKNOWN_MS)
        this.tell(file.path, file.reason);
    }
    this.watched = watched;
  }

  private async lookAt(found: FoundFile): Promise<Watched | undefined> {
    const stat = statSync(found.path, { throwIfNoEntry: false });
    if (stat === undefined) return undefined;
    const version = `${stat.ino} ${stat.size} ${stat.mtimeMs}`;
    const known = this.watched.get(found.path);
    if (known?.version === version) return known;
    const { size, mtimeMs, birthtimeMs } = stat;
    // Identifying a fork reads all that it copied.
    const fork = known?.file.kind === "log" && known.file.isPastCopy ? known.file : undefined;
    const hasGrown = fork?.createdAt === birthtimeMs && fork.size < size;
    return {
      file: hasGrown ? { ...fork, size, modifiedAt: mtimeMs } : await identify(found),
      version,
      changedAt: mtimeMs,
    };
  }

  private allWork(): Work[] {
    const files = Array.from(this.watched.values(), ({ file }) => file);
    const versionOf = (some: readonly FoundFile[]): string =>
      some.map(({ path }) => this.watched.get(path)?.version).join();

    const logs = familiesOf(files.filter((file) => file.kind === "log")).flatMap((family): Work[] => {
      const { main, subagents } = family;
      const isQuiet = Date.now() - modifiedAt(family) >= QUIET_MS;
      // Its parent's log may still be on its way.
      if (main.head.parent !== undefined && !main.isNamed && !isQuiet) return [];
      const version = `${isQuiet} ${versionOf([main, ...subagents])}`;
      return [
        { path: main.path, version, modifiedAt: modifiedAt(family), send: () => this.sender.sendFamily(family, true) },
      ];
    });
    const all = files.filter((file) => file.kind === "trajectory");
    // A part may be written before the file that points to it, and has more in its name.
    const trajectories = rootsOf(all)
      .filter(({ path, isNamed }) => isNamed || !/^trajectory\..+\.json$/.test(basename(path)))
      .map((file) => {
        const version = versionOf(all.filter(({ path }) => dirname(path) === dirname(file.path)));
        return { ...file, version, send: () => this.sender.sendTrajectory(file) };
      });
    const exports = files
      .filter((file) => file.kind === "export")
      .map((file) => ({ ...file, version: versionOf([file]), send: () => this.sender.sendExport(file) }));
    return [...logs, ...trajectories, ...exports];
  }

  private tell(path: string, fault: string): void {
    if (this.told.size < this.told.add(path).size) this.options.onFileFault(path, fault);
  }

  private async send(body: Buffer): Promise<ImportReply> {
    for (let attempt = 0; ; attempt++) {
      try {
        // A destination may keep the bytes that it is given.
        return await this.destination.send(Buffer.from(body));
      } catch (error) {
        // No retry mends a wrong key or address.
        if ((isRefusal(error) && error.status < 500) || !this.mayRetry()) throw error;
        if (attempt === 0) this.options.onTrouble(error);
        await sleep(RETRY_MS);
      }
    }
  }
}
