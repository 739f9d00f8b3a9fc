import { join } from "node:path";
import { Refusal } from "../errors/refusal";
import { outcomeOf, type EvidenceEvent, type Outcome } from "../evidence/event";
import { fileBytes, fileLines } from "../evidence/files";
import { parseLine } from "../evidence/line";
import { payloadOf } from "../evidence/payload";
import { runIdOf, verify } from "../evidence/verify";
import type { Json } from "../json/value";
import { checkedLevel, type Level } from "../levels/level";
import { shownAt } from "../levels/shown-at";
import { answerOf, carriesAnswer } from "./answer";
import type { ReplayItem } from "./items";

const PROBLEMS_QUOTED = 3;

function readPayload(runDir: string, event: EvidenceEvent): Json | undefined {
  if (event.payload === null) return undefined;
  const file = fileBytes(join(runDir, "evidence", "payloads", event.payload));
  return payloadOf(file === "missing" || file instanceof Error ? null : file);
}

/** The items of a run folder at a level. All of it is verified first: any problem is a `Refusal` before any item. */
export async function* replay(runDir: string, level: Level): AsyncGenerator<ReplayItem> {
  checkedLevel(level);
  const runId = runIdOf(runDir);
  const problems = await verify(runDir);
  if (problems.length > 0) {
    const quoted = problems.slice(0, PROBLEMS_QUOTED).map(({ message }) => message);
    const message = `${runId} does not verify, so it is not replayed: ${quoted.join("; ")}`;
    throw new Refusal(409, "run_broken", message, { problems });
  }

  let n = 0;
  let status: Outcome = "failed";
  for await (const lines of fileLines(join(runDir, "evidence", "events.jsonl"))) {
    for (const line of lines) {
      const event = parseLine(line.toString());
      const payload = level === "bodies" ? readPayload(runDir, event) : undefined;
      yield { ...shownAt(event, level, payload), n: ++n };

      const text = carriesAnswer(event.type) ? answerOf(payload) : null;
      if (text) yield { type: "text", text, n: ++n };
      status = outcomeOf(event);
    }
  }
  yield { type: "done", status, run_id: runId, n: ++n };
}
