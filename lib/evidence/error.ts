import { literalOf } from "../json/python-repr";
import { asObject, asString, type JsonObject } from "../json/value";
import { CANCELLED, failureOf } from "./event";

// A module's path may come before the class. OpenAI's Agents SDK gives those of its guardrails neither ending.
const LEADING_CLASS =
  /^(?:\w{1,64}\.){0,8}((?:[A-Z]\w{0,63})?(?:Error|Exception)|(?:Tool)?(?:In|Out)putGuardrailTripwireTriggered)(?=[:(\n]| \[|$)/;
const TYPE = /^(?:\w{1,64}\.){0,8}([A-Za-z]\w{0,63}|\d{3})$/;
const REPR = /^((?:\w{1,64}\.){0,8}[A-Z]\w{0,79})\((.*)\)$/s;
/** Python prints an exception that was given a message and its cause as a pair. */
const WITH_CAUSE = /^([\w.]{1,200}): \(("[^"]*"|'[^']*'), ([A-Z]\w{0,79}\(.*\))\)$/s;
const NAMED = /^(?:\w{1,64}\.){0,8}[A-Z]\w{0,79}(?:: |$)/;

/** What the sources put down for a failure that came without a word. Stored runs hold these, so they cannot change. */
export const WORDLESS_ERRORS = { step: "The step failed.", span: "The span ended with an error." };

export const STREAM_STOPPED = `${CANCELLED}: The stream ended before its reply did.`;

/** The error of a turn whose log has no end for it, as when its agent was killed. The index knows it by these words. */
export const LEFT_UNFINISHED = `${CANCELLED}: The log stops in the middle of this turn.`;

/** The class that an error's text begins with, such as `RateLimitError`. */
export function leadingClassOf(error: string): string | null {
  return LEADING_CLASS.exec(error)?.[1] ?? null;
}

/** The class of an event's error: its type where the client gives one, else the one that its text begins with. */
export function errorClassOf(data: Readonly<JsonObject>): string | null {
  // An abort keeps its own type in the client's field.
  if (failureOf(data) === "cancelled") return CANCELLED;
  const own = asObject(data.runglass);
  const type = asString(own.error_class ?? data.error_type ?? asObject(data.attributes)["error.type"]);
  return TYPE.exec(type ?? "")?.[1] ?? leadingClassOf(asString(data.error) ?? "");
}

export function isCancellation(data: Readonly<JsonObject>): boolean {
  return errorClassOf(data) === CANCELLED;
}

/** Providers' Python clients print the whole reply after its status. */
function withoutReply(message: string): string {
  const { index: at = 0, 0: lead } = /(?: - |, body: )(?=\{')/.exec(message) ?? {};
  const reply = asObject(lead === undefined ? undefined : literalOf(message.slice(at + lead.length)));
  const said = asString(asObject(reply.error).message ?? reply.error ?? reply.message);
  return said === null ? message : `${message.slice(0, at)} - ${said}`;
}

/** An error as a class and a message. Python's clients send `RuntimeError('no stock')`. */
export function readableError(error: string): string {
  const [, outer, said = "", cause] = WITH_CAUSE.exec(error) ?? [];
  if (cause !== undefined) {
    return `${outer}: ${said.slice(1, -1).replace(/<class '(?:\w+\.)*(\w+)'>/, "$1")}: ${readableError(cause)}`;
  }
  const [, name, inner] = REPR.exec(error) ?? [];
  if (name === undefined || inner === undefined) return withoutReply(error);
  const [only, ...others] = (literalOf(`[${inner}]`) ?? []) as unknown[];
  // Python too prints a missing key in its quotes, since it is a value and no message.
  const message = typeof only === "string" && others.length === 0 && name !== "KeyError" ? only : inner;
  return message === "" ? name : `${name}: ${withoutReply(message)}`;
}

/** What a readable error says after its class. */
export function messageIn(error: string): string {
  return error.replace(NAMED, "").trim();
}
