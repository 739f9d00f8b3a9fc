import { resolve } from "node:path";
import { messageOf, Refusal } from "../errors/refusal";
import { runsAt, statOf } from "../features/transfer/folder/find-runs";
import { Follower, type FollowerEvents } from "../features/transfer/sender/follower";
import type { Destination } from "../features/transfer/protocol/calls";
import { tell } from "./output";

function followedPath(path: string): string {
  const stat = statOf(path);
  if (stat === undefined) {
    tell(`${path} does not exist yet. Waiting for provrun to make it.`);
    return resolve(path);
  }
  const { runs, isRoot } = runsAt(path);
  if (isRoot && !stat.isDirectory()) {
    throw new Refusal(400, "not_a_run", `${path} is a file. Only a run folder or a runs root can be followed.`);
  }
  return resolve(isRoot ? path : (runs[0] ?? path));
}

export function followerOf(
  path: string,
  destination: Destination,
  events: Omit<FollowerEvents, "onTrouble">,
): Follower {
  const onTrouble = (error: unknown): void =>
    tell(`Cannot send runs for now, and will keep trying. ${messageOf(error)}`);
  return new Follower(followedPath(path), destination, { ...events, onTrouble });
}
