import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import { Refusal } from "../errors/refusal";
import { sha256 } from "../evidence/hash";
import { payloadOf } from "../evidence/payload";
import type { Level } from "../levels/level";
import { cutTo } from "../levels/cut";
import type { ShownEvent } from "../levels/shown-event";
import { withoutHistory } from "../outline/conversation/history";
import { readEventAt } from "../store/log/read-events";
import type { RunName } from "../evidence/run-id";
import { openRun } from "./open-run";
import { withRoomFor } from "./room";
import { verifyPart } from "../store/verify/verify-part";
import { doesNotVerify } from "./problems";
import { problemsIn } from "../evidence/problem";

export interface EventRequest {
  seq: number;
  part: number;
  level?: Level;
  unverified: boolean;
  history?: "omit";
}

/** One event, with its payload at bodies. The payload is checked against its line; the chain is the feed's to check. */
export async function getEvent(viewer: Viewer, name: RunName, request: EventRequest): Promise<ShownEvent> {
  const { row, parts, level } = await openRun(viewer, name, request.level);
  const part = parts.find(({ number }) => number === request.part);
  if (part?.evidence === "broken" && !request.unverified)
    throw doesNotVerify(row, part.number, problemsIn(part.problems), level);

  const isInPart = part !== undefined && (part.evidence === "open" || request.seq < part.events);
  const stored = isInPart ? await readEventAt(await database(), row.key, part.eventsBefore + request.seq) : undefined;
  if (part === undefined || stored === undefined)
    throw new Refusal(
      404,
      "no_such_event",
      `Part ${request.part} of this run has no event ${request.seq}. Events are counted from 0.`,
    );
  if (level !== "bodies" || stored.event.payload === null) return cutTo(stored.event, level);

  return withRoomFor(stored.payloadLength(), async () => {
    const bytes = await stored.readPayload();
    if (
      part.evidence === "sealed" &&
      !request.unverified &&
      (bytes === null || sha256(bytes) !== stored.event.payload)
    ) {
      throw doesNotVerify(row, part.number, await verifyPart(row, part.number), level);
    }
    const payload = payloadOf(bytes);
    return cutTo(stored.event, level, request.history && payload ? withoutHistory(payload) : payload);
  });
}
