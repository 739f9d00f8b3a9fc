// A state has many keys, and the program alone knows which it gave to its user. These say where that is in doubt.
import { asObject, isObject, type Json, type JsonObject } from "../../json/value";
import { isRemarkKey, isReplyKey, isTextKey } from "./key-names";
import { outputOf, replyOfStep, type Reply } from "./reply";
import { isPhrase, isSentence, parsed } from "./state";

const REPLY = /final|answer|response|reply/i;
const FINAL = /^final/i;
const VAGUE = ["text", "content", "result", "raw"];
const REFUSES = /blocked|flagged|unsafe|rejected|violat/i;
const PASSES = /safe|approved|passed|allowed|valid/i;

type Fields = Readonly<JsonObject>;

export function stateIn(body: Json | undefined): Fields {
  return asObject(parsed(outputOf(body) ?? null));
}

/** The words under one key of a state, read as they would be if that key held the reply. */
export function wordsUnder(key: string, value: Json | undefined): string | null {
  if (value === undefined) return null;
  if (key === "messages") return replyOfStep({ output: { messages: value } })?.text ?? null;
  return Array.isArray(value) ? null : (replyOfStep({ output: { answer: value } })?.text ?? null);
}

export function keysHolding(fields: Fields, reply: string): string[] {
  return Object.keys(fields).filter((key) => wordsUnder(key, fields[key]) === reply);
}

/**
 * The reply in a run's ending. A tracer takes that from its root's state by fewer keys than are known here, so such
 * a state is read again.
 */
export function replyOfEnding(ending: Json | undefined, root: Json | undefined): Reply | null {
  const reply = replyOfStep(ending);
  return reply?.text && keysHolding(stateIn(root), reply.text).length > 0 ? (replyOfStep(root) ?? reply) : reply;
}

/** What a node changed. Many return the whole state, and a `Command` has its changes under `update`. */
export function changesIn(body: Json | undefined): Fields {
  const { input, output } = asObject(body);
  const given = asObject(parsed(input ?? null));
  const returned = asObject(parsed(output ?? null));
  const command = asObject(returned.output ?? returned);
  const fields = "goto" in command && isObject(command.update) ? command.update : returned;
  const isNew = ([key, value]: [string, Json | undefined]): boolean =>
    typeof value === "boolean" || JSON.stringify(value) !== JSON.stringify(given[key]);
  return Object.fromEntries(Object.entries(fields).filter(isNew));
}

/** The keys with other words that may be for the user. A label, such as "order status", needs a reply's key for that. */
function keysOfOtherWords(fields: Fields, reply: string): string[] {
  return Object.keys(fields).filter((key) => {
    if (isRemarkKey(key) && !FINAL.test(key)) return false;
    const words = wordsUnder(key, fields[key]);
    if (words === null || words.includes(reply)) return false;
    return isReplyKey(key) || (isTextKey(key) ? isPhrase(words) : isSentence(words));
  });
}

/** Whether the step that wrote a reply wrote other words that have as good a name. */
export function hasRival(fields: Fields, reply: string): boolean {
  const keys = keysHolding(fields, reply);
  const rival = keys.some((key) => FINAL.test(key)) ? FINAL : REPLY;
  const isWithin = (key: string): boolean => hasRival(asObject(parsed(fields[key] ?? null)), reply);
  return keysOfOtherWords(fields, reply).some((key) => rival.test(key)) || keys.some(isWithin);
}

/** Whether a later step may have put other words in a reply's place, or turned it down. */
export function mayReplace(fields: Fields, reply: string): boolean {
  const isVeto = (key: string): boolean =>
    REFUSES.test(key) ? fields[key] === true : PASSES.test(key) && fields[key] === false;
  return Object.keys(fields).some(isVeto) || keysOfOtherWords(fields, reply).length > 0;
}

/** In a state, such a key may as well hold a document or a query's rows. */
export function isVagueKey(key: string): boolean {
  return VAGUE.includes(key);
}
