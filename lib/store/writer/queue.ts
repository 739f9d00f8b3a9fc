import { setImmediate as nextTurn } from "node:timers/promises";
import { transaction } from "../../db/client";
import { hasSubscribers, notifyHere, notifyOthers } from "../../db/notifications";
import { siteSecrets } from "../../db/site-secrets";
import { isDatabaseUnavailable } from "../../db/unavailable";
import { Refusal } from "../../errors/refusal";
import { settings } from "../../site/settings";
import { singleton } from "../../site/singleton";
import { runTopic } from "../../db/topics";
import { runDeleted } from "../draft/deleted";
import type { RunDraft, RunTarget } from "../draft/draft";
import { loadDrafts, storeDrafts } from "./rows";
import { Turns, type Sized } from "./turns";
import { writeWithBucket } from "./with-bucket";
import { applyCommand, eventsIn, type Ack, type Command } from "../commands/command";

// A turn of the event loop that is shorter than this had nothing to do.
const IDLE_TURN_MS = 0.1;
const LONGEST_GIVING_WAY_MS = 20;

interface Write extends Sized {
  target: RunTarget;
  apply(draft: RunDraft): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const queue = singleton("write-queue", () => ({ turns: new Turns<Write>(hasSubscribers), isDraining: false }));

/** How many events a commit takes at present. */
export function commitEvents(): number {
  return queue().turns.commitEvents;
}

/** A request or a feed's item takes several turns of the event loop, and would otherwise wait for a commit at each. */
async function giveWay(turns: Turns<Write>): Promise<void> {
  const deadline = performance.now() + LONGEST_GIVING_WAY_MS;
  for (let idleTurns = 0; idleTurns < 2;) {
    const began = performance.now();
    await nextTurn();
    if (began > deadline || turns.hasSmall) return;
    idleTurns = performance.now() - began < IDLE_TURN_MS ? idleTurns + 1 : 0;
  }
}

function ownDraft(drafts: Map<string, RunDraft>, { target }: Write): RunDraft {
  const draft = drafts.get(runTopic(target)) as RunDraft;
  if (draft.isDeleted) throw runDeleted(target);
  if (draft.source === target.source) return draft;
  throw new Refusal(
    409,
    "run_conflict",
    `The run ${target.id} was begun by another source (${draft.source}). Give this run another id.`,
  );
}

/** Writes share a commit, but not a failure: one that throws is taken out, and the rest go again. */
async function commit(batch: readonly Write[]): Promise<void> {
  let applying: Write | undefined;
  try {
    // On SQLite this cannot be loaded from inside the transaction.
    await siteSecrets();
    const { results, topics, drafts } = await transaction(async (tx) => {
      const drafts = await loadDrafts(
        tx,
        batch.map(({ target }) => target),
      );
      const results: unknown[] = [];
      for (applying of batch) results.push(await applying.apply(ownDraft(drafts, applying)));
      applying = undefined;
      const topics = await storeDrafts(tx, drafts.values());
      await notifyOthers(tx, topics);
      return { results, topics, drafts };
    });
    for (const { committed } of drafts.values()) for (const callback of committed) callback();
    notifyHere(topics);
    batch.forEach((write, index) => write.resolve(results[index]));
  } catch (error) {
    if (applying !== undefined && batch.length > 1) {
      applying.reject(error);
      await commit(batch.filter((write) => write !== applying));
    } else if (batch.length === 1 || isDatabaseUnavailable(error)) {
      for (const write of batch) write.reject(error);
    } else {
      for (const write of batch) await commit([write]);
    }
  }
}

async function drain(state: ReturnType<typeof queue>): Promise<void> {
  state.isDraining = true;
  while (!state.turns.isEmpty) {
    await giveWay(state.turns);
    await commit(state.turns.take());
  }
  state.isDraining = false;
}

function inTurn(target: RunTarget, size: number, apply: Write["apply"]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const state = queue();
    state.turns.add({ target, size, apply, resolve, reject });
    if (!state.isDraining) void drain(state);
  });
}

/** Commits a command on this thread. */
export function enqueue<Given extends Command>(target: RunTarget, command: Given): Promise<Ack<Given>> {
  const apply = (draft: RunDraft): Promise<unknown> => applyCommand(draft, command);
  const write = (applied: typeof apply): Promise<unknown> => inTurn(target, eventsIn(command), applied);
  return (settings().bucket === null ? write(apply) : writeWithBucket(target, apply, write)) as Promise<Ack<Given>>;
}
