import { createHash } from "node:crypto";
import { sha256 } from "../../../evidence/hash";
import { parseLine } from "../../../evidence/line";
import { BATCH_BYTES, MAX_BATCH_LINES, type FolderDestination, type FileStretch } from "../protocol/calls";
import { stretchesOf, type FolderFile, type FolderFiles, type RunFolder } from "../folder/run-folder";

const isWhole = (line: Buffer): boolean => line.at(-1) === 0x0a;
const withoutLineFeed = (line: Buffer): Buffer => (isWhole(line) ? line.subarray(0, -1) : line);

function payloadNameOf(line: Buffer): string | null {
  try {
    return parseLine(line.toString()).payload;
  } catch {
    return null;
  }
}

/** Sends a folder's bytes in batches, and knows how far it has got. After any failure it is thrown away. */
export class Upload {
  /** How much of `events.jsonl` is stored. */
  bytes = 0;
  private readonly payloadsSent = new Set<string>();
  private filesSent = new Map<string, number>();
  private lastLine: { length: number; hash: string } | null = null;
  private isOpen = false;
  readonly writer: string;

  private lines: Buffer[] = [];
  private payloads = new Map<string, Buffer>();
  private files: FileStretch[] = [];
  private batchBytes = 0;

  constructor(
    private readonly folder: RunFolder,
    private readonly destination: FolderDestination,
    private readonly onProgress: (bytes: number) => void,
  ) {
    this.writer = folder.writer();
  }

  /** Goes on from an open part that holds `bytes`, if the folder still begins with them. */
  async resume(bytes: number, size: number): Promise<void> {
    const hash = createHash("sha256");
    let last: Buffer | undefined;
    for await (const lines of this.folder.lines(0, bytes)) {
      for (last of lines) {
        // Half a line cannot be continued. Leaving it out of the hash has the run read again.
        if (isWhole(last) || size === bytes) hash.update(last);
        this.payloadsSent.add(payloadNameOf(last) ?? "");
      }
    }
    const log = { bytes, sha256: hash.digest("hex") };
    this.filesSent = new Map((await this.destination.resume(this.folder.name, { writer: this.writer, log })).files);
    this.advance(bytes, last);
  }

  /** Whether the last line that was sent is still in its place. */
  async stillMatches(): Promise<boolean> {
    if (this.lastLine === null) return true;
    const read: Buffer[] = [];
    for await (const lines of this.folder.lines(this.bytes - this.lastLine.length, this.bytes)) read.push(...lines);
    const line = Buffer.concat(read);
    return isWhole(line) && sha256(withoutLineFeed(line)) === this.lastLine.hash;
  }

  /** Sends the whole lines whose payloads are there. False if one is still waiting for its payload. */
  async sendNewLines(size: number): Promise<boolean> {
    const isAllSent = await this.addLines(size, false);
    if (this.lines.length > 0) await this.flush(false);
    return isAllSent;
  }

  /** Sends all that is left of a closed folder, exactly as it is. */
  async sendRest(size: number): Promise<FolderFiles> {
    if (!this.isOpen) this.folder.checkPayloadSizes();
    await this.addLines(size, true);
    const found = await this.folder.files(this.payloadsSent);
    for (const file of found.files) await this.addFile(file);
    if (this.lines.length + this.files.length > 0 || !this.isOpen) await this.flush(true);
    return found;
  }

  private async addLines(size: number, whole: boolean): Promise<boolean> {
    for await (const lines of this.folder.lines(this.bytes, size)) {
      for (const line of lines) {
        if (!whole && !isWhole(line)) return true;
        const name = payloadNameOf(line);
        const payload = name === null ? null : (this.payloads.get(name) ?? this.folder.payload(name));
        // A line is numbered with its answer when it is stored, so its payload cannot follow later.
        if (!whole && name !== null && (payload === null || sha256(payload) !== name)) return false;

        await this.makeRoom(line.length + (payload?.length ?? 0), whole);
        this.lines.push(line);
        if (name === null || payload === null) continue;
        this.payloads.set(name, payload);
        this.payloadsSent.add(name);
      }
    }
    return true;
  }

  private async addFile(file: FolderFile): Promise<void> {
    const sent = this.filesSent.get(file.path);
    if (sent === file.size) return;
    for await (const stretch of stretchesOf(file, sent !== undefined && sent < file.size ? sent : 0)) {
      // The store checks a stretch against what it has committed, so a file's stretches go in separate batches.
      if (this.files.at(-1)?.path === file.path) await this.flush(true);
      await this.makeRoom(stretch.bytes.length, true);
      this.files.push(stretch);
    }
  }

  private async makeRoom(bytes: number, whole: boolean): Promise<void> {
    const count = this.lines.length + this.files.length;
    if (count >= MAX_BATCH_LINES || (count > 0 && this.batchBytes + bytes > BATCH_BYTES)) await this.flush(whole);
    this.batchBytes += bytes;
  }

  private async flush(whole: boolean): Promise<void> {
    const { writer, bytes: from, files } = this;
    const lines = Buffer.concat(this.lines);
    const prev = this.lastLine?.hash ?? null;
    await this.destination.append(this.folder.name, {
      writer,
      from,
      prev,
      lines,
      payloads: [...this.payloads],
      files,
      whole,
    });
    this.advance(from + lines.length, this.lines.at(-1));
    this.lines = [];
    this.payloads = new Map();
    this.files = [];
    this.batchBytes = 0;
  }

  private advance(bytes: number, lastLine: Buffer | undefined): void {
    this.bytes = bytes;
    this.isOpen = true;
    if (lastLine !== undefined) this.lastLine = { length: lastLine.length, hash: sha256(withoutLineFeed(lastLine)) };
    this.onProgress(bytes);
  }
}
