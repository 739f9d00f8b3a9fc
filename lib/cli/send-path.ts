import { findRuns } from "../runs/folders/find-runs";
import type { Destination } from "../runs/folders/protocol";
import { sendRuns, type Report } from "../runs/folders/send-runs";
import type { Mode, SenderEvents } from "../runs/folders/sender";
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
