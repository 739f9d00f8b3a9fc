import { literalOf } from "../../../json/python-repr";
import { asArray, asObject, asString } from "../../../json/value";
import type { Span } from "../wire";
import type { Convention, Reading } from "./convention";
import { readGenAi } from "./gen-ai";
import { takeMessageEvents } from "./message-events";

const INTERRUPTED = "Interrupt raised: ";

/** TypeScript names its library after the service. */
function isOfStrands({ attributes }: Span, library: string): boolean {
  const provider = attributes.get("gen_ai.provider.name") ?? attributes.get("gen_ai.system");
  return library.startsWith("strands.") || provider === "strands-agents";
}

/** An agent that stops early has something else in place of a reply. In Python, an interrupted one prints what it asks. */
function agentOf(span: Span, read: Reading): Reading {
  const choice = span.events.find(({ name }) => name === "gen_ai.choice");
  // Its counts are those of the whole session, so they must not stand in for a call that failed.
  const reading = { ...takeMessageEvents(span, read), usage: undefined };
  const {
    content,
    parts,
    finish_reason = choice?.attributes.get("finish_reason"),
  } = asObject(asArray(reading.output)[0]);
  if (finish_reason === "cancelled") {
    return { ...reading, output: undefined, error: "CancelledError: The program stopped the agent." };
  }
  if (finish_reason !== "interrupt") return reading;

  const printed = asString(content ?? asObject(asArray(parts)[0]).content) ?? "";
  const reasons = asArray(literalOf(printed)).map((each) => asObject(each).reason ?? asObject(each).name ?? each);
  const question = reasons.length > 0 ? reasons : printed.startsWith("[{") ? printed : undefined;
  return { ...reading, output: undefined, deferred: true, question };
}

/** Strands follows the GenAI conventions. In TypeScript an interrupt is an error in the agent's loop. */
export const readStrands: Convention = (span, library) => {
  if (span.failed && span.attributes.has("agent_loop.cycle_id") && span.statusMessage.startsWith(INTERRUPTED)) {
    span.failed = false;
    return { kind: "span", deferred: true, question: span.statusMessage.slice(INTERRUPTED.length) };
  }
  if (!isOfStrands(span, library)) return undefined;
  const read = readGenAi(span, library);
  return read?.kind === "agent" ? agentOf(span, read) : read;
};
