// Reads a run's log as the items of the log that replaces it.
import { isObjectMissing } from "../../db/bucket";
import { database, type Rows, type Tx } from "../../db/client";
import type { EvidenceEvent } from "../../evidence/event";
import { payloadOf } from "../../evidence/payload";
import type { Problem } from "../../evidence/problem";
import { partId } from "../../evidence/run-id";
import type { Json } from "../../json/value";
import type { LogHead } from "../log/head";
import { isDamage } from "../../db/pack";
import { PayloadReader } from "../log/payload-reader";
import { placeAfter, readChunkPage, type ChunkPlace } from "../log/read-chunks";
import { eventsOf } from "../log/read-events";
import { verifyStoredLog } from "../verify/verify-log";
import { verifyWhatIsLeft } from "../verify/verify-part";

/** A part's end has the problems that keep it broken, if any. */
export type LogItem = { event: EvidenceEvent; payload: Json | undefined } | { problems: Problem[] };

const EVENTS_AT_ONCE = 256;
const BYTES_AT_ONCE = 8 * 1024 * 1024;

/** A problem's message can quote the run. */
function withoutWords({ code, line }: Problem): Problem {
  return { code, line, message: `the log did not verify when its bodies were erased (${code})` };
}

async function unlessDamaged<Value>(read: () => Value | Promise<Value>, instead: Value): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (isDamage(error) || isObjectMissing(error)) return instead;
    throw error;
  }
}

export class LogCursor {
  private place: ChunkPlace = { position: 0, bytesBefore: 0 };
  private part = 1;
  private checkedOpenPart = 0;

  /** Whether every item of the run, as this row has it, has been read. */
  isAtEndOf(run: Rows.Run): boolean {
    const { parts, open, chunks } = JSON.parse(run.head) as LogHead;
    return this.part > parts || (this.part === parts && open !== null && this.place.position >= chunks);
  }

  /** The next events of the part that is being read. It verifies nothing, so it may be called inside a transaction. */
  async nextEvents(db: Tx, run: Rows.Run): Promise<LogItem[]> {
    const items: LogItem[] = [];
    const reader = new PayloadReader(db, run.key);
    let bytes = 0;
    for (const chunk of (await readChunkPage(db, run.key, this.place, this.part)).chunks) {
      // A damaged log is broken, and what can still be read of it stays.
      for (const { event, readPayload } of await unlessDamaged(() => eventsOf(reader, chunk), [])) {
        const payload = await unlessDamaged(readPayload, null);
        bytes += payload?.length ?? 0;
        items.push({ event, payload: payload === null ? undefined : payloadOf(payload) });
      }
      this.place = placeAfter(chunk);
      if (items.length >= EVENTS_AT_ONCE || bytes >= BYTES_AT_ONCE) break;
    }
    return items;
  }

  /** The next items. Each part is verified at its end, so that a broken one is never sealed as sound. */
  async next(run: Rows.Run): Promise<LogItem[]> {
    const db = await database();
    const { parts, open } = JSON.parse(run.head) as LogHead;
    if (this.part > parts) return [];
    const items = await this.nextEvents(db, run);
    const where = { runKey: run.key, part: this.part, position: { gte: this.place.position } };
    const following = await db.chunk.findFirst({
      where,
      orderBy: { position: "asc" },
      select: { position: true, bytesBefore: true },
    });
    if (following !== null) {
      this.place = following;
      return items;
    }
    const isOpen = this.part === parts && open !== null;
    const problems = isOpen ? await this.faultsSoFar(run) : await verifyWhatIsLeft(run, this.part);
    if (isOpen && problems.length === 0) return items;
    this.part++;
    return [...items, { problems: problems.map(withoutWords) }];
  }

  /** An open part whose lines are at fault can never verify, and would once it was chained anew. */
  private async faultsSoFar(run: Rows.Run): Promise<Problem[]> {
    if (this.checkedOpenPart === this.part) return [];
    this.checkedOpenPart = this.part;
    const check = (): Promise<Problem[]> =>
      verifyStoredLog({ runKey: run.key, part: this.part }, partId(run.id, this.part), null, { excusesMissing: true });
    const problems = await unlessDamaged(check, [{ code: "events-unreadable", line: 1, message: "" }]);
    return problems.filter(({ line }) => line !== undefined);
  }
}
