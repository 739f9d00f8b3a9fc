// What tells one of a thread's turns from work that a program does beside them, under the same thread and end user.
import { sha256 } from "../../evidence/hash";
import { asObject, isObject, type Json } from "../../json/value";
import { nameIn } from "../../levels/names";
import { textOf, type Message } from "../conversation/message";
import { conversationOf } from "../conversation/read";
import { outputOf } from "../turn/reply";
import { conversationIn, parsed } from "../turn/state";
import type { LastAct } from "./last-act";
import { bodyAt, type ReadPayload } from "./read-bodies";
import type { TreeNode } from "./tree";

export interface Voice {
  agent: string | null;
  /** Its root's name, without the numbers that differ from turn to turn. */
  entry: string;
  /** The program chose that name for this one job. */
  isNamed: boolean;
  /** One call of a model or a tool, with no agent around it. */
  isBareCall: boolean;
  /** The keys of its input. */
  shape: string;
  takesMessages: boolean;
  /** A digest of what its first model call was told besides the conversation, and one of how that begins. */
  instructions: string;
  opening: string;
  tools: string[];
  /** The agents that spoke in it or that it handed over to, by `agentKeyOf`. */
  agents: string[];
  /** Marks of the messages before its own: all that it had, and those that came out of a saved state. */
  history: string[];
  saved: string[];
}

export const SERVING_KINDS = ["tool", "retriever", "embedding"];

/** Names that a framework gives to whatever it runs. An agent's there may be the same for every call of a program. */
const DEFAULT_ENTRY =
  /^(?:LangGraph$|Runnable|AgentExecutor$|Agent workflow$|agent run$|invocation$|invoke_agent|ai\.\w+$)/;
const HANDOFF = /^(?:transfer|handoff)_to_(.+)/;
const NUMBER = /[\da-f]*\d[\da-f-]*/gi;
const OPENING_LENGTH = 32;
const MAX_HISTORY = 24;
const MAX_NAMES = 20;

function digestOf(text: string): string {
  return sha256(text).slice(0, 12);
}

/** Stands for a question, or for a question and the reply that came after it. */
export function markOf(...said: string[]): string {
  return digestOf(JSON.stringify(said.map((text) => text.trim())));
}

/** A handoff's tool spells its agent's name in lower case, with underscores. */
export function agentKeyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function messagesIn(state: Json | undefined): Message[] {
  const value = parsed(state ?? null);
  const { messages, chat_history: chat, history } = asObject(value);
  return conversationIn(messages ?? chat ?? history ?? value, null) ?? [];
}

function historyOf(messages: readonly Message[]): string[] {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const marks: string[] = [];
  let question: string | undefined;
  for (const message of messages
    .slice(0, Math.max(asked, 0))
    .filter((each) => textOf([each]))
    .slice(-MAX_HISTORY)) {
    if (message.role === "user") marks.push(markOf((question = textOf([message]))));
    else if (message.role === "assistant" && question !== undefined) marks.push(markOf(question, textOf([message])));
  }
  return marks;
}

/** A template may put its instructions around the user's words, in the user's own message. */
function instructionsOf(request: readonly Message[], question: string | null): string {
  const asked = textOf(request.filter(({ role }) => role === "user").slice(-1));
  const around = question !== null && asked.includes(question) ? asked.replace(question, "") : "";
  return `${textOf(request.filter(({ role }) => role === "system"))}${around}`.replace(NUMBER, "").trim();
}

function namesOf(names: readonly (string | null | undefined)[]): string[] {
  return [...new Set(names)].filter((name) => typeof name === "string").slice(0, MAX_NAMES);
}

function agentOf({ step }: TreeNode): string | undefined {
  return namesOf(step.records.map(({ item }) => nameIn(item.data, "agent")))[0];
}

/** For a run that cannot be read. */
export function unknownVoiceOf(agent: string | null): Voice {
  const flags = { isNamed: false, isBareCall: false, takesMessages: false };
  return {
    agent,
    ...flags,
    entry: "",
    shape: "",
    instructions: "",
    opening: "",
    tools: [],
    agents: [],
    history: [],
    saved: [],
  };
}

export interface Asked {
  /** The run's agent, and what the invocation was given and returned. */
  agent: string | null;
  input: Json | undefined;
  output: Json | undefined;
  question: string | null;
}

export async function voiceOf(
  root: TreeNode | null,
  { main }: LastAct,
  asked: Asked,
  read: ReadPayload,
): Promise<Voice> {
  const name = root?.step.name ?? "";
  const isBareCall = root !== null && (root.step.kind === "model" || SERVING_KINDS.includes(root.step.kind));
  const [first] = main.filter(({ step }) => step.kind === "model").sort((left, right) => left.start - right.start);
  const { request } = conversationOf(first && (await bodyAt(first, read)));
  const instructions = instructionsOf(request, asked.question);
  const input = parsed(asObject(asked.input).input ?? null);
  const given = historyOf(messagesIn(input));
  const kept = historyOf(messagesIn(outputOf(asked.output)));
  const tools = namesOf(main.map(({ step }) => (SERVING_KINDS.includes(step.kind) ? step.name : null)));
  const agents = [...main.map(agentOf), ...tools.map((tool) => HANDOFF.exec(tool)?.[1])];
  return {
    agent: asked.agent,
    entry: isBareCall ? "" : (DEFAULT_ENTRY.exec(name)?.[0] ?? name.replace(NUMBER, "")),
    isNamed: name !== "" && !isBareCall && !DEFAULT_ENTRY.test(name),
    isBareCall,
    shape: isObject(input) ? digestOf(Object.keys(input).sort().join()) : "",
    takesMessages: messagesIn(input).length > 0,
    instructions: digestOf(instructions),
    opening: digestOf(instructions.slice(0, OPENING_LENGTH)),
    tools,
    agents: namesOf(agents).map(agentKeyOf),
    history: [...new Set([...given, ...kept, ...historyOf(request)])],
    saved: kept.filter((mark) => !given.includes(mark)),
  };
}
