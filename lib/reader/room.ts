import { database, type Rows } from "../db/client";
import { query, sql } from "../db/sql";
import { MAX_PAYLOAD_BYTES } from "../errors/limits";
import { Allowance } from "../site/allowance";
import { sweptAfter } from "../site/garbage";
import { singleton } from "../site/singleton";
import { SMALL_BYTES } from "../site/spool";
import { payloadBytesOf } from "../store/log/payload-column";

const room = singleton("read-room", () => new Allowance(MAX_PAYLOAD_BYTES));

/** Reading a payload takes several times its size, so large reads take turns. `read` must not wait for a client. */
export function withRoomFor<Result>(bytes: number, read: () => Promise<Result>): Promise<Result> {
  return bytes <= SMALL_BYTES ? read() : room().during(bytes, () => sweptAfter(bytes, read));
}

/** The same for the payload of the event at a position among all of a run's events. */
export async function withRoomForEvent<Result>(
  runKey: number,
  position: number,
  read: () => Promise<Result>,
): Promise<Result> {
  const [chunk] = await query<Pick<Rows.Chunk, "payloads">>(
    await database(),
    sql`SELECT "payloads" FROM "Chunk" WHERE "runKey" = ${runKey} AND "eventsBefore" <= ${position} ORDER BY "position" DESC LIMIT 1`,
  );
  return withRoomFor(chunk === undefined ? 0 : payloadBytesOf(chunk.payloads), read);
}
