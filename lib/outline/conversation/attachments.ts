import { asFinite, asObject, asString, type Json } from "../../json/value";

/** A payload has a key for each file, so that the files of a step's start and of its end merge like any other keys. */
export const ATTACHMENT_PREFIX = "attachment.";

/** With neither `text` nor `base64`, the file was too large to store. */
export interface Attachment {
  key: string;
  name: string;
  mediaType: string;
  size: number;
  text: string | null;
  base64: string | null;
}

export function attachmentsOf(payload: Json | undefined): Attachment[] {
  return Object.entries(asObject(payload)).flatMap(([key, value]) => {
    const fields = asObject(value);
    const [mediaType, size] = [asString(fields.media_type), asFinite(fields.size)];
    if (!key.startsWith(ATTACHMENT_PREFIX) || mediaType === null || size === null) return [];
    const name = key.slice(ATTACHMENT_PREFIX.length);
    return { key, name, mediaType, size, text: asString(fields.text), base64: asString(fields.base64) };
  });
}
