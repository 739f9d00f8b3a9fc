import { asArray, asObject } from "../../json/value";
import { liteLlmRoleOf } from "../clients";
import { textOf, type Message } from "../conversation/message";
import { conversationOf, requestOf } from "../conversation/read";
import { bodyAt, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

/** Providers spell a prompt in their own ways, and keep its turns and the user's words. */
function outlineOf(prompt: readonly Message[]): string {
  const words = prompt.filter(({ role }) => role === "user").map((message) => textOf([message]));
  return `${prompt.filter(({ role }) => role === "assistant").length} ${words.findLast(Boolean)}`;
}

/** LiteLLM logs an asynchronous call late, so the program's span may end with the reply of the one before its last. */
export async function holdsEarlierReply(node: TreeNode, read: ReadPayload): Promise<boolean> {
  const end = node.step.records.find(({ item }) => liteLlmRoleOf(item) === "overwritten");
  if (end === undefined) return false;
  const { output, result } = asObject(await bodyAt(node, read));
  // A `response` on it is from one of its copies, which cannot know that their parent is no call.
  if (output === undefined) return result === undefined;
  const last = node.children.findLast(({ step }) => step.kind === "model");
  const isProgramsOwn = end.item.data.streamed !== true || !Array.isArray(output);
  if (isProgramsOwn || last === undefined) return false;
  const { request } = conversationOf(await bodyAt(last, read));
  return outlineOf(requestOf(asArray(output).slice(0, -1))) !== outlineOf(request);
}

/** The copy of a stream has no reply, and that of an earlier call must not stand in for it. */
export function lacksReply({ step }: TreeNode): boolean {
  return step.records.some(({ item }) => item.event === "span_recorded" && liteLlmRoleOf(item) === "copy");
}
