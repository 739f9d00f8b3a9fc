import { findRuns, statOf } from "../runs/folders/find-runs";
import type { Destination } from "../runs/folders/protocol";
import { sendRuns, type Report } from "../runs/folders/send-runs";
import type { Mode, SenderEvents } from "../runs/folders/sender";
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
  if (statOf(path)?.isFile() && (await import("../runs/folders/archive-entries")).isArchiveName(path)) {
    const { withUnpackedRuns } = await import("../runs/folders/unpack");
    // Nothing in an archive is still being written.
    return withUnpackedRuns({ path, name: path, maxUnpackedBytes: Infinity }, (dirs) => send(dirs, "import"));
  }
  return send(findRuns(path), mode);
}
