import type { KnownFile } from "./identify";
import { Outbox, type FileDestination, type FileRun, type OutboxEvents } from "./outbox";
import type { FileSelection } from "./selection";
import { FileSender, rootsOf } from "./sender";
import { familiesOf } from "./session";

const PROGRESS_EVERY_MS = 2000;
const FAULTS_TOLD = 3;

export interface FileFault {
  path: string;
  reason: string;
}

export interface SentFiles {
  runs: FileRun[];
  /** The files of which some or all could not be read. */
  faults: FileFault[];
  /** What the files hold that a site does not take. */
  leftOut: FileFault[];
}

export interface SendOptions extends FileSelection, OutboxEvents {
  onProgress?(share: number, runs: number): void;
}

function faultOf([path, { told, count }]: [string, { told: string[]; count: number }]): FileFault {
  const untold = count > told.length ? [`And ${(count - told.length).toLocaleString("en")} more.`] : [];
  return { path, reason: [...told, ...untold].join(" ") };
}

/** Sends the runs in some files once, as they are now. With no destination, only finds them. */
export async function sendFiles(
  files: readonly KnownFile[],
  destination: FileDestination | null,
  options: SendOptions = {},
): Promise<SentFiles> {
  const faults = new Map<string, { told: string[]; count: number }>();
  const outbox = new Outbox(destination, options);
  const leftOut: FileFault[] = [];
  const onFault = (path: string, fault: string): void => {
    const { told = [], count = 0 } = faults.get(path) ?? {};
    faults.set(path, { told: count < FAULTS_TOLD ? [...told, fault] : told, count: count + 1 });
  };
  const sender = new FileSender(outbox, options, onFault, (path, reason) => leftOut.push({ path, reason }));

  const sizeOf = (some: readonly KnownFile[]): number => some.reduce((sum, { size }) => sum + size, 0);
  const total = sizeOf(files);
  let done = 0;
  const tellProgress = (): void =>
    options.onProgress?.((done + (sender.reading?.offset ?? 0)) / total, outbox.runs.size);
  const timer = setInterval(tellProgress, PROGRESS_EVERY_MS);
  try {
    for (const family of familiesOf(files.filter((file) => file.kind === "log"))) {
      await sender.sendFamily(family, false);
      done += sizeOf([family.main, ...family.subagents]);
    }
    for (const file of rootsOf(files.filter((file) => file.kind === "trajectory"))) {
      await sender.sendTrajectory(file);
      done += file.size;
    }
    for (const file of files.filter((file) => file.kind === "export").sort((left, right) => left.rank - right.rank)) {
      await sender.sendExport(file);
      done += file.size;
    }
    await sender.finishExports();
    for (const { id, source } of outbox.runs.values()) await outbox.add(source, { phase: "settle", runId: id });
    await outbox.flush();
  } finally {
    clearInterval(timer);
  }
  return { runs: [...outbox.runs.values()], faults: Array.from(faults, faultOf), leftOut };
}
