// Each kind of request that an outside protocol has, and its reader.
import type { Batch } from "../batch";
import { factsOfUpload } from "../langsmith/facts";
import { readMultipart } from "../langsmith/multipart";
import { readBatch, readSingle, type RunRecord } from "../langsmith/upload";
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

/** `place` fills in the trace of a step that came alone, from what is stored. */
export async function readFacts(
  format: Format,
  body: Buffer,
  place: (record: RunRecord) => Promise<void>,
): Promise<Batch> {
  switch (format.name) {
    case "otlp_spans":
      return factsOfSpans(DECODERS[format.encoding].spans(body));
    case "otlp_logs":
      return factsOfLogs(DECODERS[format.encoding].logs(body));
    case "langsmith_batch":
      return factsOfUpload(readBatch(body));
    case "langsmith_multipart":
      return factsOfUpload(readMultipart(body, format.contentType));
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
