// Writes the evidence lines of every source but provrun, whose lines are its own. Masks and the cut apply here.
import { threadHash } from "../../db/thread-hash";
import { MAX_JSON_DEPTH, MAX_PAYLOAD_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { isEnding, type EvidenceEvent } from "../../evidence/event";
import { sha256 } from "../../evidence/hash";
import { lineOf } from "../../evidence/line";
import { payloadOf } from "../../evidence/payload";
import { carriesAnswer } from "../../feed/answer";
import { canonicalJson } from "../../json/canonical";
import { isOrdinary, stringifyJson } from "../../json/stringify";
import { asObject, asString, isNumber, type Json, type JsonObject } from "../../json/value";
import { hasIdShape } from "../../masking/id-shape";
import { maskJson } from "../../masking/json";
import { holdsMark } from "../../masking/marks";
import { maskPiece } from "../../masking/pieces";
import { maskText } from "../../masking/text";
import { logTime } from "../../outline/log-time";
import { decryptHeld, encryptHeld } from "../keeping/held-text";
import { maskAttachments } from "../keeping/mask-attachments";
import type { RunDraft } from "./draft";
import { keptData } from "./kept-data";
import { sealWrittenPart } from "./seal";
import { stepHashesOf } from "./step-hashes";

export interface NewEvent {
  type: string;
  /** In the log's form. Defaults to now. */
  time?: string;
  data?: JsonObject;
  payload?: Json;
}

/** V8 gives a literal that begins with a spread a hidden class of its own, which slows all code that then reads it. */
function extended(object: Readonly<JsonObject>, more: JsonObject | undefined): JsonObject {
  return { __proto__: Object.prototype as JsonObject, ...object, ...more };
}

async function dataOf(draft: RunDraft, { type, data = {} }: NewEvent): Promise<JsonObject> {
  const own = asObject(data.runglass);
  const threadId = isNumber(own.thread_id) ? stringifyJson(own.thread_id) : asString(own.thread_id);
  const hashes = stepHashesOf(draft, data);
  if (threadId === null && type !== "run_created" && hashes === undefined) return data;
  const runglass = extended(own, hashes);
  if (threadId !== null) runglass.thread_id = threadId;
  if (type === "run_created") runglass.source = draft.source;
  // A step's end repeats what its start stored, and a masked id would put unrelated runs in one thread.
  if (threadId !== null && !holdsMark(threadId))
    runglass.thread = await threadHash(draft.tx, draft.secrets, draft.target.project, threadId);
  return extended(data, { runglass });
}

/** More than a line ever holds beside its data. */
const REST_OF_LINE_BYTES = 4096;

function checkSize(size: number, what: string): void {
  if (size <= MAX_PAYLOAD_BYTES) return;
  const message = `An event's ${what} has ${size} bytes, and the limit is 32 MiB. Send less of it.`;
  throw new Refusal(413, "payload_too_large", message);
}

function withinLimit(bytes: Buffer, what: string): Buffer {
  checkSize(bytes.length, what);
  return bytes;
}

interface Encoded extends NewEvent {
  data: JsonObject;
  bytes: Buffer | null;
}

function unplaced(draft: RunDraft, { type, time, data }: Omit<Encoded, "bytes">): EvidenceEvent {
  return {
    run_id: draft.partId,
    seq: 0,
    time: time ?? logTime(draft.now),
    type,
    component: draft.source,
    actor: "runglass",
    refs: [],
    data,
    payload: null,
    confidence: "observed",
    prev: null,
  };
}

export function keptPayload({ level, keeping: { masker } }: RunDraft, given: Json | undefined): Json | undefined {
  if (given === undefined || level !== "bodies") return undefined;
  return masker === null ? maskJson(given) : masker.json(maskAttachments(maskJson(given), masker));
}

function keptType({ keeping: { masker } }: RunDraft, given: string): string {
  const type = maskText(given);
  return masker === null || hasIdShape(type) ? type : masker.text(type);
}

async function encoded(draft: RunDraft, given: NewEvent): Promise<Encoded> {
  const payload = keptPayload(draft, given.payload);
  const bytes = payload === undefined ? null : withinLimit(Buffer.from(stringifyJson(payload)), "payload");
  const event = { type: keptType(draft, given.type), time: given.time, data: maskJson(await dataOf(draft, given)) };
  const data = await keptData(draft, unplaced(draft, event), given.payload);
  return { type: event.type, time: event.time, data, payload, bytes };
}

function writeLine(draft: RunDraft, given: Encoded): Promise<void> {
  const { payload: body, bytes: payload } = given;
  if (!draft.exists && draft.level !== "bodies") draft.head.cut = { level: draft.level };
  if (draft.head.open === null) draft.log.openPart();
  const { lines: seq, last: prev } = draft.log.open;
  const event = Object.assign(unplaced(draft, given), { seq, prev, payload: payload && sha256(payload) });
  // Items are numbered by the answer that a read will find, and storing turns NaN, or a payload too deep, into text.
  const isStoredAsGiven = payload === null || !carriesAnswer(event.type) || isOrdinary(body, MAX_JSON_DEPTH);
  const value = isStoredAsGiven ? body : payloadOf(payload);
  return draft.append(withinLimit(Buffer.from(`${lineOf(event)}\n`, "latin1"), "data"), event, payload, value);
}

/** Opens a part with a `run_created` of the server's own, unless one is open. A log verifies only if it begins so. */
export async function ensureOpen(draft: RunDraft, time?: string): Promise<void> {
  if (draft.head.open !== null) return;
  const data: JsonObject = draft.exists ? { runglass: { continues: true } } : {};
  await writeLine(draft, await encoded(draft, { type: "run_created", time, data }));
}

/** Appends one event. It opens the next part if none is open, with `opening` if given, and an ending seals the part. */
export async function addEvent(draft: RunDraft, given: NewEvent, opening?: NewEvent): Promise<void> {
  const event = await encoded(draft, given);
  if (draft.head.open === null) {
    // An event that is refused must leave no empty run or part behind.
    checkSize(canonicalJson(event.data).length + REST_OF_LINE_BYTES, "data");
    if (opening !== undefined) await writeLine(draft, await encoded(draft, opening));
    else if (event.type !== "run_created") await ensureOpen(draft, event.time);
  }
  await writeLine(draft, event);
  if (isEnding(event.type)) await sealWrittenPart(draft);
}

/** Appends a piece of a step's streamed text. The log's head carries what the next piece is masked by. */
export function addPiece(draft: RunDraft, givenSpanId: string, piece: string): void {
  const { log, secrets, keeping } = draft;
  if (draft.level !== "bodies" || keeping.masker?.canStream === false) return;
  const spanId = maskText(givenSpanId);
  const typing = log.typingOf(spanId);
  const earlier = typing[4] === undefined ? { text: "", state: typing[3] } : decryptHeld(typing[4], secrets);
  const { text, state } = maskPiece(piece, earlier.state);
  const { shown, held } = keeping.masker?.piece(earlier.text + text) ?? { shown: earlier.text + text };
  typing.length = 3;
  if (held === undefined) typing[3] = state;
  else typing[4] = encryptHeld({ text: held, state }, secrets);
  if (shown !== "") log.addPiece(spanId, shown);
}
