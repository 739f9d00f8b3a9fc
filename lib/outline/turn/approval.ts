import { isObject, type Json } from "../../json/value";

const YES =
  /^\s*(?:y|yes|ok|okay|true|approved?|accept(?:ed)?|confirm(?:ed)?|continue|proceed|send|lgtm|looks good|go ahead)[\s.!]*$/i;
const VERDICT_KEY = /^(?:(?:is_?)?(?:approved?|accept(?:ed)?|confirm(?:ed)?)|ok|action|type|decisions?|status)$/i;
const PAUSE_ID = /^[\da-f-]{32,36}$/;
const MAX_DEPTH = 4;

/** Whether the answer to a pause plainly says yes. Several pauses are answered in a list, or by their ids. */
export function isApproval(decision: Json | undefined, depth = 0): boolean {
  if (typeof decision === "string") return YES.test(decision);
  if (depth > MAX_DEPTH || !(isObject(decision) || Array.isArray(decision))) return decision === true;
  const isAnswer = (key: string): boolean => Array.isArray(decision) || VERDICT_KEY.test(key) || PAUSE_ID.test(key);
  const answers = Object.entries(decision).filter(([key]) => isAnswer(key));
  return answers.length > 0 && answers.every(([, answer]) => isApproval(answer, depth + 1));
}
