import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, isRefusal, messageOf } from "../../../errors/refusal";
import { folderNamesIn, isRunFolder, statOf } from "../folder/find-runs";
import { MAX_FOLDERS_ASKED, type FolderDestination } from "../protocol/calls";
import { RUNS_SENT_AT_ONCE, type Report } from "./send-runs";
import { FolderSender, isFaultOfFolder, type Mode, type SenderEvents } from "./folder-sender";

// Polling, since change notifications are lost on network disks and in containers, and run out on a large root.
const TICK_MS = 50;
const SLOWEST_LOOK_MS = 2000;
/** A run is looked at again after this share of its silence, so that killed runs cost next to nothing. */
const SILENCE_SHARE = 1 / 100;
const RETRY_MS = 1000;
/** A folder's time can be this coarse, so a root that changed within it may have changed again unseen. */
const CLOCK_GRAIN_MS = 2000;
const RELIST_MS = 250;
/** The due time of a run while it is being looked at, so that no second look begins. */
const LOOKING = Infinity;

export interface FollowerEvents extends Pick<SenderEvents, "onAddress"> {
  /** A run was closed or refused, and is followed no further. */
  onReport(report: Report): void;
  /** Sending failed and will be tried again. Of a row of failures only the first is told. */
  onTrouble(error: unknown): void;
}

interface Followed {
  sender: FolderSender;
  firstSeenAt: number;
  dueAt: number;
}

/** Follows a runs root, or one run folder, as provrun writes it. All that it must remember is in the destination. */
export class Follower {
  private readonly known = new Set<string>();
  /** Folders that were not looked at yet, newest last. A new run goes ahead of any number of old ones. */
  private readonly unseen: string[] = [];
  private readonly open = new Set<Followed>();
  private readonly busy = new Set<Promise<void>>();
  private firstLooks = 0;
  private listed = { at: 0, changedAt: -1 };
  private mode: Mode = "follow";
  private pausedUntil = 0;
  private isTroubled = false;
  private fatal: unknown;

  constructor(
    private readonly path: string,
    private readonly destination: FolderDestination,
    private readonly events: FollowerEvents,
  ) {}

  /** Ends when `stop` is aborted, or when `path` is one run and that is closed. */
  async follow(stop: AbortSignal): Promise<void> {
    while (!stop.aborted && !(this.known.has(this.path) && this.isIdle())) await this.tick();
  }

  /** Sends what the folders hold now. False if the destination stayed out of reach for `patienceMs`. */
  async flush(patienceMs: number): Promise<boolean> {
    await Promise.all(this.busy);
    this.mode = "push";
    this.listed = { at: 0, changedAt: -1 };
    for (const run of this.open) if (run.dueAt !== LOOKING) run.dueAt = 0;
    for (let reachedAt = Date.now(); Date.now() - reachedAt < patienceMs;) {
      await this.tick();
      if (this.isIdle() && this.listed.at > 0) return true;
      if (!this.isTroubled) reachedAt = Date.now();
    }
    return false;
  }

  private isIdle(): boolean {
    return this.unseen.length + this.open.size + this.busy.size === 0;
  }

  private async tick(): Promise<void> {
    if (this.fatal !== undefined) throw this.fatal;
    if (Date.now() >= this.pausedUntil) {
      await this.findNew().catch((error: unknown) => this.noteTrouble(error));
      const now = Date.now();
      for (const run of this.open) if (run.dueAt <= now) this.track(this.look(run));
      this.startUnseen();
    }
    await sleep(TICK_MS);
  }

  private async findNew(): Promise<void> {
    const at = Date.now();
    const changedAt = statOf(this.path)?.ctimeMs ?? 0;
    const mayHaveChanged = this.listed.at - changedAt < CLOCK_GRAIN_MS && at - this.listed.at >= RELIST_MS;
    if (changedAt === this.listed.changedAt && !mayHaveChanged) return;

    const dirs = isRunFolder(this.path) ? [this.path] : folderNamesIn(this.path).map((name) => join(this.path, name));
    const fresh = dirs.filter((dir) => !this.known.has(dir));
    for (let start = 0; start < fresh.length; start += MAX_FOLDERS_ASKED) {
      const batch = fresh.slice(start, start + MAX_FOLDERS_ASKED);
      // A run that is named by itself is always looked at, so that its address and state are told.
      const closed = new Set(
        batch[0] === this.path ? [] : await this.destination.closed(batch.map((dir) => basename(dir))),
      );
      for (const dir of batch) this.known.add(dir);
      this.unseen.push(...batch.filter((dir) => !closed.has(basename(dir))));
      this.isTroubled = false;
    }
    this.forgetAllBut(new Set(dirs));
    this.listed = { at, changedAt };
  }

  private forgetAllBut(dirs: ReadonlySet<string>): void {
    for (const dir of this.known) if (!dirs.has(dir)) this.known.delete(dir);
    for (const run of this.open) if (!dirs.has(run.sender.folder.dir)) this.open.delete(run);
  }

  private startUnseen(): void {
    while (this.firstLooks < RUNS_SENT_AT_ONCE && Date.now() >= this.pausedUntil) {
      const dir = this.unseen.pop();
      if (dir === undefined) return;
      const events = { onAddress: this.events.onAddress, onProgress: (): void => void (this.isTroubled = false) };
      const run = { sender: new FolderSender(dir, this.destination, events), firstSeenAt: Date.now(), dueAt: 0 };
      this.open.add(run);
      this.firstLooks++;
      this.track(
        this.look(run).then(() => {
          this.firstLooks--;
          this.startUnseen();
        }),
      );
    }
  }

  private track(work: Promise<void>): void {
    this.busy.add(work);
    void work.then(() => this.busy.delete(work));
  }

  private async look(run: Followed): Promise<void> {
    const { mode } = this;
    const { folder } = run.sender;
    run.dueAt = LOOKING;
    try {
      const sent = await run.sender.send(mode);
      if (sent !== null && sent.evidence !== "open") return this.finish(run, { folder: folder.name, ...sent });
      if (mode !== "follow") return void this.open.delete(run);

      const silence = Date.now() - (folder.eventsStat()?.mtimeMs ?? run.firstSeenAt);
      run.dueAt = Date.now() + Math.min(SLOWEST_LOOK_MS, silence * SILENCE_SHARE);
    } catch (error) {
      run.dueAt = Date.now() + RETRY_MS;
      if (codeOf(error) === "earlier_part_missing" && Date.now() - run.firstSeenAt < 60 * RETRY_MS) return;
      if (isFaultOfFolder(error))
        this.finish(run, { folder: folder.name, result: "refused", reason: messageOf(error) });
      else this.noteTrouble(error);
    }
  }

  private finish(run: Followed, report: Report): void {
    this.open.delete(run);
    this.events.onReport(report);
  }

  private noteTrouble(error: unknown): void {
    this.pausedUntil = Date.now() + RETRY_MS;
    // No retry mends a wrong key or address.
    if (isRefusal(error) && error.status < 500) this.fatal = error;
    else if (!this.isTroubled) this.events.onTrouble(error);
    this.isTroubled = true;
  }
}
