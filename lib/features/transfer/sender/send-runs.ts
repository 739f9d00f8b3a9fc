import { messageOf } from "../../../errors/refusal";
import { runIdOf } from "../../../evidence/verify";
import { partNameOf } from "../protocol/part-name";
import type { FolderDestination } from "../protocol/calls";
import { FolderSender, isFaultOfFolder, type Mode, type SenderEvents, type Sent } from "./folder-sender";

/** Runs that are sent side by side share commits and round trips. */
export const RUNS_SENT_AT_ONCE = 8;

export type Report = { folder: string } & (Sent | { result: "refused"; reason: string });

export function isSound(report: Report): boolean {
  if (report.result === "refused") return false;
  return (
    report.evidence === "sealed" && report.problems.length + report.output_problems.length + report.leftOut.length === 0
  );
}

async function sendOne(dir: string, destination: FolderDestination, mode: Mode, events: SenderEvents): Promise<Report> {
  const folder = runIdOf(dir);
  try {
    const sender = new FolderSender(dir, destination, events);
    const sent = await sender.send(mode);
    if (sent !== null && sent.evidence !== "open") return { folder, ...sent };

    const { problems } = await sender.folder.verify();
    if (sent !== null) return { folder, ...sent, problems };
    const reason = `It has no whole event yet (${problems[0]?.message}). If it is being written or copied, try again afterwards.`;
    return { folder, result: "refused", reason };
  } catch (error) {
    if (!isFaultOfFolder(error)) throw error;
    return { folder, result: "refused", reason: messageOf(error) };
  }
}

/** The folders of each run, with its parts in order. */
function byRun(dirs: readonly string[]): string[][] {
  const runs = new Map<string, string[]>();
  const named = dirs.map((dir) => ({ dir, ...partNameOf(runIdOf(dir)) }));
  for (const { dir, id } of named.sort((left, right) => left.part - right.part))
    runs.set(id, [...(runs.get(id) ?? []), dir]);
  return [...runs.values()];
}

/** Sends each folder once, as it is now. A folder that is refused does not stop the others. */
export async function sendRuns(
  dirs: readonly string[],
  destination: FolderDestination,
  mode: Mode,
  events: SenderEvents & { onReport?(report: Report): void } = {},
): Promise<Report[]> {
  const reports = new Map<string, Report>();
  const waiting = byRun(dirs).values();
  const work = async (): Promise<void> => {
    for (const parts of waiting) {
      for (const dir of parts) {
        const report = await sendOne(dir, destination, mode, events);
        reports.set(dir, report);
        events.onReport?.(report);
      }
    }
  };
  await Promise.all(Array.from({ length: RUNS_SENT_AT_ONCE }, work));
  return dirs.flatMap((dir) => reports.get(dir) ?? []);
}
