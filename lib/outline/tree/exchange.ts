// What a run was asked and what it replied. A few payloads settle that, however long the run is.
import type { EventItem } from "../../feed/items";
import { asObject } from "../../json/value";
import { isAside } from "../asides";
import { toolCallsIn } from "../turn/asks";
import { inputOfCall, inputOfStep, inputOfText, type Input } from "../turn/input";
import { callText, questionIn } from "../turn/pause";
import { replyOfEnding } from "../turn/rivals";
import { runAnswerOf, draftOf, type Answer, type AnswerOrigin } from "./answer";
import { callsByVoice, invocationsOf, saysOfItself, type Invocation } from "./invocation";
import { lastActOf } from "./last-act";
import { bodyAt, firstOf, wrappersOf, type ReadPayload } from "./read-bodies";
import { relayedInputOf } from "./relayed";
import type { Tree, TreeNode } from "./tree";

export interface ExchangeOutcome {
  answer: Answer | null;
  /** In place of an answer, last words that may have reached nobody. */
  draft: string | null;
  isPaused: boolean;
  /** What it paused to ask, where the client says. */
  question: string | null;
  error: string | null;
}

/** One invocation's own new input, and how it ended. */
export interface Exchange extends ExchangeOutcome {
  invocation: Invocation;
  input: (Input & { from: AnswerOrigin }) | null;
}

/** How the run stands by its index, which its last invocation shares. */
export interface RunStanding {
  isOver: boolean;
  isPaused: boolean;
  error: string | null;
}

/** The calls that may have been given the user's words, in the order they began. */
function promptedCallsOf(invocation: Invocation): TreeNode[] {
  const calls = callsByVoice(invocation).map(({ node }) => {
    const around: string[] = [];
    for (let above = saysOfItself(node, "may_be_aside") ? node.parent : null; above !== null; above = above.parent) {
      if (above.step.kind === "agent" || above.step.kind === "tool") around.push(above.step.id);
    }
    return { node, around };
  });
  const speakers = [...new Map(calls.map((call) => [call.around[0], call])).values()];
  return calls
    .filter((call) => !isAside(call, speakers))
    .map(({ node }) => node)
    .sort((left, right) => left.start - right.start);
}

async function inputOf(invocation: Invocation, read: ReadPayload): Promise<Exchange["input"]> {
  const { root, nodes } = invocation;
  const prompt = asObject(root?.step.records[0]?.item.data.spec).prompt;
  if (typeof prompt === "string" && prompt !== "") return { ...inputOfText(prompt), from: "run" };

  const calls = promptedCallsOf(invocation);
  const agents = calls[0] ? wrappersOf(calls[0]) : nodes.filter(({ step }) => step.kind === "agent");
  const outer = new Set(root && root.step.kind !== "model" ? [root, ...agents] : agents);
  const { scope, habits } = await lastActOf(invocation, read);
  const witnesses = [...outer].filter((node) => !habits.hasWorkflows || (node !== scope && node.step.kind !== "agent"));
  const own = await firstOf(
    witnesses,
    async (node) => inputOfStep(await bodyAt(node, read)) ?? relayedInputOf(node, read),
  );
  if (own !== null) return { ...own, from: "run" };
  const prompted = await firstOf(calls.slice(0, 3), async (node) => inputOfCall(await bodyAt(node, read)));
  return prompted && { ...prompted, from: "model_call" };
}

/** The calls that were asked for and did not run, where that is how a client shows a pause. */
async function skippedIn(invocation: Invocation, read: ReadPayload): Promise<string | null> {
  const { call, tools, isPaused, doubt } = await lastActOf(invocation, read);
  if (call === null || !(isPaused || doubt === "pause")) return null;
  const asked = toolCallsIn(await bodyAt(call, read));
  const ran = (name: string | null): number => tools.filter(({ step }) => step.name === name).length;
  // Of two calls of one tool, nothing says which ran.
  const skipped = asked.filter(({ name }) => asked.filter((other) => other.name === name).length > ran(name));
  return skipped.map(({ name, args }) => callText(name, args)).join("\n\n") || null;
}

async function questionOf(invocation: Invocation, read: ReadPayload): Promise<string | null> {
  const { root, nodes } = invocation;
  const waiting = nodes.filter(({ step }) => step.waiting).reverse();
  const asked =
    (root && questionIn(await bodyAt(root, read))) ??
    (await firstOf(waiting, async (node) => questionIn(await bodyAt(node, read))));
  const tool = waiting.find(({ step }) => step.kind === "tool");
  if (asked !== null || tool === undefined) return asked ?? skippedIn(invocation, read);
  return callText(tool.step.name, asObject(await bodyAt(tool, read)).args);
}

async function outcomeOf(
  invocation: Invocation,
  { isOver, isPaused, error }: RunStanding,
  ending: EventItem | null,
  read: ReadPayload,
): Promise<ExchangeOutcome> {
  const outcome: ExchangeOutcome = { answer: null, draft: null, isPaused, question: null, error };
  if (error !== null || !(isOver || isPaused)) return outcome;
  const closing = ending === null ? undefined : await read(ending);
  if (isPaused) return { ...outcome, question: questionIn(closing) ?? (await questionOf(invocation, read)) };
  const returned = closing === undefined || invocation.root === null ? undefined : await bodyAt(invocation.root, read);
  const text = replyOfEnding(closing, returned)?.text ?? null;
  const answer: Answer | null = text === null ? await runAnswerOf(invocation, read) : { text, from: "run" };
  return { ...outcome, answer, draft: answer === null ? await draftOf(invocation, read) : null };
}

function standingOf({ root, nodes }: Invocation): RunStanding {
  const error = root?.step.failed ? (root.step.error ?? "") : null;
  return { isOver: root?.end !== null, isPaused: error === null && nodes.some(({ step }) => step.waiting), error };
}

const NO_STEPS: Invocation = { root: null, nodes: [] };

async function exchangeOf(
  invocation: Invocation,
  standing: RunStanding,
  ending: EventItem | null,
  read: ReadPayload,
): Promise<Exchange> {
  const input = await inputOf(invocation, read);
  return { invocation, input, ...(await outcomeOf(invocation, standing, ending, read)) };
}

/** The exchange that the run's status and answer are about. */
export function lastExchangeOf(tree: Tree, standing: RunStanding, read: ReadPayload): Promise<Exchange> {
  return exchangeOf(invocationsOf(tree).at(-1) ?? NO_STEPS, standing, tree.ending, read);
}

/** The answer of the latest invocation that gave one, before the last. */
export function earlierAnswerOf(tree: Tree, read: ReadPayload): Promise<Answer | null> {
  return firstOf(invocationsOf(tree).slice(0, -1).reverse(), (earlier) => runAnswerOf(earlier, read));
}

/** The exchanges of a run's invocations, the last of which must be the run's last. They must be cut to `bodies`. */
export async function* exchangesOf(
  invocations: readonly Invocation[],
  ending: EventItem | null,
  standing: RunStanding,
  read: ReadPayload,
): AsyncGenerator<Exchange> {
  for (const earlier of invocations.slice(0, -1)) yield await exchangeOf(earlier, standingOf(earlier), null, read);
  yield await exchangeOf(invocations.at(-1) ?? NO_STEPS, standing, ending, read);
}
