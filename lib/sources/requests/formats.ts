// Each kind of request that an outside protocol has, and its reader.
import { isRefusal } from "../../errors/refusal";
import type { Batch } from "../batch";
import { factsOfUpload, traceIdOf } from "../langsmith/facts";
import { readMultipart } from "../langsmith/multipart";
import { readBatch, readSingle, type RunRecord, type LangSmithUpload } from "../langsmith/upload";
import { jsonDecoder } from "../otlp/json";
import { factsOfLogs } from "../otlp/logs";
import { protobufDecoder } from "../otlp/protobuf";
import type { Encoding } from "../otlp/reply";
import { factsOfSpans } from "../otlp/traces";
import { closingOf, openingOf, readFields, type Sender } from "../proviras/session";
import { stepFactOf } from "../proviras/step";

/** What a request's body is, with whatever else its reader needs from the address and headers. */
export type Format =
  | { name: "otlp_spans" | "otlp_logs"; encoding: Encoding }
  | { name: "langsmith_batch" }
  | { name: "langsmith_multipart"; contentType: string }
  | { name: "langsmith_run"; patchedId?: string }
  | { name: "proviras_opening"; sender: Sender }
  | { name: "proviras_closing" }
  | { name: "proviras_step"; sessionId: string };

const DECODERS = { json: jsonDecoder, protobuf: protobufDecoder };

/** Fills in a step's trace and type from what is stored. */
type Place = (record: RunRecord) => Promise<void>;

/** A patch may leave out its step's type, which says how its outputs are read. */
async function factsOfMany(upload: LangSmithUpload, place: Place): Promise<Batch> {
  for (const record of upload.records) {
    if (record.posted || traceIdOf(record.fields) === undefined) continue;
    // A bad record is turned down by itself when it is read.
    await place(record).catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
  }
  return factsOfUpload(upload);
}

export async function readFacts(format: Format, body: Buffer, place: Place): Promise<Batch> {
  switch (format.name) {
    case "otlp_spans":
      return factsOfSpans(DECODERS[format.encoding].spans(body));
    case "otlp_logs":
      return factsOfLogs(DECODERS[format.encoding].logs(body));
    case "langsmith_batch":
      return factsOfMany(readBatch(body), place);
    case "langsmith_multipart":
      return factsOfMany(readMultipart(body, format.contentType), place);
    case "langsmith_run": {
      const upload = readSingle(body, format.patchedId);
      for (const record of upload.records) await place(record);
      return factsOfUpload(upload);
    }
    case "proviras_opening":
      return [openingOf(readFields(body), format.sender)];
    case "proviras_closing":
      return [closingOf(readFields(body))];
    case "proviras_step":
      return [stepFactOf(format.sessionId, readFields(body))];
  }
}
