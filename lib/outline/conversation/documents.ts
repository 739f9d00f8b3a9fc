import { asFinite, asObject, asString, type Json } from "../../json/value";
import type { DocumentPart } from "./message";

export function documentOf(value: Json): DocumentPart | null {
  const outer = asObject(value);
  const fields = asObject(outer.kwargs ?? outer.document ?? value);
  const text = asString(value) ?? asString(fields.pageContent ?? fields.page_content ?? fields.content ?? fields.text);
  if (text === null) return null;

  const metadata = asObject(fields.metadata);
  return {
    type: "document",
    text,
    title: asString(fields.title ?? metadata.title ?? metadata.source ?? fields.id),
    score: asFinite(fields.score ?? metadata.score),
    metadata,
  };
}
