import type { Stats } from "node:fs";
import { codeOf, isRefusal, Refusal } from "../../../errors/refusal";
import { jsonOfBytes } from "../../../evidence/payload";
import type { FolderDestination, CallReply } from "../protocol/calls";
import { OUT_OF_STEP } from "../../../store/draft/out-of-step";
import { RunFolder, stretchesOf } from "../folder/run-folder";
import { Upload } from "./upload";

const MAX_RESTARTS = 20;
/** provrun writes a manifest in far less. One that still does not parse after this never will. */
const MANIFEST_PATIENCE_MS = 60_000;
/** A followed folder that does not verify may be a copy in progress, so it is closed only after this much quiet. */
const COPY_PATIENCE_MS = 2000;

/** `import` takes a folder as it is. `push` allows for a manifest being written, and `follow` for a copy too. */
export type Mode = "import" | "push" | "follow";

export interface Sent extends CallReply<"seal"> {
  evidence: "open" | "sealed" | "broken";
  result: "stored" | "unchanged";
  leftOut: string[];
}

export interface SenderEvents {
  /** Once, when the destination is known to hold something of the run. */
  onAddress?(url: string): void;
  onProgress?(folder: string, share: number): void;
}

const NO_PROBLEMS = { problems: [], output_problems: [], leftOut: [] };

/** Whether a failure is this folder's alone, so that other runs can still be sent. */
export function isFaultOfFolder(error: unknown): boolean {
  if (isRefusal(error)) return [400, 409, 410, 413].includes(error.status);
  return ["EACCES", "EPERM", "ENOENT", "EISDIR", "ELOOP"].includes(codeOf(error) ?? "");
}

/** Brings a destination up to date with one run folder, as often as it is asked to. */
export class FolderSender {
  readonly folder: RunFolder;
  private upload: Upload | null = null;
  /** `events.jsonl` as it was when all that could be sent of it had been. */
  private seen: Stats | null = null;
  private size = 0;
  private url = "";
  private isAnnounced = false;
  private result: Sent["result"] = "unchanged";

  constructor(
    dir: string,
    private readonly destination: FolderDestination,
    private readonly events: SenderEvents = {},
  ) {
    this.folder = new RunFolder(dir);
  }

  /** Null if the folder has no line to send yet. */
  async send(mode: Mode): Promise<Sent | null> {
    for (let restarts = 0; restarts < MAX_RESTARTS; restarts++) {
      try {
        const sent = await this.attempt(mode);
        if (sent !== "again") return sent;
      } catch (error) {
        const writer = this.upload?.writer;
        this.upload = this.seen = null;
        if (codeOf(error) === OUT_OF_STEP) continue;
        // The folder's own fault is the one to tell. If this call fails too, the site sweeps the run away later.
        if (writer && isFaultOfFolder(error))
          await this.destination.abandon(this.folder.name, { writer }).catch(() => {});
        throw error;
      }
    }
    throw new Refusal(
      503,
      "run_busy",
      `${this.folder.name} keeps changing, or another process is sending it. Try again.`,
    );
  }

  private async attempt(mode: Mode): Promise<Sent | null | "again"> {
    // Before the events: once there is a manifest, they are complete.
    const manifest = await this.closingManifest(mode);
    const stat = this.folder.eventsStat();
    if (stat === undefined) return null;
    this.size = stat.size;

    const isUntouched = stat.size === this.seen?.size && stat.ctimeMs === this.seen.ctimeMs;
    if (!isUntouched && this.upload !== null && !(await this.onlyGrew(this.upload, stat))) this.upload = null;
    if (this.upload === null) {
      const status = await this.destination.status(this.folder.name, {});
      this.url = status.url;
      if (status.evidence === "sealed" || status.evidence === "broken")
        return this.compare(status.evidence, status.bytes);
      this.upload = new Upload(this.folder, this.destination, (bytes) => this.noteProgress(bytes, status.bytes));
      if (status.evidence === "open") await this.upload.resume(status.bytes, stat.size);
    }
    if (manifest !== null) return this.close(this.upload, manifest);

    if (!isUntouched) this.seen = (await this.upload.sendNewLines(stat.size)) ? stat : null;
    return this.upload.bytes === 0 ? null : { evidence: "open", result: this.result, ...NO_PROBLEMS };
  }

  private async onlyGrew(upload: Upload, { size, ino }: Stats): Promise<boolean> {
    if (this.seen !== null && (size <= this.seen.size || ino !== this.seen.ino)) return false;
    return upload.stillMatches();
  }

  private async closingManifest(mode: Mode): Promise<Buffer | null> {
    const manifest = this.folder.manifest();
    if (manifest === null || mode === "import") return manifest?.bytes ?? null;
    if (manifest.ageMs < MANIFEST_PATIENCE_MS && jsonOfBytes(manifest.bytes) === undefined) return null;
    const mayBeCopying = mode === "follow" && this.folder.quietMs() < COPY_PATIENCE_MS;
    return mayBeCopying && !(await this.folder.verify()).ok ? null : manifest.bytes;
  }

  private async close(upload: Upload, manifest: Buffer): Promise<Sent> {
    const { links, leftOut } = await upload.sendRest(this.size);
    // Hashed afresh, so that an edit to a line that was sent earlier is noticed.
    const log = { bytes: this.size, sha256: await this.folder.hashOfLog(0, this.size) };
    const verdict = await this.destination.seal(this.folder.name, { log, manifest, links });
    return { evidence: verdict.problems.length === 0 ? "sealed" : "broken", result: "stored", ...verdict, leftOut };
  }

  private async compare(evidence: Sent["evidence"], bytes: number): Promise<Sent | "again"> {
    const { problems, output_problems } = await this.folder.verify();
    const { discarded, wanted } = await this.destination.compare(this.folder.name, {
      log: { bytes, sha256: await this.folder.hashOfLog(0, bytes) },
      size: this.size,
      manifest: this.folder.manifest()?.bytes ?? Buffer.alloc(0),
      verifies: problems.length === 0,
    });
    if (discarded) return "again";
    this.announce();
    const sent = { evidence, result: this.result, problems, output_problems, leftOut: [] };
    return wanted.length > 0 && output_problems.length === 0 ? { ...sent, ...(await this.mend(wanted)) } : sent;
  }

  /** A copy that was cut short before its outputs was sealed without them. The events say what they must be. */
  private async mend(wanted: readonly string[]): Promise<Pick<Sent, "result" | "leftOut">> {
    const { files, leftOut } = await this.folder.files(new Set());
    const mended = files.filter(({ path }) => wanted.includes(path));
    for (const output of mended) {
      for await (const file of stretchesOf(output)) await this.destination.mend(this.folder.name, { file });
    }
    if (mended.length > 0) await this.destination.mend(this.folder.name, { file: null });
    return { result: mended.length > 0 ? "stored" : "unchanged", leftOut };
  }

  private noteProgress(bytes: number, bytesAtStart: number): void {
    if (bytes !== bytesAtStart) this.result = "stored";
    this.announce();
    this.events.onProgress?.(this.folder.name, bytes / Math.max(1, this.size));
  }

  private announce(): void {
    if (!this.isAnnounced) this.events.onAddress?.(this.url);
    this.isAnnounced = true;
  }
}
