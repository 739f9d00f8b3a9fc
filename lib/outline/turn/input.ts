import { asArray, asFinite, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { splitHistory } from "../conversation/history";
import { textOf, type Message, type Part } from "../conversation/message";
import { isAddedByGenkit } from "../conversation/parts";
import { conversationOf } from "../conversation/read";
import { isBookkeepingKey } from "./key-names";
import { closingWordsOf } from "./reply";
import { conversationIn, isPhrase, isStateWithText, isWords, parsed } from "./state";

/** What one step was newly given, without the history that came with it. */
export interface Input {
  /** What the user said. */
  messages: Message[];
  /** It goes on from a pause, where `messages` alone would begin something new. */
  resumes: boolean;
  /** What it was resumed with. */
  decision?: Json;
  /** Another key has words that may as well be the user's. */
  hasRival?: true;
}

/** Where applications and frameworks keep the user's words, likeliest first. */
const INPUT_KEYS = `question new_message user_message user_input user_query userMessage userInput userQuery message
  query messages input user_prompt prompt task text content contents inputs kwargs args`.split(/\s+/);
/** These may as well hold instructions or a document. */
const VAGUE_KEYS = ["prompt", "task", "text", "content"];
const PROGRAMS_KEY = /system|instruction|context|history|description|name$|^(?:customer|channel|country|city|plan)$/i;
const MAX_DEPTH = 4;
const MAX_BARE_DECISION = 200;
const RESUMED: Input = { messages: [], resumes: true };

export function inputOfText(text: string): Input {
  return { messages: [{ role: "user", parts: [{ type: "text", text }] }], resumes: false };
}

/** The AI SDK's responses to requests for approval, without their ids. */
function approvalsIn(result: Json): Json[] | null {
  const parts = asArray(result).map(asObject);
  const isResponse = ({ type }: JsonObject): boolean => /^tool.approval.response$/.test(asString(type) ?? "");
  if (parts.length === 0 || !parts.every(isResponse)) return null;
  return parts.map(({ approved, reason }) =>
    [approved === true ? "Approved" : "Denied", asString(reason)].filter(Boolean).join(": "),
  );
}

function isAdded(part: Part): boolean {
  return part.type === "document" && isAddedByGenkit(part.metadata);
}

function inputOfMessages(messages: readonly Message[]): Input | null {
  const { fresh } = splitHistory(messages);
  const said = fresh
    .map(({ role, parts }) => ({ role, parts: parts.filter((part) => !isAdded(part)) }))
    .filter(({ role, parts }) => role === "user" && parts.length > 0);
  const results = fresh.flatMap(({ parts }) => parts).filter((part) => part.type === "tool_result");
  if (results.length === 0) return said.length === 0 ? null : { messages: said, resumes: false };
  const decisions = results.flatMap(({ result }) => approvalsIn(result) ?? [result]);
  return { messages: said, resumes: true, decision: decisions.length === 1 ? decisions[0] : decisions };
}

/** LangGraph goes on from a pause when it is given a `Command`. A long text under `resume` alone is someone's CV. */
function isCommand(value: Readonly<JsonObject>): boolean {
  if (value.lg_name === "Command") return true;
  const isBare = Object.keys(value).length === 1 && (asString(value.resume) ?? "").length <= MAX_BARE_DECISION;
  return "resume" in value && ("goto" in value || isBare);
}

/** Genkit lists the answers given in place of tools, and the tools to run again, with what they are told. */
function decisionOf(resume: Json | undefined): Json | undefined {
  const { respond, restart } = asObject(resume);
  const parts = [...asArray(respond), ...asArray(restart)].map(asObject);
  const decisions = parts.flatMap(({ toolResponse, toolRequest, metadata }): Json[] => {
    if (isObject(toolResponse)) return [toolResponse.output ?? null];
    const { resumed = true } = asObject(metadata);
    return isObject(toolRequest) ? [resumed === true ? "Go ahead" : resumed] : [];
  });
  return (decisions.length > 1 ? decisions : (decisions[0] ?? resume)) ?? undefined;
}

/** Whether a graph is given the answer to its pause. A command between two nodes has none. */
export function answersPause(payload: Json | undefined): boolean {
  const input = asObject(asObject(payload).input);
  const command = asObject(input.input ?? input);
  return (command.resume ?? null) !== null && ("goto" in command || command.lg_name === "Command");
}

function hasRival(fields: Readonly<JsonObject>, chosen: string, input: Input, depth: number): boolean {
  const isVague = VAGUE_KEYS.includes(chosen);
  const words = textOf(input.messages.slice(-1));
  return Object.keys(fields).some((key) => {
    if (key === chosen || (VAGUE_KEYS.includes(key) && !isVague)) return false;
    if (!INPUT_KEYS.includes(key))
      return (
        isVague && !PROGRAMS_KEY.test(key) && !isBookkeepingKey(key) && isPhrase(fields[key]) && fields[key] !== words
      );
    const other = textOf(inputOfValue(fields[key], depth + 1)?.messages.slice(-1) ?? []);
    return other !== "" && !other.includes(words);
  });
}

function inputOfValue(given: Json | undefined, depth: number): Input | null {
  if (given === undefined || depth > MAX_DEPTH) return null;
  const value = parsed(given);
  if (isWords(value)) return inputOfText(value);
  const fields = asObject(value);
  if (isCommand(fields)) return { ...RESUMED, decision: decisionOf(fields.resume) };

  const messages = isStateWithText(fields, INPUT_KEYS) ? null : conversationIn(value, "user");
  if (messages !== null) return inputOfMessages(messages);
  if (Array.isArray(value)) return value.length === 1 ? inputOfValue(value[0], depth + 1) : null;
  for (const key of INPUT_KEYS) {
    // A function's arguments are no conversation, and nothing says which of several is the user's.
    if (key === "args" && asArray(fields.args).filter(isWords).length > 1) continue;
    const input = inputOfValue(fields[key], depth + 1);
    if (input !== null) return hasRival(fields, key, input, depth) ? { ...input, hasRival: true } : input;
  }
  return null;
}

/** PydanticAI gives all of a run's messages as its input, its own retry prompts included, and where the new ones begin. */
function beginningOf(record: readonly Json[], attributes: Readonly<JsonObject>): Message[] | null {
  const newFrom = asFinite(attributes["pydantic_ai.new_message_index"]);
  const messages = conversationIn(record.slice(newFrom ?? 0), null) ?? [];
  const isRecord =
    newFrom !== null ||
    closingWordsOf(messages) !== null ||
    asString(attributes["logfire.json_schema"])?.includes("all_messages");
  if (!isRecord) return null;
  const firstReply = messages.findIndex(({ role }) => role === "assistant");
  return firstReply === -1 ? messages : messages.slice(0, firstReply);
}

/** The new input in the payload of an agent, a graph or any other step that is no call. Null if none can be read. */
export function inputOfStep(payload: Json | undefined): Input | null {
  const { input, output, request, attributes, metadata } = asObject(payload);
  // LangGraph also goes on when it is given nothing.
  if (isObject(input) && input.input === null && Object.keys(input).length === 1) return RESUMED;
  // Langfuse's handler then sends no input at all.
  const { is_langchain_root: isRoot, thread_id: thread } = asObject(metadata);
  if (isRoot === true && thread !== undefined && input === undefined && output !== undefined) return RESUMED;
  const beginning = beginningOf(asArray(input), asObject(attributes));
  return beginning === null ? inputOfValue(input ?? request, 0) : inputOfMessages(beginning);
}

/** The user's last words in a model call's prompt. They may be a template of the program's own. */
export function inputOfCall(payload: Json | undefined): Input | null {
  const { request } = conversationOf(payload);
  const said = request.slice(0, request.findLastIndex(({ role }) => role === "user") + 1);
  const input = inputOfMessages(said);
  return input && { messages: input.messages, resumes: request.at(-1)?.role === "tool" };
}
