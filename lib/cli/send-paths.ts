// Sends once whatever some paths hold: provrun's folders byte for byte, and logs and exports as steps.
import { basename, join, relative } from "node:path";
import { codeOf, isRefusal } from "../errors/refusal";
import type { FileDestination } from "../features/transfer/files/outbox";
import { narrows, type FileSelection } from "../features/transfer/files/selection";
import type { Survey } from "../features/transfer/files/survey";
import { noRunIn, runsAt } from "../features/transfer/folder/find-runs";
import type { FolderDestination } from "../features/transfer/protocol/calls";
import type { Mode } from "../features/transfer/sender/folder-sender";
import { isSound, sendRuns } from "../features/transfer/sender/send-runs";
import { counted } from "../outline/counted";
import { isArchive } from "./archive";
import { listingOf, resultOf, tellProgress, tellRuns } from "./file-report";
import { progressOf } from "./folder-report";
import { print, printable, tell } from "./output";

/** In a folder, a file of another name that is not understood is no failure. */
const DATA_FILE = /\.(?:json|jsonl|ndjson|csv|gz|zst)$/i;

export interface Target {
  folders: FolderDestination;
  files: FileDestination;
  mode: Mode;
  onAddress?(url: string): void;
}

class Sending {
  isSound = true;
  private hasFound = false;
  private readonly counts = { stored: 0, unchanged: 0, refused: 0, unverified: 0, listed: 0 };
  /** They are read together, since one run may be spread over the files of several paths. */
  private readonly plain: Survey = { known: [], unknown: [] };

  /** With no target, it only lists. */
  constructor(
    private readonly target: Target | null,
    private readonly selection: FileSelection,
  ) {}

  get summary(): string | null {
    const { stored, unchanged, refused, unverified, listed } = this.counts;
    if (!this.hasFound) return null;
    if (this.target === null) return `${counted(listed, "run")} found, and nothing sent.`;
    return `${stored} stored, ${unchanged} unchanged, ${refused} refused; ${unverified} not verified.`;
  }

  async take(path: string): Promise<void> {
    try {
      await (isArchive(path) ? this.takeArchive(path) : this.takePlain(path));
    } catch (error) {
      if (!isRefusal(error) || error.status >= 500) throw error;
      this.fail(`runglass: ${error.message}`);
    }
  }

  finish(): Promise<void> {
    return this.sendFiles(this.plain, (path) => path);
  }

  private async takeArchive(path: string): Promise<void> {
    const { withUnpacked } = await import("../features/transfer/archive/unpack");
    // An archive on this machine is its owner's, so it may be of any size. Nothing in it is still being written.
    await withUnpacked({ path, name: path, maxUnpackedBytes: Infinity }, async (dirs, folder) => {
      const files = await survey(folder, dirs);
      await this.sendFolders(dirs, "import");
      await this.sendFiles(files, (file) => join(path, relative(folder, file)));
      if (dirs.length + files.known.length === 0) throw noRunIn(path);
    });
  }

  private async takePlain(path: string): Promise<void> {
    let found = { runs: [] as string[], isRoot: true };
    let tooHigh: unknown;
    try {
      found = runsAt(path);
    } catch (error) {
      if (codeOf(error) !== "not_a_run") throw error;
      tooHigh = error;
    }
    await this.sendFolders(found.runs, this.target?.mode ?? "import");
    if (!found.isRoot) return;

    const { known, unknown } = await survey(path, found.runs);
    if (tooHigh !== undefined && known.length === 0) throw tooHigh;
    this.plain.known = this.plain.known.concat(known);
    this.plain.unknown = this.plain.unknown.concat(unknown);
    if (tooHigh !== undefined) throw tooHigh;
    if (found.runs.length + known.length === 0 && !unknown[0]?.isNamed) throw noRunIn(path);
  }

  private async sendFolders(dirs: string[], mode: Mode): Promise<void> {
    if (dirs.length === 0) return;
    this.hasFound = true;
    if (narrows(this.selection))
      return tell(
        `Left out ${counted(dirs.length, "run folder")}, since --since and --cwd choose among logs and exports.`,
      );
    if (this.target === null) return this.list(dirs.map((dir) => `${basename(dir)}\tprovrun`));
    const { folders, onAddress } = this.target;
    for (const report of await sendRuns(dirs, folders, mode, { ...progressOf(dirs.length), onAddress })) {
      this.counts[report.result]++;
      this.isSound &&= isSound(report);
      if (report.result !== "refused" && !isSound(report)) this.counts.unverified++;
    }
  }

  private async sendFiles({ known, unknown }: Survey, nameOf: (path: string) => string): Promise<void> {
    for (const { path, reason, isNamed } of unknown) {
      tell(`${nameOf(path)}: left out. ${reason}`);
      this.isSound &&= !isNamed && !DATA_FILE.test(path);
    }
    if (known.length === 0) return;
    this.hasFound = true;
    const { sendFiles } = await import("../features/transfer/files/send-files");
    const { runs, faults, leftOut } = await sendFiles(known, this.target?.files ?? null, {
      ...this.selection,
      onProgress: tellProgress,
      onRun: ({ url, refused }) => url && refused === undefined && this.target?.onAddress?.(url),
    });
    for (const { path, reason } of leftOut) tell(`${nameOf(path)}: ${reason}`);
    for (const { path, reason } of faults) this.fail(`${nameOf(path)}: not all of it was read. ${reason}`);
    if (this.target === null) return this.list(runs.map(listingOf));
    tellRuns(runs);
    for (const run of runs) this.counts[resultOf(run)]++;
    this.isSound &&= runs.every(({ refused, faults }) => refused === undefined && faults.length === 0);
  }

  private async list(lines: readonly string[]): Promise<void> {
    this.counts.listed += lines.length;
    for (const line of lines) await print(`${printable(line)}\n`);
  }

  private fail(message: string): void {
    tell(message);
    this.isSound = false;
  }
}

async function survey(path: string, runDirs: readonly string[]): Promise<Survey> {
  return (await import("../features/transfer/files/survey")).survey(path, runDirs);
}

/** Tells how it goes. The summary is null if the paths held nothing. */
export async function sendPaths(
  paths: readonly string[],
  target: Target | null,
  selection: FileSelection,
): Promise<{ summary: string | null; isSound: boolean }> {
  const sending = new Sending(target, selection);
  for (const path of paths) await sending.take(path);
  await sending.finish();
  return sending;
}
