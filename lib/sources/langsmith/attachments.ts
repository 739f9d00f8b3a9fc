import { isUtf8 } from "node:buffer";
import { MIB } from "../../errors/limits";
import { asArray, asFinite, asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { maskFile, MEDIA_TYPE } from "../../masking/file-text";
import { maskText } from "../../masking/text";
import { ATTACHMENT_PREFIX } from "../../outline/conversation/attachments";
import type { Rejection } from "../batch";

/** As stored, which in base64 is 21 MiB of files. The rest of a payload's 32 MiB is left for the step itself. */
const MAX_BYTES_PER_STEP = 28 * MIB;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|x-ndjson)$/;

const TOO_LARGE: Rejection = {
  phase: "rejected",
  code: "attachment_too_large",
  message: "A step's attachments may have 21 MiB in all. The step is stored without those that do not fit.",
};

export interface AttachedFile {
  name: string;
  mediaType: string;
  bytes: Buffer;
}

/** Python writes bytes as base64, and JavaScript as a Buffer's list or as an object with a key for each byte. */
function bytesOf(data: Json | undefined): Buffer {
  if (typeof data === "string") return Buffer.from(data, "base64");
  const fields = asObject(data);
  const values = fields.type === "Buffer" ? asArray(fields.data) : Object.values(fields);
  return Buffer.from(values.map((value) => asFinite(value) ?? 0));
}

/** The `attachments` of a run that came as JSON: each a pair, or an object. */
export function filesIn(attachments: Json | undefined): AttachedFile[] {
  return Object.entries(asObject(attachments)).map(([name, given]) => {
    const [type, data] = isObject(given) ? [given.mime_type ?? given.mimeType, given.data] : asArray(given);
    return { name, mediaType: asString(type) ?? "", bytes: bytesOf(data) };
  });
}

/** Text is kept as text, so that it is searched, and its credentials are removed. */
function contentOf({ mediaType, bytes }: AttachedFile): JsonObject {
  const isText = TEXT_TYPE.test(mediaType) || (!MEDIA_TYPE.test(mediaType) && !bytes.includes(0));
  if (isText && isUtf8(bytes)) return { text: bytes.toString() };
  return { base64: maskFile(mediaType, bytes, maskText).toString("base64") };
}

/** The members that a step's files add to its payload. */
export function membersOf(files: readonly AttachedFile[], rejections: Rejection[]): JsonObject {
  const members: JsonObject = {};
  let room = MAX_BYTES_PER_STEP;
  for (const file of files) {
    const content = file.bytes.length > room ? null : contentOf(file);
    const storedBytes = content === null ? Infinity : Buffer.byteLength(JSON.stringify(content));
    const fits = storedBytes <= room;
    if (fits) room -= storedBytes;
    else rejections.push(TOO_LARGE);
    const about = { media_type: file.mediaType || "application/octet-stream", size: file.bytes.length };
    members[ATTACHMENT_PREFIX + file.name] = fits ? { ...about, ...content } : about;
  }
  return members;
}
