// Which of a thread's exchanges are one conversation. A title writer, a summariser or a grader has the same thread and
// end user, and may even be given the same history, so an exchange is left out until something shows it to be a turn.
import type { Spoken } from "./spoken";
import { agentKeyOf, markOf } from "./voice";

export interface Sorted<Each> {
  turns: Each[];
  /** `mayBeTurn` is false where it is surely the program's own business. */
  others: { exchange: Each; mayBeTurn: boolean }[];
}

interface Heard<Each extends Spoken = Spoken> {
  exchange: Each;
  at: number;
  question: string | null;
  reply: string | null;
  /** How it would stand in a later history: its question, and that with its reply. */
  asked: string;
  answered: string;
  /** How many halves of a nearby exchange its question holds, and whether it is that one's question. */
  quotes: number;
  repeats: boolean;
  /** It has words, and stands near an exchange whose own are gone, so what it took from that one cannot be told. */
  mayBorrow: boolean;
}

/** How far from a turn the work on it may stand. */
const NEAR = 3;
const MIN_QUOTE = 8;

function heardOf<Each extends Spoken>(exchange: Each, at: number): Heard<Each> {
  const { question, reply } = exchange;
  const [asked, answered] = [markOf(question ?? ""), markOf(question ?? "", reply ?? "")];
  return { exchange, at, question, reply, asked, answered, quotes: 0, repeats: false, mayBorrow: false };
}

function isWordless({ question, reply }: Heard): boolean {
  return question === null && reply === null;
}

/** Either half alone proves nothing: a title writer is given the same question, and a summary goes into the history. */
function follows({ exchange, at }: Heard, earlier: Heard): boolean {
  return earlier.at < at && exchange.voice.history.includes(earlier.answered);
}

function isSameEntry({ exchange: { voice: left } }: Heard, { exchange: { voice: right } }: Heard): boolean {
  return left.agent === right.agent && left.entry === right.entry && left.isBareCall === right.isBareCall;
}

/** What it took from the exchanges around it, unless it had those as its history. */
function noteBorrowing(one: Heard, near: readonly Heard[]): void {
  const isQuoted = (text: string | null): boolean =>
    text !== null && text.length >= MIN_QUOTE && (one.question?.indexOf(text) ?? -1) > 0;
  for (const other of near.filter((each) => each !== one && !follows(one, each))) {
    one.quotes = Math.max(one.quotes, [other.question, other.reply].filter(isQuoted).length);
    one.repeats ||= one.question !== null && one.question === other.question;
    one.mayBorrow ||= !isWordless(one) && isWordless(other) && other.exchange.turns[0]?.role === "user";
  }
}

function doesSameJob(one: Heard, turn: Heard): boolean {
  const [own, known] = [one.exchange.voice, turn.exchange.voice];
  const beginsAlike = own.opening === known.opening;
  // One function of a program may serve for every kind of prompt.
  const isFresh = one.quotes === 0 && !one.repeats && (!one.mayBorrow || own.saved.length > 0);
  if (own.isNamed) return one.quotes < 2 && (beginsAlike || isFresh);
  if (one.quotes > 0 || own.shape !== known.shape) return false;
  if (own.instructions === known.instructions || own.tools.some((tool) => known.tools.includes(tool))) return true;
  return beginsAlike && follows(one, turn);
}

function goesOnFrom(later: Heard, earlier: Heard): boolean {
  if (later.at <= earlier.at) return false;
  const { voice, resumes } = later.exchange;
  return (
    (resumes && earlier.exchange.isPaused) ||
    voice.saved.includes(earlier.reply === null ? earlier.asked : earlier.answered)
  );
}

function wasHandedOver(one: Heard, turn: Heard): boolean {
  const { agent } = one.exchange.voice;
  if (agent === null || agent === turn.exchange.voice.agent || one.at < turn.at) return false;
  return (
    turn.exchange.voice.agents.includes(agentKeyOf(agent)) &&
    (isWordless(one) || one.exchange.voice.history.includes(turn.asked) || isWordless(turn))
  );
}

/** A later turn's history has an earlier turn, and nothing of this exchange between them. */
function wasPassedOver(one: Heard, turns: readonly Heard[]): boolean {
  const [before, after] = [turns.findLast(({ at }) => at < one.at), turns.find(({ at }) => at > one.at)];
  if (one.reply === null || before === undefined || after === undefined || after.question === one.question)
    return false;
  return follows(after, before) && !after.exchange.voice.history.includes(one.asked);
}

function joins(one: Heard, turn: Heard): boolean {
  if (follows(turn, one) || wasHandedOver(one, turn)) return true;
  return isSameEntry(one, turn) && (goesOnFrom(one, turn) || goesOnFrom(turn, one) || doesSameJob(one, turn));
}

/** `exchanges` are in the order they began, and `first` is the one that the conversation was asked for by. */
export function conversationAmong<Each extends Spoken>(exchanges: readonly Each[], first: Each): Sorted<Each> {
  const all = exchanges.map(heardOf);
  for (const one of all) noteBorrowing(one, all.slice(Math.max(0, one.at - NEAR), one.at + NEAR + 1));
  const found = new Set(all.filter(({ exchange }) => exchange === first));
  for (const turn of found) for (const one of all) if (!found.has(one) && joins(one, turn)) found.add(one);

  const joined = all.filter((one) => found.has(one));
  const sorted: Sorted<Each> = { turns: [], others: [] };
  for (const one of all) {
    const { exchange } = one;
    const { agent, isNamed, isBareCall } = exchange.voice;
    const isTurn = found.has(one)
      ? exchange === first || isNamed || !wasPassedOver(one, joined)
      : // With no words there is nothing to tell it by, and nothing to give away.
        isWordless(one) && !isBareCall && (agent === null || agent === first.voice.agent);
    if (isTurn) {
      sorted.turns.push(exchange);
      continue;
    }
    const isAside = (isBareCall && !first.voice.isBareCall) || one.quotes > 0;
    sorted.others.push({ exchange, mayBeTurn: !isAside || joined.some((turn) => isSameEntry(one, turn)) });
  }
  return sorted;
}
