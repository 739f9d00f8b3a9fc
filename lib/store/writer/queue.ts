import { afterLiveWrites, isAnyRunWatched, noteLiveWrites } from "../../db/live-runs";
import { settings } from "../../site/settings";
import { giveWay } from "../../site/share-thread";
import { singleton } from "../../site/singleton";
import { threadRole } from "../../site/writer-threads";
import { applyCommand, eventsIn, onlyReads, type Ack, type Command } from "../commands/command";
import type { RunDraft, RunTarget } from "../draft/draft";
import { StaleIndex } from "../draft/stale-index";
import { reindexRun } from "../reindex/reindex";
import { commit, type Write } from "./commit";
import { isSmall, Turns, type Sized } from "./turns";
import { writeWithBucket } from "./with-bucket";

const IS_BULK_THREAD = threadRole() === "bulk";

const queue = singleton("write-queue", () => ({
  turns: new Turns<Write>(IS_BULK_THREAD, isAnyRunWatched),
  isDraining: false,
}));

/** How many events a commit takes at present. */
export function commitEvents(): number {
  return queue().turns.commitEvents;
}

function tellOfLiveWrites(turns: Turns<Write>): void {
  if (!IS_BULK_THREAD) noteLiveWrites(turns.hasSmall);
}

async function drain(state: ReturnType<typeof queue>): Promise<void> {
  const { turns } = state;
  state.isDraining = true;
  while (!turns.isEmpty) {
    await giveWay(() => turns.hasSmall);
    await commit(turns.take(), IS_BULK_THREAD ? afterLiveWrites : undefined);
    tellOfLiveWrites(turns);
  }
  state.isDraining = false;
}

function inTurn(write: Omit<Write, "resolve" | "reject">): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const state = queue();
    state.turns.add({ ...write, resolve, reject });
    if (isSmall(write)) tellOfLiveWrites(state.turns);
    if (!state.isDraining) void drain(state);
  });
}

const rebuilds = new Map<number, Promise<void>>();

/** Commands that wait for one run share its rebuild, and so keep their order. */
function rebuild(target: RunTarget, runKey: number): Promise<void> {
  const running =
    rebuilds.get(runKey) ??
    reindexRun(runKey, (index) => enqueue(target, { type: "reindex", ...index })).finally(() =>
      rebuilds.delete(runKey),
    );
  rebuilds.set(runKey, running);
  return running;
}

/** Commits a command on this thread. */
export function enqueue<Given extends Command>(
  target: RunTarget,
  command: Given,
  sized: Sized = { size: eventsIn(command) },
): Promise<Ack<Given>> {
  const apply = (draft: RunDraft): Promise<unknown> => applyCommand(draft, command);
  const write = (applied: typeof apply): Promise<unknown> =>
    inTurn({ ...sized, target, apply: applied, onlyReads: onlyReads(command) });
  const once = (): Promise<unknown> =>
    settings().bucket === null ? write(apply) : writeWithBucket(target, apply, write);
  return once().catch((error: unknown) =>
    error instanceof StaleIndex ? rebuild(target, error.run.key).then(once) : Promise.reject(error),
  ) as Promise<Ack<Given>>;
}
