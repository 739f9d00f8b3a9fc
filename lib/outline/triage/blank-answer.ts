// An answer that was recorded and is blank. One that was never recorded is not known to be.
import { canonicalJson } from "../../json/canonical";
import { asObject, isObject, type Json } from "../../json/value";
import type { Message } from "../conversation/message";
import { conversationOf } from "../conversation/read";
import { runAnswerOf } from "../tree/answer";
import { callsByVoice, invocationsOf } from "../tree/invocation";
import { lastActOf } from "../tree/last-act";
import { bodyAt, wrappersOf, type ReadPayload } from "../tree/read-bodies";
import type { Tree, TreeNode } from "../tree/tree";
import { ANSWER_KEYS, outputOf, replyOfStep } from "../turn/reply";
import { conversationIn, parsed } from "../turn/state";

/** These may hold the answer, or be a part of a state that this run had no use for. */
const LOOSE_KEYS = ["output", "response", "reply", "text", "content"];

function isBlank(value: Json | undefined): boolean {
  return typeof value === "string" && value.trim() === "";
}

function endsBlank(messages: readonly Message[] | null): boolean {
  const last = messages?.at(-1);
  if (last?.role !== "assistant") return false;
  return last.parts.every((part) => part.type === "reasoning" || (part.type === "text" && isBlank(part.text)));
}

/** For the payload of a model call. */
export function saidNothing(payload: Json | undefined): boolean {
  const { response, output } = asObject(payload);
  return isBlank(response ?? output) || endsBlank(conversationOf({ response: response ?? null }).response);
}

/** For the payload of any other step, or of a run's ending. */
export function returnedNothing(payload: Json | undefined, looseKeys = LOOSE_KEYS): boolean {
  const output = parsed(outputOf(payload) ?? null);
  const fields = asObject(output);
  const messages = fields.messages ?? output;
  const hasBlank =
    isBlank(output) ||
    [...ANSWER_KEYS, ...looseKeys].some((key) => isBlank(fields[key])) ||
    endsBlank(conversationIn(Array.isArray(messages) ? messages.slice(-1) : messages, null));
  return hasBlank && isBlank(replyOfStep(payload)?.text ?? "");
}

/**
 * Whether a step returned anything that it was not given, which could be its answer under whatever key.
 * A counter or a switch is none.
 */
function addedAnything(payload: Json | undefined): boolean {
  const given = asObject(parsed(asObject(payload).input ?? null));
  return Object.entries(asObject(parsed(outputOf(payload) ?? null))).some(
    ([key, value]) =>
      (typeof value === "string" ? !isBlank(value) : isObject(value) || Array.isArray(value)) &&
      !["[]", "{}", canonicalJson(given[key] ?? null)].includes(canonicalJson(value)),
  );
}

function agentAround(node: TreeNode): TreeNode | null {
  return wrappersOf(node).findLast(({ step }) => step.kind === "agent") ?? null;
}

/**
 * The last model call of an agent that was stopped among its tools, as by a limit of steps. No client says why it stopped,
 * but a tool that is meant to end an agent does so the first time that it succeeds.
 */
export async function stopAmongToolsIn(tree: Tree, read: ReadPayload): Promise<{ step: TreeNode } | null> {
  const invocation = invocationsOf(tree).at(-1) ?? { root: null, nodes: [] };
  const { main, call, tools, doubt } = await lastActOf(invocation, read);
  const agent = call && agentAround(call);
  if (call === null || agent === null || doubt !== null || tools.length === 0) return null;
  const last = new Set(tools);
  const earlier = main.filter((node) => node.step.kind === "tool" && !node.step.failed && !last.has(node));
  const used = new Set(earlier.filter((node) => agentAround(node) === agent).map(({ step }) => step.name));
  if (!tools.every(({ step }) => used.has(step.name))) return null;
  // Separate requests may each end on the same tool.
  const wentOn = conversationOf(await bodyAt(call, read))
    .request.at(-1)
    ?.parts.some(({ type }) => type === "tool_result");
  return wentOn && (await runAnswerOf(invocation, read)) === null ? { step: call } : null;
}

/** Null if the answer is not blank. Otherwise the step to look at, where there is one. The tree is cut to `bodies`. */
export async function blankAnswerIn(tree: Tree, read: ReadPayload): Promise<{ step: TreeNode | null } | null> {
  const invocation = invocationsOf(tree).at(-1) ?? { root: null, nodes: [] };
  const call = callsByVoice(invocation).find(({ node }) => !node.step.failed)?.node;
  const silent = call !== undefined && saidNothing(await bodyAt(call, read)) ? call : null;
  const agent = call && wrappersOf(call).find(({ step }) => step.kind === "agent");
  // The tracers copy a blank `output` of the root into the run's ending, which then says no more than the root does.
  const isCopied = invocation.root !== null && isBlank(asObject(outputOf(await bodyAt(invocation.root, read))).output);

  // As for the answer itself, the outermost that gives anything readable decides.
  for (const node of [null, invocation.root, agent]) {
    if (node === undefined || node?.step.kind === "model") continue;
    const body = node === null ? tree.ending && (await read(tree.ending)) : await bodyAt(node, read);
    if (!(node === null && isCopied) && returnedNothing(body, addedAnything(body) ? [] : LOOSE_KEYS))
      return { step: silent ?? node ?? invocation.root };
    if (replyOfStep(body) !== null) return null;
  }
  return silent && { step: silent };
}
