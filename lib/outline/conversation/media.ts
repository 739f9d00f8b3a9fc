import { asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import type { MediaPart } from "./message";

const DATA_URL = /^data:([^;,]*)(?:;[^;,]*)*?;base64,/;
const ADDRESS = /^[a-z][a-z\d+.-]*:/i;
const FAMILY = /image|audio|video/;

function firstString(holder: Readonly<JsonObject>, keys: readonly string[]): string | null {
  return asString(keys.map((key) => holder[key]).find((value: Json | undefined) => typeof value === "string"));
}

/** Providers put the content on the part itself, or in an object under one of a few keys. */
export function mediaOf(part: Readonly<JsonObject>, kind: string): MediaPart {
  const nested =
    part.source ??
    part.inlineData ??
    part.inline_data ??
    part.fileData ??
    (isObject(part.file_data) ? part.file_data : part[kind]);
  const holder = { ...part, ...asObject(nested) };
  const content =
    asString(nested) ??
    firstString(holder, [
      "data",
      "base64",
      "file_data",
      "content",
      "url",
      "uri",
      "fileUri",
      "file_uri",
      "image_url",
      "file_url",
    ]);
  const dataUrl = DATA_URL.exec(content?.slice(0, 256) ?? "");
  const isAddress = dataUrl === null && ADDRESS.test(content?.slice(0, 32) ?? "");
  const family = FAMILY.exec(asString(part.modality) ?? kind)?.[0] ?? null;
  const format = asString(holder.format);

  return {
    type: "media",
    mediaType:
      dataUrl?.[1] ||
      (firstString(holder, ["media_type", "mediaType", "mime_type", "mimeType", "contentType"]) ??
        (family !== null && format !== null ? `${family}/${format}` : family)),
    base64: isAddress ? null : (content?.slice(dataUrl?.[0].length) ?? null),
    url: isAddress ? content : null,
    name: firstString(holder, ["filename", "title", "file_id"]),
  };
}
