import { clipUnits } from "./fields";

const MAX_MESSAGE_LENGTH = 2000;
const STACK = /Traceback \(most recent call last\)|\n[ \t]+at /;
// Python's text begins with the class. JavaScript's is the message, a blank line, and then the stack.
const SIGNAL = /(?:^|\n\n)(?:[\w.]+\.)?(GraphInterrupt|NodeInterrupt|ParentCommand)\b/;
// A stream that the program stopped reading, Ctrl+C, or an abort signal.
const STOPPED =
  /^(?:[\w.]+\.CancelledError|GeneratorExit|KeyboardInterrupt|(?:DOMException: |APIUser)?AbortError|AxAIServiceAbortedError)\b/;
// LangChain.js, LangGraph.js and the JavaScript clients of OpenAI and Anthropic answer that signal with an error named `Error`.
// OpenAI's Agents SDK passes on only its message.
const ABORTED = /^(?:Error: Abort(?:ed|Error)?|(?:Error: )?Request was aborted\.)$/;
// All that LangSmith's JavaScript client says of a stream that was left unread, and TanStack AI of an aborted one.
const CANCELLED = /^cancelled$/i;

/** LangGraph pauses, and hands over to a parent graph, by throwing. Clients report both as errors. */
export function meaningOf(error: string): "failure" | "interrupt" | "handover" {
  const signal = SIGNAL.exec(error.split(STACK, 1)[0] ?? "")?.[1];
  if (signal === undefined) return "failure";
  return signal === "ParentCommand" ? "handover" : "interrupt";
}

/** JavaScript's stack begins by saying the message again, after the name of the class. A message may have blank lines. */
function withoutRepeat(head: string): string {
  // The second half is the longer, so it begins at the last blank line before the middle.
  const stackBegins = head.lastIndexOf("\n\n", head.length / 2);
  const isRepeated = stackBegins > 0 && head.endsWith(`: ${head.slice(0, stackBegins).trimEnd()}`);
  return isRepeated ? head.slice(stackBegins + 2) : head;
}

/** An error without its stack trace. In evidence, one that begins with `CancelledError` is no failure. */
export function messageOfError(error: string): string {
  const head = (error.split(STACK, 1)[0] ?? "").trim();
  const message = withoutRepeat(head);
  // A bare Python traceback ends with its message.
  const said = message || error.trim().slice(error.trim().lastIndexOf("\n") + 1);
  const wasStopped = STOPPED.test(said) || ABORTED.test(said) || CANCELLED.test(said);
  return clipUnits(wasStopped ? `CancelledError: ${said}` : said, MAX_MESSAGE_LENGTH);
}
