import { findRuns } from "../features/transfer/folder/find-runs";
import type { Destination } from "../features/transfer/protocol/calls";
import { sendRuns, type Report } from "../features/transfer/sender/send-runs";
import type { Mode, SenderEvents } from "../features/transfer/sender/folder-sender";
import { isArchive, withRunsOf } from "./archive";
import { progressOf } from "./folder-report";

/** Sends the runs of a folder or an archive once, and tells how it goes. */
export async function sendPath(
  path: string,
  destination: Destination,
  mode: Mode,
  events: SenderEvents = {},
): Promise<Report[]> {
  const send = (dirs: string[], as: Mode): Promise<Report[]> =>
    sendRuns(dirs, destination, as, { ...progressOf(dirs.length), ...events });
  // Nothing in an archive is still being written.
  if (await isArchive(path)) return withRunsOf(path, (dirs) => send(dirs, "import"));
  return send(findRuns(path), mode);
}
