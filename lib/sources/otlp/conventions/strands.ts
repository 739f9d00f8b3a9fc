import { literalOf } from "../../../json/python-repr";
import { asArray, asObject, asString } from "../../../json/value";
import type { Convention } from "./convention";
import { readGenAi } from "./gen-ai";
import { takeMessageEvents } from "./message-events";

/** Strands follows the GenAI conventions. An agent that is interrupted prints what it asks in place of a reply. */
export const readStrands: Convention = (span, library) => {
  if (!library.startsWith("strands.")) return undefined;
  const read = readGenAi(span, library);
  if (read?.kind !== "agent") return read;

  const choice = span.events.find(({ name }) => name === "gen_ai.choice");
  const reading = takeMessageEvents(span, read);
  const {
    content,
    parts,
    finish_reason = choice?.attributes.get("finish_reason"),
  } = asObject(asArray(reading.output)[0]);
  if (finish_reason !== "interrupt") return reading;

  const printed = asString(content ?? asObject(asArray(parts)[0]).content) ?? "";
  const reasons = asArray(literalOf(printed)).map((each) => asObject(each).reason ?? asObject(each).name ?? each);
  return { ...reading, output: undefined, deferred: true, question: reasons.length > 0 ? reasons : printed };
};
