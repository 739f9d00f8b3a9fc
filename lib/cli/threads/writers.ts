// Keeps writing off the thread that serves pages. One thread writes runs and does the background work. A second one
// takes large requests, counts long runs and adds up scans, so that no live run waits for those, and it lives only while
// they come.
import { Worker } from "node:worker_threads";
import { notifyHere } from "../../db/notifications";
import { liveRuns } from "../../db/live-runs";
import { MIB } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { countRuns } from "../../index/totals/counting";
import { sizeOf } from "../../json/size";
import { bundledPath } from "../../site/bundled";
import { log, logError } from "../../site/log";
import { repeat } from "../../site/repeat";
import { settings } from "../../site/settings";
import { shutdown } from "../../site/shutdown";
import { writerThreads, type ThreadRole } from "../../site/writer-threads";
import { errorOf, type FromWriter, type ToWriter } from "./messages";

const BULK_BYTES = 2 * MIB;
const BULK_IDLE_MS = 20_000;
const RESTART_MS = 200;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

class WriterThread {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, Waiting>();
  private asked = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly role: ThreadRole) {
    shutdown().signal.addEventListener("abort", () => this.worker?.postMessage("stop" satisfies ToWriter));
  }

  start(): Worker {
    if (this.worker !== undefined) return this.worker;
    const worker = new Worker(bundledPath("cli/writer-thread.js"), {
      workerData: { role: this.role, liveRuns: liveRuns() },
      // Half of V8's default, which saves about 20 MiB for 2% more CPU.
      resourceLimits: { maxYoungGenerationSizeMb: 24 },
      // Next changes the working folder.
      env: { ...process.env, RUNGLASS_DATA: settings().dataDir },
    });
    worker.on("message", (message: FromWriter) => this.hear(message));
    worker.on("error", (error) => logError("The thread that writes runs failed", error));
    worker.on("exit", () => this.worker === worker && this.recover());
    return (this.worker = worker);
  }

  ask(task: string, args: unknown[], handedOver: ArrayBuffer[]): Promise<unknown> {
    clearTimeout(this.idle);
    const id = ++this.asked;
    return new Promise((resolve, reject) => {
      this.start().postMessage({ id, task, args } satisfies ToWriter, handedOver);
      this.waiting.set(id, { resolve, reject });
    });
  }

  private hear(message: FromWriter): void {
    if ("topics" in message) return notifyHere(message.topics);
    const waiting = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if ("failure" in message) waiting?.reject(errorOf(message.failure));
    else waiting?.resolve(message.result);
    if (this.role === "bulk" && this.waiting.size === 0) this.idle = setTimeout(() => this.retire(), BULK_IDLE_MS);
  }

  private retire(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  /** What was under way has not been acknowledged, so its senders try again, and a repeat changes nothing. */
  private recover(): void {
    log("warn", "The thread that writes runs ended, and starts again");
    this.worker = undefined;
    const refusal = new Refusal(503, "unavailable", "The server's writer is starting again. Send the request again.");
    for (const { reject } of this.waiting.values()) reject(refusal);
    this.waiting.clear();
    if (this.role === "writer") setTimeout(() => this.start(), RESTART_MS);
  }
}

export function startWriters(): void {
  const [writer, bulk] = [new WriterThread("writer"), new WriterThread("bulk")];
  writer.start();
  writerThreads().delegate = (task, args, { body, isHeavy } = {}) => {
    // A small buffer shares its memory with others, and is copied.
    const memory = body !== undefined && body.length === body.buffer.byteLength ? [body.buffer as ArrayBuffer] : [];
    return (isHeavy || sizeOf(args) > BULK_BYTES ? bulk : writer).ask(task, args, memory);
  };
  // From here, since only this thread can choose between the two.
  repeat("Adding runs to the overview's totals", 10_000, countRuns);
}
