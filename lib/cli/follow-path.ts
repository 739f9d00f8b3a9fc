import { resolve } from "node:path";
import { messageOf, Refusal } from "../errors/refusal";
import type { FileFollower } from "../features/transfer/files/follow-files";
import type { FileDestination } from "../features/transfer/files/outbox";
import { narrows, type FileSelection } from "../features/transfer/files/selection";
import { runsAt, statOf } from "../features/transfer/folder/find-runs";
import { Follower, type FollowerEvents } from "../features/transfer/sender/follower";
import type { FolderDestination } from "../features/transfer/protocol/calls";
import { isArchive } from "./archive";
import { tell } from "./output";

/** Each is absent where the path can hold nothing of its kind. */
export interface Followers {
  folders?: Follower;
  files?: FileFollower;
}

interface Events extends Omit<FollowerEvents, "onTrouble"> {
  /** Something of a file, or of a run that is read from files, was not stored. */
  onFault(what: string, fault: string): void;
}

async function followedAt(path: string): Promise<{ folders?: string; files?: string }> {
  const [stat, whole] = [statOf(path), resolve(path)];
  if (stat === undefined) {
    tell(`${path} does not exist yet. Waiting for it.`);
    return { folders: whole, files: whole };
  }
  if (isArchive(path)) throw new Refusal(400, "not_a_run", `${path} is an archive, which cannot be followed.`);
  const { runs, isRoot } = runsAt(path);
  if (!isRoot) return { folders: resolve(runs[0] ?? path) };
  return { folders: stat.isDirectory() ? whole : undefined, files: whole };
}

export async function followersOf(
  path: string,
  destinations: { folders: FolderDestination; files: FileDestination },
  selection: FileSelection,
  { onFault, ...events }: Events,
): Promise<Followers> {
  const onTrouble = (error: unknown): void =>
    tell(`Cannot send runs for now, and will keep trying. ${messageOf(error)}`);
  const { folders, files } = await followedAt(path);
  const followers: Followers = {};
  if (folders !== undefined && !narrows(selection))
    followers.folders = new Follower(folders, destinations.folders, { ...events, onTrouble });
  if (files === undefined) return followers;

  const { FileFollower } = await import("../features/transfer/files/follow-files");
  followers.files = new FileFollower(files, destinations.files, {
    ...selection,
    onTrouble,
    onFileFault: onFault,
    onLeftOut: (file, words) => tell(`${file}: ${words}`),
    onFault: ({ id }, fault) => onFault(id, fault),
    onRun: ({ id, url = "", refused }) => (refused === undefined ? events.onAddress?.(url) : onFault(id, refused)),
  });
  return followers;
}
