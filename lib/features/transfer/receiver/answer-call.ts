import { validate } from "../../../errors/validate";
import { CALLS, type Ask, type CallName, type CallReply } from "../protocol/calls";
import { Receiver } from "./receiver";

const withoutMessages = (problems: CallReply<"seal">["problems"]): CallReply<"seal">["problems"] =>
  problems.slice(0, 100).map(({ code, line }) => ({ code, line }));

/** Answers one call of `push`. An ingest key reads nothing, so it learns a problem's code and not its message. */
export async function answerCall(project: string, folder: string, name: CallName, body: unknown): Promise<object> {
  const request = validate(CALLS[name].request, body, "the request's body");
  const receiver = new Receiver(project);
  if (name !== "seal") return receiver[name](folder, request as never);

  const verdict = await receiver.seal(folder, request as Ask<"seal">);
  return { problems: withoutMessages(verdict.problems), output_problems: withoutMessages(verdict.output_problems) };
}
