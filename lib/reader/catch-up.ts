import { isDiskFull } from "../errors/disk-full";
import { countRunsOf } from "../index/totals/counting";

/** Counts the projects' latest runs, for a read. True if the disk is full, and the read has to go on without them. */
export function catchUp(projects: readonly string[]): Promise<true | undefined> {
  return countRunsOf(projects).then(
    () => undefined,
    (error: unknown) => isDiskFull(error) || Promise.reject(error),
  );
}
