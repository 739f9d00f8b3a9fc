import { asObject, type JsonObject } from "../../json/value";
import { checkStepCount, rejectionOf, type Rejection } from "../batch";
import { jsonOf, malformed } from "../fields";
import { uploadOf, type Upload } from "./upload";

// Attachments and feedback have other names, and are skipped.
const RUN_PART = /^(post|patch)\.([^.]+)(?:\.(inputs|outputs|events|extra|serialized|error))?$/;

async function formOf(body: Buffer, contentType: string): Promise<FormData> {
  try {
    return await new Response(body as BodyInit, { headers: { "content-type": contentType } }).formData();
  } catch {
    throw malformed("The body is not multipart/form-data with the boundary that its content type names.");
  }
}

export async function readMultipart(body: Buffer, contentType: string): Promise<Upload> {
  const posts = new Map<string, JsonObject>();
  const patches = new Map<string, JsonObject>();
  const rejections: Rejection[] = [];

  for (const [name, content] of await formOf(body, contentType)) {
    const [, verb, id, field] = RUN_PART.exec(name) ?? [];
    if (id === undefined) continue;
    checkStepCount(posts.size + patches.size + rejections.length + 1);

    const runs = verb === "post" ? posts : patches;
    try {
      const value = jsonOf(typeof content === "string" ? content : await content.text(), `A run's ${field ?? "part"}`);
      const earlier = runs.get(id);
      runs.set(id, field === undefined ? { ...asObject(value), ...earlier, id } : { ...earlier, [field]: value, id });
    } catch (error) {
      rejections.push(rejectionOf(error));
    }
  }
  return uploadOf([...posts.values()], [...patches.values()], rejections);
}
