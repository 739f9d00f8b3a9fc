import { createHash } from "node:crypto";
import { createReadStream, realpathSync, type Stats } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { MAX_OUTPUT_BYTES } from "../../../errors/limits";
import { Refusal } from "../../../errors/refusal";
import { fileBytes, listFiles, openRegularFile } from "../../../evidence/files";
import { isHash, sha256 } from "../../../evidence/hash";
import { isLitter, unrecordedFileOf, withoutLitter } from "../../../evidence/litter";
import { mayBeRespelt, respeltOutputsOf } from "../../../evidence/respelt";
import { runIdOf, verifyCopy, verifyWithOutputs, type Verdict } from "../../../evidence/verify";
import { statOf } from "./find-runs";
import { BATCH_BYTES, isStorablePath, type FileStretch } from "../protocol/calls";
import { checkPayloadSize } from "../../../store/draft/payload-size";

const LINE_FEED = 0x0a;

export interface FolderFile {
  /** As the store names it. */
  path: string;
  location: string;
  size: number;
}

export interface FolderFiles {
  files: FolderFile[];
  /** Outputs that are links or devices. They are never opened: an agent could point one at any file of its machine. */
  links: string[];
  leftOut: string[];
}

function readStretch(location: string, start: number, end: number): AsyncIterable<Buffer> | Buffer[] {
  if (end <= start) return [];
  const highWaterMark = Math.min(BATCH_BYTES, end - start);
  return createReadStream(location, { fd: openRegularFile(location), start, end: end - 1, highWaterMark });
}

/** A file from `offset` on, in pieces that fit a request. An empty file is one empty piece. */
export async function* stretchesOf({ path, location, size }: FolderFile, offset = 0): AsyncGenerator<FileStretch> {
  for await (const bytes of size === 0 ? [Buffer.alloc(0)] : readStretch(location, offset, size)) {
    yield { path, offset, bytes };
    offset += bytes.length;
  }
}

/** Reads a run folder that provrun may still be writing. */
export class RunFolder {
  readonly name: string;
  readonly eventsPath: string;
  private readonly manifestPath: string;
  private readonly payloadsDir: string;

  constructor(readonly dir: string) {
    this.name = runIdOf(dir);
    this.eventsPath = join(dir, "evidence", "events.jsonl");
    this.manifestPath = join(dir, "evidence", "manifest.json");
    this.payloadsDir = join(dir, "evidence", "payloads");
  }

  /** Tells this folder from a copy of it, and stays the same across restarts. */
  writer(): string {
    return sha256(`${hostname()} ${realpathSync(this.dir)}`);
  }

  eventsStat(): Stats | undefined {
    return statOf(this.eventsPath);
  }

  manifest(): { bytes: Buffer; ageMs: number } | null {
    const stat = statOf(this.manifestPath);
    const bytes = stat && this.read(this.manifestPath);
    return stat && bytes ? { bytes, ageMs: Date.now() - stat.mtimeMs } : null;
  }

  /** How long ago a file was last added or written, even by a copy that keeps the old times. */
  quietMs(): number {
    const places = [this.eventsPath, this.manifestPath, this.payloadsDir, join(this.dir, "output")];
    return Date.now() - Math.max(...places.map((place) => statOf(place)?.ctimeMs ?? 0));
  }

  payload(name: string): Buffer | null {
    if (!isHash(name)) return null;
    const location = join(this.payloadsDir, name);
    const stat = statOf(location);
    if (!stat?.isFile()) return null;
    checkPayloadSize(`The payload ${name}`, stat.size);
    return this.read(location);
  }

  /** Refuses a folder with a payload past the limit, before any of it is sent. */
  checkPayloadSizes(): void {
    for (const { path } of listFiles(this.payloadsDir).entries) {
      checkPayloadSize(`The payload ${path}`, this.sizeOf(join(this.payloadsDir, path)));
    }
  }

  /** The lines between two offsets, each with its line feed. The last may lack one. */
  async *lines(start: number, end: number): AsyncGenerator<Buffer[]> {
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of readStretch(this.eventsPath, start, end)) {
      const lines: Buffer[] = [];
      rest = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
      for (let stop; (stop = rest.indexOf(LINE_FEED) + 1) > 0; rest = rest.subarray(stop))
        lines.push(rest.subarray(0, stop));
      checkPayloadSize("A line of events.jsonl", rest.length);
      yield lines;
    }
    if (rest.length > 0) yield [rest];
  }

  async hashOfLog(start: number, end: number): Promise<string> {
    const hash = createHash("sha256");
    for await (const chunk of readStretch(this.eventsPath, start, end)) hash.update(chunk);
    return hash.digest("hex");
  }

  /** What the site would find wrong with the folder. */
  async verify(): Promise<Verdict> {
    const verdict = await verifyCopy(this.dir);
    const [problems, output_problems] = [withoutLitter(verdict.problems), withoutLitter(verdict.output_problems)];
    return { ok: problems.length + output_problems.length === 0, problems, output_problems };
  }

  /** The outputs, and the payloads that are not among `sent`. */
  async files(sent: ReadonlySet<string>): Promise<FolderFiles> {
    const found: FolderFiles = { files: [], links: [], leftOut: [] };
    const add = (path: string, location: string, size: number): void => {
      if (size > MAX_OUTPUT_BYTES) found.leftOut.push(`${path} is left out, since it has more than 256 MiB`);
      else if (!isStorablePath(path)) found.leftOut.push(`${path} is left out, since its name cannot be stored`);
      else found.files.push({ path, location, size });
    };
    for (const { path, isFile } of listFiles(this.payloadsDir).entries) {
      const location = join(this.payloadsDir, path);
      if (!path.startsWith(".") && !sent.has(path) && !isLitter(path))
        add(`payloads/${path}`, location, isFile ? this.sizeOf(location) : 0);
    }
    for (const { path, name, isFile } of await this.outputs()) {
      const location = join(this.dir, "output", path);
      if (isFile) add(`output/${name}`, location, this.sizeOf(location));
      else found.links.push(name);
    }
    return found;
  }

  /** `name` is the one that the run recorded, where the folder spells it another way. */
  private async outputs(): Promise<{ path: string; name: string; isFile: boolean }[]> {
    const { entries } = listFiles(join(this.dir, "output"));
    const isInDoubt = entries.some(({ path }) => isLitter(path) || mayBeRespelt(path));
    const problems = isInDoubt ? (await verifyWithOutputs(this.dir)).output_problems : [];
    const [unrecorded, names] = [new Set(problems.map(unrecordedFileOf)), respeltOutputsOf(problems)];
    return entries
      .filter(({ path }) => names.has(path) || !(isLitter(path) && unrecorded.has(path)))
      .map((entry) => ({ ...entry, name: names.get(entry.path) ?? entry.path }));
  }

  private sizeOf(location: string): number {
    return statOf(location)?.size ?? 0;
  }

  private read(location: string): Buffer | null {
    const bytes = fileBytes(location);
    if (bytes instanceof Error) throw new Refusal(400, "unreadable_path", `Cannot read ${location}: ${bytes.message}.`);
    return bytes === "missing" ? null : bytes;
  }
}
