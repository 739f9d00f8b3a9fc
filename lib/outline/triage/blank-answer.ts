// An answer that was recorded and is blank. One that was never recorded is not known to be.
import { canonicalJson } from "../../json/canonical";
import { asObject, isObject, type Json } from "../../json/value";
import type { Message } from "../conversation/message";
import { conversationOf } from "../conversation/read";
import { callsByVoice, invocationsOf } from "../tree/invocation";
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
