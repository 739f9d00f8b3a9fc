// Where several nodes put a reply among the messages, the last may be a critic's, a router's or a summariser's.
import type { JsonObject } from "../../json/value";
import { textOf } from "../conversation/message";
import { keysHolding, wordsUnder } from "../turn/rivals";
import { conversationIn } from "../turn/state";
import type { TreeNode } from "./tree";

/** What one node of a graph changed. */
export interface NodeWrite {
  node: TreeNode;
  round: number;
  changes: Readonly<JsonObject>;
}

const REVIEWS = /critic|review|grade|check|judge|eval|reflect|summar|valid|verif|guard|moderat|audit|title|memory|log/i;
const REPLIES = /^(?:final|generate|write)?[_ ]?(?:writer|respond(?:er)?|response|reply|answer)[_ ]?(?:agent|node)?$/i;
const LEADS_IN = /^(?:triage|rout|classif|planner|supervisor|ack|greet)/i;

function nameOf({ node }: NodeWrite): string {
  return node.step.name ?? "";
}

function runsTool({ step, children }: TreeNode): boolean {
  return step.kind === "tool" || children.some(runsTool);
}

/** `before` is what was written before `writer` wrote the reply, in order. */
export function mayBeInnerTalk(
  state: Readonly<JsonObject>,
  before: readonly NodeWrite[],
  writer: NodeWrite,
  reply: string,
): boolean {
  if (keysHolding(state, reply).join() !== "messages") return false;
  const speakers = before.filter(({ changes }) => (wordsUnder("messages", changes.messages) ?? reply) !== reply);
  const [first] = speakers;
  if (first === undefined) return false;
  const spoken = (conversationIn(state.messages, null) ?? []).filter(({ role }) => role !== "system");
  const previous = spoken.findLast((message) => textOf([message]) !== reply)?.role;
  if (previous === "user") return false;

  const name = nameOf(writer);
  // A supervisor begins the turn and hands over by a tool, where a router that only says "FINISH" has none.
  const began = before.filter((write) => write.round <= first.round && nameOf(write) === name);
  if (began.some(({ node }) => previous === "tool" || runsTool(node))) return false;
  // A specialist after triage has the same form as a critic after a reply, so only their names can tell.
  const isLedTo = !LEADS_IN.test(name) && speakers.every((write) => LEADS_IN.test(nameOf(write)));
  return REVIEWS.test(name) || !(isLedTo || REPLIES.test(name));
}
