import * as z from "zod";
import { runId } from "../../evidence/run-id";
import { appendEntries, parseEntryBatch } from "../../store/ingest/own-protocol";
import { readText } from "../body";
import { ingestRoute } from "../ingest-route";

export const postEntries = ingestRoute(
  { params: z.object({ id: runId }), response: z.object({ next: z.number() }) },
  async ({ key, params, request }) =>
    appendEntries({ project: key.project, id: params.id }, parseEntryBatch(await readText(request))),
);
