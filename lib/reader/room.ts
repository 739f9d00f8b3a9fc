import { MAX_PAYLOAD_BYTES } from "../errors/limits";
import { Allowance } from "../site/allowance";
import { sweptAfter } from "../site/garbage";
import { singleton } from "../site/singleton";
import { SMALL_BYTES } from "../site/spool";

const room = singleton("read-room", () => new Allowance(MAX_PAYLOAD_BYTES));

/** Reading a payload takes several times its size, so large reads take turns. `read` must not wait for a client. */
export function withRoomFor<Result>(bytes: number, read: () => Promise<Result>): Promise<Result> {
  return bytes <= SMALL_BYTES ? read() : room().during(bytes, () => sweptAfter(bytes, read));
}
