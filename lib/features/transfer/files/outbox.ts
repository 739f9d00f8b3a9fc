import { MAX_PAYLOAD_BYTES, MIB } from "../../../errors/limits";
import { stringifyJson } from "../../../json/stringify";
import { maskJson } from "../../../masking/json";
import { isStep, type Item } from "../../../sources/files/item";
import type { ImportReply } from "../../../sources/files/request";
import type { FileSource } from "../../../sources/source";

const REQUEST_LENGTH = 3 * MIB;
const REQUEST_ITEMS = 2000;
const MAX_FAULTS = 20;

/** Where the steps of files go. */
export interface FileDestination {
  /** It is another machine, so credentials are masked before they are sent. */
  isRemote: boolean;
  send(body: Buffer): Promise<ImportReply>;
}

export interface FileRun {
  id: string;
  source: FileSource;
  /** How many steps the files hold, and when the first began, in microseconds. */
  steps: number;
  startedAt?: number;
  cwd?: string;
  /** Absent until the site has answered. */
  url?: string;
  changed: boolean;
  sealed: boolean;
  refused?: string;
  faults: string[];
}

export interface OutboxEvents {
  /** The site has answered for a run for the first time. */
  onRun?(run: FileRun): void;
  onFault?(run: FileRun, fault: string): void;
}

/** Gathers items into requests, and what came of them by run. Without a destination it only counts. */
export class Outbox {
  readonly runs = new Map<string, FileRun>();
  private waiting: string[] = [];
  private length = 0;
  private source: FileSource | undefined;

  constructor(
    private readonly destination: FileDestination | null,
    private readonly events: OutboxEvents = {},
  ) {}

  async add(source: FileSource, item: Item): Promise<void> {
    const run = this.note(source, item);
    if (this.destination === null) return;
    const text = stringifyJson(this.destination.isRemote ? maskJson(item) : item);
    if (text.length > MAX_PAYLOAD_BYTES / 3 && Buffer.byteLength(text) > MAX_PAYLOAD_BYTES)
      return this.noteFault(run, `A step was left out, since it has more than ${MAX_PAYLOAD_BYTES / MIB} MiB.`);
    if (source !== this.source || this.length + text.length > REQUEST_LENGTH || this.waiting.length === REQUEST_ITEMS)
      await this.flush();
    this.source = source;
    this.waiting.push(text);
    this.length += text.length;
  }

  async flush(): Promise<void> {
    if (this.waiting.length === 0) return;
    const body = Buffer.from(`{"source":"${this.source}","items":[${this.waiting.join(",")}]}`);
    [this.waiting, this.length] = [[], 0];
    for (const { id, url, changed, sealed, refused, faults } of (await this.destination?.send(body))?.runs ?? []) {
      const run = this.runs.get(id);
      if (run === undefined) continue;
      const isFirst = run.url === undefined;
      Object.assign(run, { url, sealed, changed: run.changed || changed, refused: run.refused ?? refused });
      if (isFirst) this.events.onRun?.(run);
      for (const fault of faults) this.noteFault(run, fault);
    }
  }

  private note(source: FileSource, item: Item): FileRun {
    const run = this.runs.get(item.runId) ?? {
      id: item.runId,
      source,
      steps: 0,
      changed: false,
      sealed: false,
      faults: [],
    };
    this.runs.set(run.id, run);
    if (!isStep(item)) return run;
    const { startedAt, context } = item.step;
    if (item.phase === "end") run.steps++;
    if (startedAt !== undefined) run.startedAt = Math.min(startedAt, run.startedAt ?? Infinity);
    if (typeof context?.metadata?.cwd === "string") run.cwd ??= context.metadata.cwd;
    return run;
  }

  private noteFault(run: FileRun, fault: string): void {
    if (run.faults.length === MAX_FAULTS || run.faults.includes(fault)) return;
    run.faults.push(fault);
    this.events.onFault?.(run, fault);
  }
}
