// An agent resends its messages at every call. For a comparison each list of them is folded into one message that holds
// their digest, and a message that the run has sent before is recognised by its bytes, and not read again.
import { sha256 } from "../../evidence/hash";
import { jsonOfBytes } from "../../evidence/payload";
import { endOfString } from "../../json/scan";
import { messageText, valueText } from "../../outline/compare/sides";
import { messagesOf } from "../../outline/conversation/messages";
import { conversationOf } from "../../outline/conversation/read";

// LangChain sends a list of lists. Outside a model call the other names may hold anything.
const LIST_OF_CALL = /"(?:request|messages|input|contents)"\s*:\s*\[\s*(?:\[\s*)?(?=\{)/g;
const LIST_OF_STATE = /"messages"\s*:\s*\[\s*(?=\{)/g;
const TO_NEXT_ITEM = /\s*,\s*(?=\{)/y;

interface Item {
  bytes: Buffer;
  digest: string;
  /** Clients send instructions in the list or beside it, so those are left as they are. */
  isInstruction: boolean;
  /** What followed it the last time. */
  next?: Item;
}

function endOfObject(text: string, start: number): number {
  for (let at = start, depth = 0; at < text.length; at = text[at] === '"' ? endOfString(text, at) : at + 1) {
    if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}

function standsAt(payload: Buffer, at: number, { bytes }: Item): boolean {
  return at + bytes.length <= payload.length && bytes.compare(payload, at, at + bytes.length) === 0;
}

/** The messages of one run's model calls, or those in its graph's states. */
export class Histories {
  /** How much it has had to read. */
  bytes = 0;
  private readonly known = new Map<string, Item>();

  constructor(private readonly of: "calls" | "states") {}

  /** Two payloads compare alike after this if and only if they did before. */
  fold(payload: Buffer): Buffer {
    const text = payload.toString("latin1");
    const list = new RegExp(this.of === "calls" ? LIST_OF_CALL : LIST_OF_STATE);
    const pieces: Buffer[] = [];
    let copied = 0;
    while (list.test(text)) {
      const { from, to, digests } = this.readList(payload, text, list.lastIndex);
      list.lastIndex = to;
      if (digests === "") continue;
      const digest = sha256(digests);
      pieces.push(payload.subarray(copied, from), Buffer.from(`{"role":"user","content":"${digest}"}`));
      copied = to;
      if (this.of === "states") continue;
      // A list of the same name in a tool call's arguments holds no messages, and must be compared whole.
      const folded = Buffer.concat([...pieces, payload.subarray(copied)]);
      const { request } = conversationOf(jsonOfBytes(folded));
      return request.some((message) => messageText(message) === `user: ${digest}`) ? folded : payload;
    }
    return pieces.length === 0 ? payload : Buffer.concat([...pieces, payload.subarray(copied)]);
  }

  private readList(payload: Buffer, text: string, start: number): { from: number; to: number; digests: string } {
    let [from, to, digests] = [start, start, ""];
    for (let at = start, last: Item | undefined; ; at = TO_NEXT_ITEM.lastIndex) {
      const item: Item | undefined =
        last?.next !== undefined && standsAt(payload, at, last.next)
          ? last.next
          : this.itemOf(payload.subarray(at, endOfObject(text, at)));
      if (item === undefined) break;
      if (last !== undefined) last.next = item;
      last = item;
      if (digests === "") from = at;
      if (digests !== "" || !item.isInstruction) digests += item.digest;
      TO_NEXT_ITEM.lastIndex = to = at + item.bytes.length;
      if (!TO_NEXT_ITEM.test(text)) break;
    }
    return { from, to, digests };
  }

  /** Undefined for bytes that are not JSON. */
  private itemOf(bytes: Buffer): Item | undefined {
    const name = sha256(bytes);
    const known = this.known.get(name);
    if (known !== undefined) return known;
    const value = jsonOfBytes(bytes);
    if (value === undefined) return undefined;
    const messages = this.of === "calls" ? messagesOf([value], "user") : [];
    const texts = this.of === "calls" ? messages.map(messageText) : [valueText(value) ?? ""];
    const isInstruction = messages.length > 0 && messages.every(({ role }) => role === "system");
    // A copy, since a view would keep its whole payload.
    const item = { bytes: Buffer.from(bytes), digest: texts.map(sha256).join(""), isInstruction };
    this.known.set(name, item);
    this.bytes += bytes.length;
    return item;
  }
}
