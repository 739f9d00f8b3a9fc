import { LRUCache } from "lru-cache";
import type { Viewer } from "../../access/viewer";
import { codeOf } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import type { Status } from "../../outline/status";
import { conversationAmong } from "../../outline/tree/one-conversation";
import { spokenIn, unclearTurnOf, type Spoken, type Turn } from "../../outline/tree/spoken";
import { markOf, unknownVoiceOf } from "../../outline/tree/voice";
import { FAR, readEnds } from "../../reader/exchanges";
import { NOT_BEGUN, type OpenedRun } from "../../reader/open-run";
import { openSpoken } from "../../reader/open-spoken";
import { singleton } from "../../site/singleton";
import { verifyParts } from "../../store/verify/verify-part";
import { turnsForLink } from "./for-link";
import type { ConversationView } from "./view";

const MAX_EXCHANGES = 200;
const MAX_CHARACTERS = 4_000_000;
const VOICE_SIZE = 1000;

interface Said {
  exchanges: Spoken[];
  truncated: boolean;
}

type OfRun = Spoken & { run: OpenedRun };

function unreadable({ view }: OpenedRun): Said {
  const turns: Turn[] = [
    { role: "user", text: null, missing: "not_recorded" },
    { role: "assistant", text: null, missing: "not_recorded" },
  ];
  const words = { turns, question: null, reply: null, unanswered: [] };
  return {
    exchanges: [{ ...words, voice: unknownVoiceOf(view.agent), resumes: false, isPaused: false, isUnsure: false }],
    truncated: false,
  };
}

function sizeOf({ exchanges }: Said): number {
  const texts = exchanges.flatMap(({ question, reply }) => [question, reply]);
  return texts.reduce((size, text) => size + (text?.length ?? 0), 1 + exchanges.length * VOICE_SIZE);
}

// An open page asks every second, and nearly all of a thread has ended. A run that is rewritten gets a new key.
const known = singleton(
  "conversations",
  () =>
    new LRUCache<string, Said>({
      maxSize: 4 * MAX_CHARACTERS,
      sizeCalculation: sizeOf,
      ttl: 60_000,
      ttlAutopurge: true,
    }),
);

function turnsWithCauses({ turns, run }: OfRun): Turn[] {
  if (run.row.erasedAt === null) return turns;
  // An open run has no turn until its question comes, and an erased one will never get it.
  if (turns.length === 0) return [{ role: "user", text: null, missing: "erased" }];
  return turns.map((turn) => (turn.missing === "not_recorded" ? { ...turn, missing: "erased" } : turn));
}

/** Of several messages that came at once, any may be retrieved context, unless those before the last are earlier turns. */
function withSureQuestions(exchanges: readonly OfRun[]): OfRun[] {
  const asked = new Set<string>();
  return exchanges.map((each) => {
    const isSure = each.unanswered.every((mark) => asked.has(mark));
    if (isSure && each.question !== null) asked.add(markOf(each.question));
    return isSure
      ? each
      : { ...each, turns: each.turns.map((turn) => (turn.role === "user" ? unclearTurnOf("user") : turn)) };
  });
}

async function readSaid(run: OpenedRun, isPaused: boolean): Promise<Said> {
  const { row, parts } = run;
  // The cause is not passed on, since it can quote any part of the run.
  const closed = parts.findLast(({ evidence }) => evidence !== "open")?.number ?? 0;
  if (row.evidence === "broken" || (await verifyParts(row, 1, closed)) !== null) return unreadable(run);
  const { tree, opening, read, isWhole } = await readEnds(run, FAR);
  const standing = { isPaused, status: row.status as Status, isSealed: row.evidence !== "open" };
  const spoken = { tree, agent: run.view.agent, opening, read, ...standing };
  const exchanges = await spokenIn(spoken, MAX_EXCHANGES + 1);
  return { exchanges: exchanges.slice(-MAX_EXCHANGES), truncated: !isWhole || exchanges.length > MAX_EXCHANGES };
}

async function saidIn(run: OpenedRun): Promise<Said> {
  const { key, project, id, status, evidence } = run.row;
  const isPaused = run.row.paused || (await run.breakpoint())?.isSure === true;
  const version = JSON.stringify([key, project, id, status, evidence, run.eventCount, isPaused]);
  const held = known().get(version);
  if (held !== undefined) return held;
  const said = await readSaid(run, isPaused);
  known().set(version, said);
  return said;
}

function stateOf(runs: readonly OpenedRun[]): ConversationView["state"] {
  if (runs.some(({ row }) => row.status === "running")) return "working";
  const status = runs.at(-1)?.row.status;
  return status === "waiting" || status === "stalled" ? status : "ended";
}

/** Of several exchanges in one run, a program's own is seldom the one that was given a list of messages. */
function firstOf(own: readonly OfRun[]): OfRun | undefined {
  return own.find(({ voice }) => voice.takesMessages) ?? own[0];
}

/** Its pause was answered by a run that is not shown, such as one that names a reviewer as its end user. */
function lacksItsReply({ run, isPaused }: OfRun, next: OfRun | undefined): boolean {
  return isPaused && run.row.paused && run.row.status === "completed" && next?.run !== run && next?.resumes !== true;
}

/** What the user said and what the run answered, and nothing else of it. */
export async function getConversation(viewer: Viewer, name: RunName, wholeThread: boolean): Promise<ConversationView> {
  const opened = await openSpoken(viewer, name, wholeThread).catch((error: unknown) =>
    codeOf(error) === NOT_BEGUN ? null : Promise.reject(error),
  );
  if (opened === null) return { turns: [], state: "not_begun", truncated: false, may_lack_turns: false };

  const { own } = opened;
  const read = new Map<OpenedRun, Said>();
  let size = 0;
  for (const run of opened.runs.toReversed()) {
    if (size > MAX_CHARACTERS) break;
    const said = await saidIn(run);
    read.set(run, said);
    size += sizeOf(said);
  }
  // The link's own run says whose conversation it is, even once it is too far back to be shown.
  const isOwn = ({ row }: OpenedRun): boolean => row.key === own.row.key;
  const beyond: [OpenedRun, Said][] = [...read.keys()].some(isOwn) ? [] : [[own, await saidIn(own)]];
  const all = [...beyond, ...[...read].reverse()].flatMap(([run, said]) =>
    said.exchanges.map((each) => ({ ...each, run })),
  );
  const first = firstOf(all.filter(({ run }) => isOwn(run)));
  const isSession = own.isSession && read.size === 1;
  const { turns, others } =
    first === undefined || isSession ? { turns: all, others: [] } : conversationAmong(all, first);

  const shown = turns.filter(({ run }) => read.has(run));
  const runs = [...new Set(shown.map(({ run }) => run))];
  const unsure = others.filter(({ mayBeTurn }) => mayBeTurn).map(({ exchange }) => exchange);
  // Until a run has made its first call, there may be little to tell it by.
  const isBeginning = ({ run, voice }: OfRun): boolean =>
    run.row.status === "running" && voice.agent === first?.voice.agent;
  const said = withSureQuestions(shown).flatMap(turnsWithCauses);
  return {
    turns: viewer.kind === "link" ? turnsForLink(said, viewer.noBreakpoints) : said,
    state: unsure.some(isBeginning) ? "working" : stateOf(runs),
    truncated: opened.truncated || read.size < opened.runs.length || runs.some((run) => read.get(run)?.truncated),
    may_lack_turns:
      !unsure.every(isBeginning) || (opened.isThread && shown.some((each, at) => lacksItsReply(each, shown[at + 1]))),
    ...(viewer.kind !== "link" && {
      may_have_drafts: shown.some(({ isUnsure }) => isUnsure),
      left_out: others.map(({ exchange: { run } }) => ({ run: run.row.id, agent: run.view.agent })),
    }),
  };
}
