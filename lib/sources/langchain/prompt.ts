import { asArray, asObject, type Json } from "../../json/value";
import { literalOf } from "../../json/python-repr";

const SPEAKER = /(?:^|\n)(System|Human|AI|Tool): /;
const ROLES: Readonly<Record<string, string>> = { System: "system", Human: "user", AI: "assistant", Tool: "tool" };

function turnOf(role: string, content: string): Json {
  const callsAt = role === "assistant" ? content.indexOf("[{'name': ") : -1;
  const calls = callsAt === -1 ? undefined : literalOf(content.slice(callsAt));
  return calls === undefined ? { role, content } : { role, content: content.slice(0, callsAt), tool_calls: calls };
}

/** Python's LangChain flattens a chat into one string, with the speaker before each turn. */
function turnsOf(prompt: Json): Json[] {
  const [before, ...pieces] = typeof prompt === "string" ? prompt.split(SPEAKER) : [];
  if (before !== "" || pieces.length === 0) return [prompt];
  return pieces.flatMap((piece, at) => (at % 2 ? [] : [turnOf(ROLES[piece] ?? "user", pieces[at + 1] ?? "")]));
}

export function promptsOf(prompts: Json | undefined): Json[] {
  return asArray(prompts).flatMap(turnsOf);
}

/** `traceable` lists the arguments of a call that has several, such as a request and its options. */
function requestAmong(inputs: Json | undefined): Json | undefined {
  const { args, ...others } = asObject(inputs);
  const [first, ...further] = asArray(args);
  const request = asObject(first);
  if (!("model" in request) || "further_args" in request || Object.keys(others).length > 0) return undefined;
  return further.length === 0 ? request : { ...request, further_args: further };
}

/** The messages among a model's inputs. Inputs that hold anything more are kept whole. */
export function modelInputOf(inputs: Json | undefined): Json | undefined {
  const { messages, prompts, ...others } = asObject(inputs);
  if (Object.keys(others).length > 0) return requestAmong(inputs) ?? inputs;
  if (Array.isArray(messages)) return messages.length === 1 && Array.isArray(messages[0]) ? messages[0] : messages;
  return Array.isArray(prompts) ? promptsOf(prompts) : inputs;
}
