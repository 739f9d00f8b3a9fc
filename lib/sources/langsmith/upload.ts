import { asArray, asObject, isObject, type Json, type JsonObject } from "../../json/value";
import { checkStepCount, rejectionOf, type Rejection } from "../batch";
import { isEmpty, jsonOf, malformed } from "../fields";
import { filesIn, membersOf, type AttachedFile } from "./attachments";

/** Everything that one request says about one step, which LangSmith calls a run. */
export interface RunRecord {
  /** False for a patch that came without its post. */
  posted: boolean;
  fields: JsonObject;
  /** What its files add to its payload. */
  attachments?: JsonObject;
}

export interface LangSmithUpload {
  records: RunRecord[];
  /** Each is JSON. */
  feedback?: Buffer[];
  rejections: Rejection[];
}

/** Joins posts and patches by id. A patch wins, except where it leaves a field empty. */
export function uploadOf(
  posts: readonly Json[],
  patches: readonly Json[],
  rejections: Rejection[] = [],
  files: ReadonlyMap<string, AttachedFile[]> = new Map(),
): LangSmithUpload {
  const records = new Map<string, RunRecord>();
  for (const [at, fields] of [...posts, ...patches].entries()) {
    if (!isObject(fields) || typeof fields.id !== "string") {
      rejections.push(rejectionOf(malformed("A run must be an object with an id.")));
      continue;
    }
    const earlier = records.get(fields.id);
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
    if (isObject(given.attachments))
      given.attachments = { ...asObject(earlier?.fields.attachments), ...given.attachments };
    records.set(fields.id, { posted: earlier?.posted ?? at < posts.length, fields: { ...earlier?.fields, ...given } });
  }
  for (const [id, record] of records) {
    const own = [...filesIn(record.fields.attachments), ...(files.get(id) ?? [])];
    if (own.length > 0) record.attachments = membersOf(own, rejections);
  }
  for (const id of files.keys())
    if (!records.has(id))
      rejections.push(rejectionOf(malformed("An attachment must come in one request with its run.")));
  return { records: [...records.values()], rejections };
}

export function readBatch(body: Buffer): LangSmithUpload {
  const batch = jsonOf(body.toString(), "The body");
  if (!isObject(batch) || ![batch.post, batch.patch].every((list) => Array.isArray(list ?? []))) {
    throw malformed('A batch must be an object with the lists "post" and "patch".');
  }
  checkStepCount(asArray(batch.post).length + asArray(batch.patch).length);
  return uploadOf(asArray(batch.post), asArray(batch.patch));
}

/** The body of `POST /runs`, or with `patchedId` that of `PATCH /runs/{id}`. */
export function readSingle(body: Buffer, patchedId?: string): LangSmithUpload {
  const fields = jsonOf(body.toString(), "The body");
  if (!isObject(fields)) throw malformed("The body must be a JSON object that describes one run.");
  return patchedId === undefined ? uploadOf([fields], []) : uploadOf([], [{ ...fields, id: patchedId }]);
}
