import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { event, type RunWriter } from "../../e2e/support/writer";
import { sha256 } from "../../lib/evidence/hash";
import { fewWords } from "./text";

const generator = xorshift128plus(1);

function text(length: number): string {
  return fewWords((below) => uniformInt(generator, 0, below - 1), length);
}

/** A step's end. Four in five have a payload, and two in five an answer. */
export function stepAt(index: number): object {
  const step = {
    span_id: sha256(String(index)).slice(0, 16),
    parent_span_id: "root",
    started_at: new Date().toISOString(),
  };
  if (index % 5 === 4) return event("span_recorded", { ...step, name: "plan", status: "OK" });
  if (index % 2 === 1)
    return event("tool_called", { ...step, tool: "find_booking" }, { args: { query: text(40) }, result: text(160) });
  return event(
    "model_called",
    { ...step, model: "gpt-4o-mini", input_tokens: 120, output_tokens: 30 },
    { request: [{ role: "user", content: text(140) }], response: text(110) },
  );
}

/** Appends steps until the run has this many events. */
export async function fillRun(writer: RunWriter, events: number): Promise<RunWriter> {
  if (writer.sent === 0) await writer.append(event("run_created", { agent: "long-runner", span_id: "root" }));
  while (writer.sent < events)
    await writer.append(
      ...Array.from({ length: Math.min(500, events - writer.sent) }, (_, offset) => stepAt(writer.sent + offset)),
    );
  return writer;
}
