import { stringifyJson } from "../../json/stringify";
import { splitHistory } from "../conversation/history";
import { isMark } from "../coding/marks";
import { textOf, type Conversation, type Message, type Part, type Role } from "../conversation/message";
import type { Invocation } from "./invocation";
import type { TreeNode } from "./tree";

const SPOKEN = new Set(["model", "tool", "retriever"]);
// Many agents write the time into their instructions, which are otherwise the same at every call.
const TIME_OF_DAY = /\d?\d:\d\d(?::\d\d(?:\.\d+)?)?/g;

/** The calls of an invocation in the order they began. Of nested model calls, only the innermost speaks. */
export function callsOf({ nodes }: Pick<Invocation, "nodes">, withMarks = false): TreeNode[] {
  const wrapsModel = ({ step, children }: TreeNode): boolean =>
    step.kind === "model" &&
    (step.tallied?.usageBelow === true || children.some((child) => child.step.kind === "model"));
  return nodes
    .filter((node) => (SPOKEN.has(node.step.kind) && !wrapsModel(node)) || (withMarks && isMark(node.step)))
    .sort((left, right) => left.start - right.start || left.step.position - right.step.position);
}

function keyOf({ parts }: Pick<Message, "parts">): string {
  const media = parts.flatMap((part) => (part.type === "media" ? [part.base64 ?? part.url] : []));
  return stringifyJson([textOf([{ role: "user", parts }]).trim(), media]);
}

/** Gives of each model call only what is new in it. History ends at the last reply, however it was trimmed. */
export class Transcriber {
  private readonly instructions = new Set<string>();
  private asked: string[];

  /**
   * `input` is shown above the calls. With `toolSteps`, tools have rows of their own, so their calls and results are
   * left out of the messages.
   */
  constructor(
    input: readonly Pick<Message, "parts">[],
    private readonly isFromCall: boolean,
    private readonly toolSteps: boolean,
  ) {
    this.asked = input.map(keyOf);
  }

  next({ request, response }: Conversation): Conversation {
    const isNewInstruction = (message: Message): boolean =>
      message.role === "system" &&
      this.instructions.size < this.instructions.add(keyOf(message).replace(TIME_OF_DAY, "")).size;
    const fresh = splitHistory(request).fresh.filter(({ role }) => role !== "system");
    const unasked = fresh.filter((message) => message.role !== "user" || !this.asked.includes(keyOf(message)));
    // Where the input is only the first call's prompt, the same words after other ones are a new turn.
    if (this.isFromCall && unasked.some(({ role }) => role === "user")) this.asked = [];
    return { request: this.kept([...request.filter(isNewInstruction), ...unasked]), response: this.kept(response) };
  }

  private kept(messages: readonly Message[]): Message[] {
    const hasOwnRow = (role: Role, { type }: Part): boolean =>
      this.toolSteps && (role === "tool" || type === "tool_call" || type === "tool_result");
    return messages
      .map(({ role, parts }) => ({ role, parts: parts.filter((part) => !hasOwnRow(role, part)) }))
      .filter(({ parts }) => parts.length > 0);
  }
}

/** A client that keeps the history itself sends a message that got no reply again, in front of the next one. */
export function withoutResent<Said extends Part[]>(input: readonly Said[], unanswered: readonly Said[]): Said[] {
  const keys = (messages: readonly Said[]): string[] => messages.map((parts) => keyOf({ parts }));
  const [now, before] = [keys(input), keys(unanswered)];
  for (let count = Math.min(before.length, now.length - 1); count > 0; count--) {
    if (before.slice(-count).every((key, at) => key === now[at])) return input.slice(count);
  }
  return [...input];
}
