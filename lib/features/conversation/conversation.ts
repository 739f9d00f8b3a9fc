import { LRUCache } from "lru-cache";
import type { Viewer } from "../../access/viewer";
import { codeOf } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import type { Status } from "../../outline/status";
import { isBareCall, turnsOf, type Turn } from "../../outline/tree/spoken";
import { FAR, readEnds } from "../../reader/exchanges";
import { NOT_BEGUN, type OpenedRun } from "../../reader/open-run";
import { openSpoken } from "../../reader/open-spoken";
import { singleton } from "../../site/singleton";
import { verifyParts } from "../../store/verify/verify-part";
import type { Conversation } from "./view";

const MAX_EXCHANGES = 200;
const MAX_CHARACTERS = 4_000_000;

type Said = Omit<Conversation, "state"> & { isBareCall: boolean };

const UNREADABLE: Said = {
  turns: [
    { role: "user", text: null, missing: "not_recorded" },
    { role: "assistant", text: null, missing: "not_recorded" },
  ],
  truncated: false,
  isBareCall: false,
};

function sizeOf(turns: readonly Turn[]): number {
  return turns.reduce((size, { text }) => size + (text?.length ?? 0) + 100, 1);
}

// An open page asks every second, and nearly all of a thread has ended. A run that is rewritten gets a new key.
const known = singleton(
  "conversations",
  () =>
    new LRUCache<string, Said>({
      maxSize: 4 * MAX_CHARACTERS,
      sizeCalculation: ({ turns }) => sizeOf(turns),
      ttl: 60_000,
      ttlAutopurge: true,
    }),
);

function withCause(turn: Turn, { row }: OpenedRun): Turn {
  return turn.missing === "not_recorded" && row.erasedAt !== null ? { ...turn, missing: "erased" } : turn;
}

async function readSaid(run: OpenedRun): Promise<Said> {
  const { row, parts } = run;
  // The cause is not passed on, since it can quote any part of the run.
  const closed = parts.findLast(({ evidence }) => evidence !== "open")?.number ?? 0;
  if (row.evidence === "broken" || (await verifyParts(row, 1, closed)) !== null) return UNREADABLE;
  const { tree, opening, read, isWhole } = await readEnds(run, FAR);
  const spoken = { tree, opening, read, status: row.status as Status, isPaused: row.paused };
  const turns = await turnsOf(spoken, MAX_EXCHANGES + 1);
  return {
    turns: turns.slice(-2 * MAX_EXCHANGES).map((turn) => withCause(turn, run)),
    truncated: !isWhole || turns.length > 2 * MAX_EXCHANGES,
    isBareCall: isBareCall(tree),
  };
}

async function saidIn(run: OpenedRun): Promise<Said> {
  const { key, project, id, status, evidence } = run.row;
  const version = JSON.stringify([key, project, id, status, evidence, run.eventCount]);
  const held = known().get(version);
  if (held !== undefined) return held;
  const said = await readSaid(run);
  known().set(version, said);
  return said;
}

function stateOf(runs: readonly OpenedRun[]): Conversation["state"] {
  if (runs.some(({ row }) => row.status === "running")) return "working";
  const status = runs.at(-1)?.row.status;
  return status === "waiting" || status === "stalled" ? status : "ended";
}

/** What the user said and what the run answered, and nothing else of it. */
export async function getConversation(viewer: Viewer, name: RunName, wholeThread: boolean): Promise<Conversation> {
  const opened = await openSpoken(viewer, name, wholeThread).catch((error: unknown) =>
    codeOf(error) === NOT_BEGUN ? null : Promise.reject(error),
  );
  if (opened === null) return { turns: [], state: "not_begun", truncated: false };

  // Beside an agent's runs, a bare call is the program's own business, such as writing the thread's title.
  const isOfCalls = (await saidIn(opened.own)).isBareCall;
  const shown: OpenedRun[] = [];
  const turns: Turn[] = [];
  let { truncated } = opened;
  let size = 0;
  for (const run of opened.runs.toReversed()) {
    if (size > MAX_CHARACTERS) return { turns, state: stateOf(shown), truncated: true };
    const said = await saidIn(run);
    if (said.isBareCall && !isOfCalls) continue;
    shown.unshift(run);
    turns.unshift(...said.turns);
    size += sizeOf(said.turns);
    truncated ||= said.truncated;
  }
  return { turns, state: stateOf(shown), truncated };
}
