import { getMultipartBoundary, parseMultipart } from "@remix-run/multipart-parser";
import { isRefusal } from "../../errors/refusal";
import { asObject, type JsonObject } from "../../json/value";
import { checkStepCount, MAX_STEPS_PER_REQUEST, rejectionOf, type Rejection } from "../batch";
import { jsonOf, malformed } from "../fields";
import type { AttachedFile } from "./attachments";
import { uploadOf, type LangSmithUpload } from "./upload";

const RUN_PART = /^(post|patch)\.([^.]+)(?:\.(inputs|outputs|events|extra|serialized|error))?$/;
const ATTACHMENT_PART = /^attachment\.([^.]+)\.([^]+)$/;
const PARTS_PER_STEP = 8;

/** `Response.formData` would decode an attachment as text, since the clients give it no file name. */
function* partsOf(body: Buffer, contentType: string): Generator<AttachedFile> {
  try {
    const boundary = getMultipartBoundary(contentType);
    if (boundary === null) throw new SyntaxError();
    const limits = { maxFileSize: Infinity, maxTotalSize: Infinity, maxParts: Infinity };
    let count = 0;
    for (const part of parseMultipart(body, { boundary, ...limits })) {
      if (++count > MAX_STEPS_PER_REQUEST * PARTS_PER_STEP) checkStepCount(Infinity);
      yield { name: part.name ?? "", mediaType: part.mediaType ?? "", bytes: Buffer.concat(part.content) };
    }
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw malformed("The body is not multipart/form-data with the boundary that its content type names.");
  }
}

export function readMultipart(body: Buffer, contentType: string): LangSmithUpload {
  const posts = new Map<string, JsonObject>();
  const patches = new Map<string, JsonObject>();
  const files = new Map<string, AttachedFile[]>();
  const feedback: Buffer[] = [];
  const rejections: Rejection[] = [];

  for (const part of partsOf(body, contentType)) {
    if (part.name.startsWith("feedback.")) checkStepCount(feedback.push(part.bytes));
    const [, owner, name = ""] = ATTACHMENT_PART.exec(part.name) ?? [];
    if (owner !== undefined) {
      const owned = files.get(owner) ?? [];
      owned.push({ ...part, name });
      files.set(owner, owned);
    }

    const [, verb, id, field] = RUN_PART.exec(part.name) ?? [];
    if (id === undefined) continue;
    checkStepCount(posts.size + patches.size + rejections.length + 1);
    const runs = verb === "post" ? posts : patches;
    try {
      const value = jsonOf(part.bytes.toString(), `A run's ${field ?? "part"}`);
      const earlier = runs.get(id);
      runs.set(id, field === undefined ? { ...asObject(value), ...earlier, id } : { ...earlier, [field]: value, id });
    } catch (error) {
      rejections.push(rejectionOf(error));
    }
  }
  return { ...uploadOf([...posts.values()], [...patches.values()], rejections, files), feedback };
}
