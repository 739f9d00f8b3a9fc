import { asObject, asString, isObject, type Json } from "../../json/value";
import { maskFile } from "../../masking/file-text";
import type { Masker } from "../../masking/masker";
import { ATTACHMENT_PREFIX } from "../../outline/conversation/attachments";

/** Applies a project's masks to the files of text that a payload holds in base64. */
export function maskAttachments(payload: Json, masker: Masker): Json {
  if (!isObject(payload)) return payload;
  let masked = payload;
  for (const key of Object.keys(payload).filter((name) => name.startsWith(ATTACHMENT_PREFIX))) {
    const file = asObject(payload[key]);
    if (typeof file.base64 !== "string") continue;
    const given = Buffer.from(file.base64, "base64");
    const bytes = maskFile(asString(file.media_type) ?? "", given, (text) => masker.text(text));
    if (!bytes.equals(given)) masked = { ...masked, [key]: { ...file, base64: bytes.toString("base64") } };
  }
  return masked;
}
