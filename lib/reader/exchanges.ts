// What a run was asked and what it replied, read from the two ends of its log.
import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import { sha256 } from "../evidence/hash";
import { payloadOf } from "../evidence/payload";
import type { RunName } from "../evidence/run-id";
import type { EventItem } from "../feed/items";
import { stringifyJson } from "../json/stringify";
import type { Json } from "../json/value";
import { cutTo } from "../levels/cut";
import type { Level } from "../levels/level";
import type { Part } from "../outline/conversation/message";
import {
  earlierAnswerOf,
  exchangesOf,
  lastExchangeOf,
  type Exchange,
  type RunStanding,
} from "../outline/tree/exchange";
import { invocationsOf, type Invocation } from "../outline/tree/invocation";
import { Outline } from "../outline/tree/outline";
import type { ReadPayload } from "../outline/tree/read-bodies";
import { callsOf } from "../outline/tree/transcript";
import { treeOf, type Tree } from "../outline/tree/tree";
import { plainTextOf } from "../outline/turn/pause";
import { isDamage } from "../db/pack";
import { PayloadReader } from "../store/log/payload-reader";
import { readEventAt } from "../store/log/read-events";
import type { Breakpoint } from "./breakpoint";
import type { ExchangeView, OutcomeView, RunExchanges } from "./exchange-view";
import { openRun, type OpenedRun } from "./open-run";
import { verifyRun } from "./tree";

/** How many events are read at each end of the log: for the last exchange alone, and for all of them. */
const NEAR = 400;
export const FAR = 25_000;
const MAX_EXCHANGES = 200;

const NO_OUTCOME: OutcomeView = { answer: null, answer_from: null, paused: false, question: null, decision: null };

function rangesOf({ eventCount: events, landmarks }: OpenedRun, reach: number): [from: number, to: number][] {
  if (events <= 2 * reach) return [[0, events]];
  // Steps come in any order, so the root and the last call may be anywhere.
  const between = landmarks
    .filter((position) => position >= reach && position < events - reach)
    .map((position): [number, number] => [position, position + 1]);
  return [[0, reach], ...between, [events - reach, events]];
}

interface Ends {
  tree: Tree;
  /** The run's `run_created` event. */
  opening: EventItem | null;
  read: ReadPayload;
  isWhole: boolean;
}

export async function readEnds(run: OpenedRun, reach: number): Promise<Ends> {
  const db = await database();
  const outline = new Outline();
  const ranges = rangesOf(run, reach);
  let opening: EventItem | null = null;
  for (const [from, to] of ranges) {
    for await (const { event, position } of run.events(from, to)) {
      const item = { ...event, n: position + 1 };
      outline.add(item);
      if (item.event === "run_created") opening ??= item;
    }
  }

  const reader = new PayloadReader(db, run.row.key);
  async function payloadAt(position: number): Promise<Json | undefined> {
    const stored = await readEventAt(db, run.row.key, position, reader);
    const bytes = await stored?.readPayload();
    if (!stored || !bytes || sha256(bytes) !== stored.event.payload) return undefined;
    return cutTo(stored.event, run.level, payloadOf(bytes)).payload;
  }
  // The input, the answer and the question are all looked for in the root, which is read once.
  const recent = new Map<number, Promise<Json | undefined>>();
  const read: ReadPayload = ({ n }) => {
    const payload = recent.get(n) ?? payloadAt(n - 1);
    if (!recent.has(n) && recent.size >= 8) recent.clear();
    recent.set(n, payload);
    return payload;
  };
  return { tree: treeOf(outline), opening, read, isWhole: ranges.length === 1 };
}

function standingOf({ row, view: { error } }: OpenedRun, breakpoint: Breakpoint | null): RunStanding {
  const { status } = row;
  const paused = row.paused || breakpoint?.isSure === true;
  const hasFailed = !paused && (status === "failed" || status === "cancelled");
  return { isOver: status === "completed", isPaused: paused, error: hasFailed ? (error ?? "") : null };
}

function outcomeViewOf(
  { input, answer, draft, isPaused, question }: Exchange,
  breakpoint: Breakpoint | null,
): OutcomeView {
  const caveat = breakpoint?.isSure === false ? "breakpoint" : answer?.isGuarded && "guardrail";
  return {
    answer: answer?.text ?? null,
    answer_from: answer?.from ?? null,
    ...(draft !== null && { draft }),
    ...(caveat && { caveat }),
    ...(breakpoint && { returned_after: breakpoint.after }),
    paused: isPaused,
    question,
    decision: input?.decision === undefined ? null : plainTextOf(input.decision),
  };
}

/** How the run came out. `run` must be open at `bodies`. */
export async function readOutcome(run: OpenedRun): Promise<OutcomeView> {
  const { status, evidence } = run.row;
  if (evidence === "broken" || status === "running" || status === "stalled") return NO_OUTCOME;
  try {
    const { tree, read } = await readEnds(run, NEAR);
    const breakpoint = await run.breakpoint();
    const last = await lastExchangeOf(tree, standingOf(run, breakpoint), read);
    if (status === "completed" && run.isSession) last.answer ??= await earlierAnswerOf(tree, read);
    return outcomeViewOf(last, breakpoint);
  } catch (error) {
    // The run must still open, so that its feed can say what is wrong with it.
    if (isDamage(error)) return NO_OUTCOME;
    throw error;
  }
}

function saidPartOf(part: Part): NonNullable<ExchangeView["input"]>[number][number] {
  if (part.type === "media") return part;
  return { type: "text", text: "text" in part ? part.text : stringifyJson(part.type === "other" ? part.value : null) };
}

function countsOf(invocation: Invocation): ExchangeView {
  const calls = callsOf(invocation);
  const count = (kind: string): number => calls.filter(({ step }) => step.kind === kind).length;
  return { root: invocation.root?.step.id ?? null, model_calls: count("model"), tool_calls: count("tool") };
}

function exchangeViewOf(exchange: Exchange, breakpoint: Breakpoint | null): ExchangeView {
  const { invocation, input, error } = exchange;
  return {
    ...countsOf(invocation),
    input: input?.messages.map(({ parts }) => parts.map(saidPartOf)) ?? [],
    input_from: input?.from ?? null,
    resumed: input?.resumes ?? false,
    ...outcomeViewOf(exchange, breakpoint),
    error,
  };
}

/** The user's new messages as plain text. */
export function inputTextOf({ input = [] }: ExchangeView): string | null {
  const texts = input.flat().map((part) => (part.type === "text" ? part.text : `[${part.mediaType ?? "file"}]`));
  return texts.join("\n\n") || null;
}

export async function readExchanges(run: OpenedRun): Promise<RunExchanges> {
  const { tree, read, isWhole } = await readEnds(run, FAR);
  const invocations = invocationsOf(tree);
  const truncated = !isWhole || invocations.length > MAX_EXCHANGES;
  const kept = invocations.toSpliced(MAX_EXCHANGES - 1, invocations.length - MAX_EXCHANGES);
  if (run.level !== "bodies") return { exchanges: kept.map(countsOf), truncated };

  const exchanges: ExchangeView[] = [];
  const breakpoint = await run.breakpoint();
  for await (const exchange of exchangesOf(kept, tree.ending, standingOf(run, breakpoint), read)) {
    exchanges.push(exchangeViewOf(exchange, exchanges.length >= kept.length - 1 ? breakpoint : null));
  }
  return { exchanges, truncated };
}

export async function getExchanges(
  viewer: Viewer,
  name: RunName,
  { level, unverified }: { level?: Level; unverified: boolean },
): Promise<RunExchanges> {
  const run = await openRun(viewer, name, level);
  if (!unverified) await verifyRun(run);
  return readExchanges(run);
}
