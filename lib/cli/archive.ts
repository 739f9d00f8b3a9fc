import { statOf } from "../features/transfer/folder/find-runs";
import { isArchiveName } from "../sources/files/layout";

export function isArchive(path: string): boolean {
  return statOf(path)?.isFile() === true && isArchiveName(path);
}

/** An archive on this machine is its owner's, so it may be of any size. */
export async function withRunsOf<Result>(
  archive: string,
  withRuns: (runDirs: string[]) => Promise<Result>,
): Promise<Result> {
  const { withUnpackedRuns } = await import("../features/transfer/archive/unpack");
  return withUnpackedRuns({ path: archive, name: archive, maxUnpackedBytes: Infinity }, withRuns);
}
