import { stringifyJson } from "../../json/stringify";
import type { Conversation, Message, Part, Role } from "../conversation/message";
import type { Tree, TreeNode } from "./tree";

const SPOKEN = new Set(["model", "tool", "retriever"]);

/** The calls of a run in the order they began. Of nested model calls, only the innermost speaks. */
export function turnsOf({ nodes }: Tree): TreeNode[] {
  const wrapsModel = ({ step, children }: TreeNode): boolean =>
    step.kind === "model" &&
    (step.tallied?.usageBelow === true || children.some((child) => child.step.kind === "model"));
  return nodes
    .filter((node) => SPOKEN.has(node.step.kind) && !wrapsModel(node))
    .sort((left, right) => left.start - right.start || left.step.position - right.step.position);
}

function keyOf(role: Role, part: Part): string {
  switch (part.type) {
    case "text":
    case "reasoning":
      return `${role} ${part.type} ${part.text.trim()}`;
    case "tool_call":
      return `call ${part.id ?? stringifyJson([part.name, part.args])}`;
    case "tool_result":
      return `result ${part.id ?? stringifyJson([part.name, part.result])}`;
    default:
      return stringifyJson(part);
  }
}

/** Follows a conversation from call to call, and gives of each only what has not been said before. */
export class Transcriber {
  private readonly said = new Map<string, number>();

  /** `toolSteps`: tools have turns of their own, so their calls and results are left out of the messages. */
  constructor(private readonly toolSteps: boolean) {}

  next({ request, response }: Conversation): Conversation {
    // Counted, and not merely remembered, since someone can say "yes" twice.
    const resent = new Map<string, number>();
    const isNew = (key: string): boolean => {
      const count = (resent.get(key) ?? 0) + 1;
      resent.set(key, count);
      return count > (this.said.get(key) ?? 0) && this.say(key);
    };
    return { request: this.kept(request, isNew), response: this.kept(response, (key) => this.say(key)) };
  }

  private say(key: string): true {
    this.said.set(key, (this.said.get(key) ?? 0) + 1);
    return true;
  }

  private kept(messages: readonly Message[], keep: (key: string) => boolean): Message[] {
    const hasOwnTurn = (role: Role, { type }: Part): boolean =>
      this.toolSteps && (role === "tool" || type === "tool_call" || type === "tool_result");
    return messages
      .map(({ role, parts }) => ({
        role,
        parts: parts.filter((part) => !hasOwnTurn(role, part) && keep(keyOf(role, part))),
      }))
      .filter(({ parts }) => parts.length > 0);
  }
}
