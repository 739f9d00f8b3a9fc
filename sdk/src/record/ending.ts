import { clip, fieldsOf, listOf, wordOf } from "../common/fields";
import { encode } from "./encode";

export interface Failure {
  outcome: "failed" | "cancelled";
  /** The error's class, which is all that is sent of it without bodies. */
  name: string;
  message: string;
  stack?: string;
}

export type Ending = { outcome: "completed"; answer?: unknown } | { outcome: "waiting"; question?: unknown } | Failure;

const MAX_MESSAGE_LENGTH = 2000;
const MAX_CAUSES = 8;
const ABORT_NAME = /^(Abort|ModelAbort|APIUserAbort|Cancell?ed)Error$/;
// LangGraph, LangChain and the providers' clients also abort with plain errors.
const ABORT_MESSAGE = /^(Abort|Aborted|AbortError|Request was aborted\.)$/;

export function cancelled(message: string): Failure {
  return { outcome: "cancelled", name: "CancelledError", message };
}

export function isFailure(ending: Ending): ending is Failure {
  return ending.outcome === "failed" || ending.outcome === "cancelled";
}

/** Many classes, such as those of OpenAI's and Anthropic's clients, leave `name` at "Error". */
function classOf(error: unknown): string {
  const name = wordOf(fieldsOf(error).name) ?? "Error";
  const made = error instanceof Error ? error.constructor.name : "";
  return name === "Error" && /^[A-Z]\w*(Error|Exception)$/.test(made) ? made : name;
}

/** Node leaves an error's causes out of its stack, and "fetch failed" says nothing without them. */
function stackOf(error: unknown): string | undefined {
  const chain = new Set([error]);
  for (const link of chain) {
    const { cause, errors } = fieldsOf(link);
    for (const inner of [cause, ...listOf(errors)])
      if (inner instanceof Error && chain.size <= MAX_CAUSES) chain.add(inner);
  }
  return wordOf([...chain].flatMap((link) => wordOf(fieldsOf(link).stack) ?? []).join("\nCaused by: "));
}

export function failureOf(error: unknown): Failure {
  const fields = fieldsOf(error);
  const message = typeof fields.message === "string" ? fields.message : (wordOf(error) ?? encode(error).text);
  return { outcome: "failed", name: classOf(error), message, stack: stackOf(error) };
}

/** LangGraph also pauses, and hands over to a parent graph, by throwing. */
export function endingOf(error: unknown): Ending {
  const fields = fieldsOf(error);
  const failure = failureOf(error);
  const { name, message } = failure;
  if (name === "GraphInterrupt" || name === "NodeInterrupt") return { outcome: "waiting", question: fields.interrupts };
  if (name === "ParentCommand") return { outcome: "completed", answer: fields.command };

  if (name === "GraphDrained" || ABORT_NAME.test(name) || ABORT_MESSAGE.test(message)) return cancelled(message);
  return failure;
}

/** The site reads an error that begins with `CancelledError` as a cancellation. */
export function errorOf({ name, message }: Failure, hasBodies: boolean): string {
  return clip(hasBodies && message !== "" ? `${name}: ${message}` : name, MAX_MESSAGE_LENGTH);
}
