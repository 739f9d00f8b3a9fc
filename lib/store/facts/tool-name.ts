import { canonicalJson } from "../../json/canonical";
import type { Json } from "../../json/value";
import { conversationOf } from "../../outline/conversation/read";
import { wordOf } from "../../sources/fields";
import type { RunDraft } from "../draft/draft";

/** A tool of one argument is reported with the bare value. */
function isSameCall(asked: Json, given: Json): boolean {
  const forms = typeof asked === "object" && asked !== null ? [asked, ...Object.values(asked)] : [asked];
  return forms.some((form: Json) => canonicalJson(form) === canonicalJson(given));
}

/** Proviras 2.1.1 names no step. A tool that left no name in its output is known by the model call that asked for it. */
export async function askedToolName(draft: RunDraft, args: Json | undefined): Promise<string | undefined> {
  const { lastCall } = draft.summary;
  const reply = conversationOf(
    lastCall === null ? undefined : (await draft.eventAt(lastCall.position))?.payload,
  ).response;
  const calls = reply.flatMap(({ parts }) => parts).filter((part) => part.type === "tool_call");
  const matching = calls.filter((call) => isSameCall(call.args, args ?? null));
  const names = new Set((matching.length > 0 ? matching : calls).map(({ name }) => name));
  return names.size === 1 ? wordOf([...names][0]) : undefined;
}
